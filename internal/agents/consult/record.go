package consult

import (
	"crypto/rand"
	"slices"
	"strings"

	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// StoryFor refuses a question that could not be recorded, before an agent is started for it.
func StoryFor(p *project.Project, id, question string) (story.State, error) {
	if err := project.CheckText(question, "question", `git pf consult AGENT "QUESTION"`); err != nil {
		return story.State{}, err
	}
	return p.LiveStory(id)
}

// Record keeps a question with its answer.
func Record(p *project.Project, id, question string, answer story.Consultation) (project.Result, error) {
	answer.Key = story.KeyOf(rand.Text())
	return p.Decide(id, func(state story.State) (story.Event, error) {
		event := p.NewEvent(state, story.Consulted, strings.TrimSpace(question))
		event.Consultation = &answer
		return event, nil
	})
}

// Settle records what came of the last consultation, and returns that with its outcome.
func Settle(p *project.Project, id, outcome string) (result project.Result, settled story.Consultation, err error) {
	result, err = p.Decide(id, func(state story.State) (story.Event, error) {
		for _, asked := range slices.Backward(state.Events) {
			if asked.Kind == story.Consulted && asked.Consultation != nil && asked.Consultation.Recommendation != "" {
				settled = *asked.Consultation
				settled.Outcome = outcome
				event := p.NewEvent(state, story.Consulted, "")
				event.Consultation = &story.Consultation{Key: settled.Key, With: settled.With, Outcome: outcome}
				return event, nil
			}
		}
		return story.Event{}, refusal.New("NO_CONSULTATION", "nobody was consulted on story %s", state.ID).WithFix(`git pf consult AGENT "QUESTION"`)
	})
	return result, settled, err
}
