package flow

import (
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// RecordFailure counts a turn that left the phase unfinished for a reason that no gate records.
func RecordFailure(p *project.Project, id string, cause *refusal.Error) (project.Result, error) {
	return p.Decide(id, func(state story.State) (story.Event, error) {
		content, err := p.Content(state)
		event := p.NewEvent(state, story.Attempted, cause.Message)
		event.Content, event.Evidence = &content, &story.Evidence{Refusal: cause.Code}
		if guard := state.Current().Gate; guard != nil {
			event.Evidence.Gate = guard.Type
		}
		return event, err
	})
}

// Enter checks a story's branch out and ends its pause. Unlike Resume it lifts no block.
func Enter(p *project.Project, id string) (story.State, error) {
	state, err := p.OpenStory(id)
	if err != nil {
		return state, err
	}
	if state.Paused && !state.Blocked() {
		return Resume(p, id)
	}
	if err := enter(p, state); err != nil {
		return state, err
	}
	return currentStory(p, id)
}
