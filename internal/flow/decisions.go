package flow

import (
	"strings"

	"gitpf/internal/project"
	"gitpf/internal/story"
)

// RecordDecision keeps a decision for the phases that follow.
func RecordDecision(p *project.Project, id, text string) (project.Result, error) {
	if err := project.CheckText(text, "decision", `git pf decide "what was decided, and why"`); err != nil {
		return project.Result{}, err
	}
	return p.Decide(id, func(state story.State) (story.Event, error) {
		return p.NewEvent(state, story.Decided, strings.TrimSpace(text)), nil
	})
}
