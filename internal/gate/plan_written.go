package gate

import (
	"cmp"
	"slices"

	"gitpf/internal/lazy"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// planWritten wants a plan whose tasks have examples. One that goes beyond the scout's context leads back to the scout.
func planWritten() Gate {
	return Gate{Kind: story.PlanWritten, Wants: "the plan", Needs: []string{CheckFolder}, Judge: judgePlan}
}

func judgePlan(state story.State, e Evidence) Verdict {
	if e.awaits(CheckFolder) {
		return Verdict{Waits: true}
	}
	if err := cmp.Or(requireArtifact(state, story.PlanFile, e.Artifacts.Plan), requireNoWorkYet(state, e), requireExamples(state)); err != nil {
		return refuse(err)
	}
	if scouted, wasScouted := state.LastPass(story.ScoutContext); wasScouted && e.Artifacts.Scout != scouted.Artifacts().Scout {
		path := state.Artifact(story.ScoutFile)
		return refuse(refusal.New("CONTEXT_CHANGED", "%s is not as the scout left it", path).
			WithFix(`git restore --source %s %s and commit, or git pf reopen --to %s --reason "why"`,
				scouted.Content.Commit.Short(), refusal.ShellWord(path), firstPhase(state, story.ScoutContext)))
	}
	if len(e.Unscouted) > 0 {
		return Verdict{To: state.Current().Route(story.OnScopeChanged)}
	}
	return Verdict{}
}

var codeExample = lazy.Regexp("(?s)(?:```|~~~)[^\n]*\n\\s*[^\\s`~].*?(?:```|~~~)")

func requireExamples(state story.State) error {
	const how = "with a code example between lines of ```"
	if !slices.ContainsFunc(state.Tasks, func(t story.Task) bool { return t.Status != story.Dropped }) {
		return refusal.New("NO_TASKS", "the plan has no task").WithFix("git pf task add TEXT --action TEXT, or write a <task> in %s, %s", story.PlanFile, how)
	}
	for _, task := range state.OpenTasks() {
		// An example that was redacted must not fail the audit of a gate that saw it.
		if task.Finding != "" || state.LostExample(task) || codeExample.MatchString(task.Action) {
			continue
		}
		refused := refusal.New("NO_EXAMPLE", "task %s has no code example: %.60s", task.ID, task.Text)
		if task.FromPlan {
			return refused.WithFix("rewrite its <action> in %s %s, and commit", story.PlanFile, how)
		}
		return refused.WithFix("git pf task drop %s, then git pf task add TEXT --action TEXT, %s", task.ID, how)
	}
	return nil
}
