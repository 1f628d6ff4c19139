package flow

import (
	"cmp"

	"gitpf/internal/project"
	"gitpf/internal/story"
)

// expire sends a stale story back to review.
func expire(p *project.Project, state story.State) (after story.State, stale bool, err error) {
	if !state.InLastPhase() {
		return state, false, nil
	}
	if err := p.RequireOnBranch(state.ID, state.Branch); err != nil {
		return state, false, err
	}
	present, _, err := p.ChangeOf(state)
	if err != nil {
		return state, false, err
	}
	review, stale, err := p.StaleReview(state, present)
	if !stale {
		return state, false, err
	}
	config, _, err := p.ConfigFor(state)
	if err != nil {
		return state, false, err
	}
	event := p.NewEvent(state, story.WentStale, "The change is no longer the one that was approved.")
	event.To, event.Content = review, &present
	result, err := p.Record(state, event, project.WithHandoff(config, event.Text))
	return result.State, true, err
}

// currentStory opens a story for a command that acts on its phase. A stale approval first sends it back to review.
func currentStory(p *project.Project, id string) (story.State, error) {
	state, err := p.OpenStory(id)
	if err != nil {
		return state, err
	}
	state, stale, err := expire(p, state)
	if stale && err == nil {
		p.Observer.Warn("the approval is stale, since the files changed: back to %s", state.Phase)
	}
	return state, cmp.Or(err, requireOwnPhase(p, state))
}
