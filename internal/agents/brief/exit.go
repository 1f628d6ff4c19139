package brief

import (
	"fmt"
	"strings"

	"gitpf/internal/agents/assignment"
	"gitpf/internal/agents/marker"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

const (
	assess = "Assess: `" + story.AssessCommand + "`."
	moveOn = "Run the gate: `git pf next`. If it refuses, mend the cause that it names, and run it again."
)

func (w *writer) handoff(command marker.Command) section {
	lead := fmt.Sprintf("Phase %s belongs to %s, not to you. Do none of its work. Print this block and end your turn:\n\n%s",
		name(w.state.Phase), name(w.state.Current().Agent), command.Block())
	return section{title: "Hand off", lead: lead}
}

// idle is for when no story is under way.
func (w *writer) idle() section {
	stands, advice := "No story is active.", story.AdviseStart()
	if w.state.ID != "" {
		stands, advice = fmt.Sprintf("The story is %s.", w.state.Status), w.state.Advise(false)
	}
	return section{title: "Next", lead: fmt.Sprintf("%s Next, %s: `%s`. `git pf ready` lists what can start.", stands, advice.Step, advice.Command)}
}

func (w *writer) unattended() section {
	if !w.Headless {
		return section{}
	}
	return section{title: "You work alone", lead: "Nobody can answer a question. If you need a person, raise a checkpoint and end your turn: " +
		"`git pf checkpoint add --type human-action \"what you need\"`, or `--type decision` with an `--option` for each choice. " +
		"End your turn after your own phase: a fresh agent takes the next."}
}

func (w *writer) exit() section {
	var steps []string
	for i, step := range w.exitSteps() {
		steps = append(steps, fmt.Sprintf("%d. %s", i+1, step))
	}
	return section{title: "Exit protocol", lead: "git pf runs each gate itself: saying that work is done passes nothing.\n\n" + strings.Join(steps, "\n")}
}

func (w *writer) exitSteps() (steps []string) {
	state, phase := w.state, w.state.Current()
	resume := "`git pf resume " + refusal.ShellWord(state.ID) + "`"
	if state.Blocked() {
		return []string{"The gate keeps failing. Stop, and ask a person, who lifts the block with " + resume + "."}
	}
	if head, err := w.project.Repo.Head(); state.Paused || err == nil && head.Branch != state.Branch {
		steps = append(steps, "Take the story up: "+resume+".")
	}
	if w.leavesReview() {
		return append(steps, reviewStep(w.reviewer()))
	}
	steps = append(steps, w.judgeSteps()...)
	if len(state.DueCheckpoints()) > 0 {
		steps = append(steps, "A checkpoint is due, and the gate waits for it. A person answers it, never you.")
	}
	if entry, pending := state.PendingEntryGate(); pending {
		steps = append(steps, assertion(entry))
	}
	if open := state.OpenTasks(); len(open) > 0 && (w.Agent == worker || phase.Checks(story.TestsPass) || phase.Checks(story.RoadmapWritten) || state.InLastPhase()) {
		id := "ID"
		if w.Agent == worker {
			id = name(open[0].ID)
		}
		steps = append(steps, fmt.Sprintf("Commit a task with `git pf commit -t TYPE -m TEXT --task %s PATH`, and close it with `git pf task done %[1]s`, which runs its check.", id))
		if w.Agent == worker && (len(open) > 1 || state.Current().Agent != worker) {
			return append(steps, "End your turn. What is left of the phase is not yours.")
		}
	}
	steps = append(steps, w.gateSteps()...)
	if w.Headless || state.InLastPhase() || w.project.Caller().Agent != "" {
		return append(steps, "End your turn.")
	}
	return append(steps, w.markerStep())
}

func (w *writer) gateSteps() []string {
	phase := w.state.Current()
	leave := moveOn
	if len(phase.Routes) > 0 {
		leave += " To take one of the phase's routes, add `--on EVENT`."
	}
	switch {
	case w.state.InLastPhase():
		return []string{"Land the story: `git pf finish`."}
	case phase.Checks(story.GoAhead):
		return []string{"Change nothing. Once a person has answered, `git pf next` follows the answer."}
	case phase.Checks(story.TestsFail):
		return []string{"Commit a test that fails for want of the feature: `git pf commit -t test -m TEXT PATH`. The gate locks it.", assess, leave}
	case phase.Checks(story.TestsPass):
		return []string{"Make the tests pass (`git pf test run`), with the locked ones unchanged, and commit: `git pf commit -t TYPE -m TEXT PATH`.", assess, leave}
	case phase.Checks(story.Approval) && w.hasChange():
		return []string{w.verdictStep()}
	case phase.Checks(story.Approval), phase.Checks(story.Asserted):
		return []string{"Commit any work, and assess: `" + story.AssessCommand + "`.", assertion(*phase.Gate), leave}
	}
	return []string{"Commit any work: `git pf commit -t TYPE -m TEXT PATH`.", assess, leave}
}

// verdictStep shows one --met for all, since the criteria may be many and this part is never cut.
func (w *writer) verdictStep() string {
	approve, rules := story.ApproveCommand, "An approval cites a line that the story changed: of code, and no comment, if it wrote any."
	if len(w.state.Card.Acceptance) > 0 {
		approve += " --met 'N EVIDENCE'"
		rules += " It has a `--met` for each numbered criterion, with the name of a passing test or a changed `path:line`; `git pf review` suggests them." +
			" If one is not met, reject: `--unmet 'N REASON'` is a waiver."
	}
	return "Give your verdict, which is your assessment and runs the gate: `" + approve + "`, or `git pf review reject -m TEXT --finding 'P1 path:line text'`. " + rules +
		" A finding's line must exist, and a P0 or P1 rules an approval out. Another reviewer's rejection stands until the files change. The session that wrote the change does not approve it."
}

func (w *writer) hasChange() bool {
	content, err := assignment.ContentOf(w.project, w.state)
	return err != nil || content.Tree != content.BaseTree
}

func assertion(gate story.Gate) string {
	return fmt.Sprintf("Judge the gate %s: `git pf gate pass -m \"why it holds\"`, or `git pf gate fail -m TEXT`. Your word is recorded as a waiver.", name(gate.Type))
}

func (w *writer) markerStep() string {
	phase, workflow := w.state.Current(), w.state.Workflow
	next, _ := workflow.Phase(phase.Next)
	if reviewer := w.reviewer(); reviewer != "" && len(phase.Routes) == 0 && next.Checks(story.Approval) {
		return reviewStep(reviewer)
	}
	command := "`git pf handoff marker " + name(next.Agent) + "`"
	if len(phase.Routes) > 0 {
		command = "`git pf handoff marker AGENT`, for the owner of the new phase"
	} else if rework, found := workflow.Phase(phase.Rework); found {
		command += " (after a rejection, `git pf handoff marker " + name(rework.Agent) + "`)"
	}
	return "Run " + command + ", print its block as your last words, and end your turn."
}
