package report

import (
	"cmp"
	"slices"

	"gitpf/internal/plan"
	"gitpf/internal/policy"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/share"
	"gitpf/internal/story"
)

// Suggestion is the one thing to do next.
type Suggestion struct {
	// Action is one of init, start, resume, work, review and finish.
	Action string       `json:"action"`
	Story  string       `json:"story,omitempty"`
	Next   story.Advice `json:"next"`
	// Summary is of that story, if it has begun.
	Summary *story.Summary `json:"-"`
}

// Suggest looks at the active story, then at the open one that is furthest along, then at the backlog.
func Suggest(p *project.Project) (Suggestion, error) {
	active, inStory, err := p.Active()
	if err != nil {
		return Suggestion{}, err
	} else if inStory {
		status, err := holdAgainstBranch(p, active)
		return Suggestion{Action: cmp.Or(actionFor(status.Step), "work"), Story: status.Story, Next: story.Advise(status.Summary, false), Summary: &status.Summary}, err
	}
	if _, _, err := policy.OnDisk(p.Repo); p.Repo.Root == "" {
		return Suggestion{}, project.NoWorkTree()
	} else if refusal.HasCode(err, policy.CodeNotInitialized) {
		return Suggestion{Action: "init", Next: story.Advice{Step: "set git pf up in this repository", Command: "git pf init", Also: []string{"git pf -h"}}}, nil
	}
	statuses, err := statuses(p)
	if err != nil {
		return Suggestion{}, err
	}
	if open := slices.DeleteFunc(statuses, func(s Status) bool { return s.Status != story.Open }); len(open) > 0 {
		rank := func(s Status) int { return slices.Index([]story.Step{story.Review, story.Finish}, s.Step) }
		first := slices.MaxFunc(open, func(a, b Status) int { return rank(a) - rank(b) })
		action := cmp.Or(actionFor(first.Step), "resume")
		next := story.Advice{Step: action + " story " + first.Story, Command: "git pf resume " + first.Story, Also: []string{"git pf board", "git pf ready"}}
		return Suggestion{Action: action, Story: first.Story, Next: next, Summary: &first.Summary}, nil
	}
	schedule, err := plan.Ready(p, "")
	suggestion := Suggestion{Action: "start", Next: plan.AdviseReady(schedule)}
	switch {
	case len(statuses) == 0:
		suggestion.Next = share.AdviseFirstStory(p)
	case len(schedule.Stories) > 0:
		suggestion.Story = schedule.Stories[0].Story
	case len(schedule.Blocked) > 0:
		suggestion.Next = story.Advice{Step: "see what keeps the planned stories from starting", Command: "git pf ready", Also: []string{suggestion.Next.Command}}
	}
	return suggestion, err
}

func actionFor(step story.Step) string {
	if step == story.Review || step == story.Finish || step == story.Resume {
		return string(step)
	}
	return ""
}
