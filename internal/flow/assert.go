package flow

import (
	"gitpf/internal/gate"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// Assert records somebody's word that a gate which cannot be run holds, or does not.
func Assert(p *project.Project, id, text string, holds bool) (project.Result, error) {
	if err := project.CheckText(text, "reason", `git pf gate pass|fail -m "why"`); err != nil {
		return project.Result{}, err
	}
	state, err := currentStory(p, id)
	if err != nil {
		return project.Result{}, err
	}
	c, err := prepare(p, state)
	if err != nil {
		return project.Result{}, err
	}
	guard, pending := state.PendingEntryGate()
	if !pending {
		exit := state.Current().Gate
		if exit == nil || !gate.Assertable(*exit, c.Content) {
			return project.Result{}, notAssertable(state)
		}
		guard = *exit
	}
	if holds {
		if err := requireJudge(p, c, guard); err != nil {
			return project.Result{}, err
		}
	}

	event := p.NewEvent(state, story.Vouched, text)
	event.Content, event.Evidence = &c.Content, &story.Evidence{Gate: guard.Type, Asserted: true}
	if holds {
		event.Waivers = []story.Waiver{{Kind: story.AssertedGate, Reason: text}}
	} else {
		event.Kind = story.Attempted
	}
	return p.Record(state, event, nil)
}

func notAssertable(state story.State) error {
	refused := refusal.New("NOT_ASSERTABLE", "%s has no gate that takes anybody's word", state.Phase)
	switch {
	case state.Current().Checks(story.Approval):
		return refused.WithFix(story.ApproveCommand)
	case state.InLastPhase():
		return refused.WithFix("git pf finish")
	}
	return refused.WithFix(story.NextCommand)
}
