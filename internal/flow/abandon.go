package flow

import (
	"gitpf/internal/check"
	"gitpf/internal/journal"
	"gitpf/internal/project"
	"gitpf/internal/story"
)

// Abandon closes a story without landing it. Its branch stays.
func Abandon(p *project.Project, id, reason string) (project.Result, error) {
	if err := project.CheckOptionalText(reason, "reason"); err != nil {
		return project.Result{}, err
	}
	state, err := p.LiveStory(id)
	if err != nil {
		return project.Result{}, err
	}
	result, err := p.Record(state, p.NewEvent(state, story.WasDropped, reason), func(w *journal.Write, _ project.Result) error {
		if state.Shared || p.RequireOnBranch(state.ID, state.Branch) != nil || check.RequireCommitted(p.Repo, state.ID) != nil {
			return nil //nolint:nilerr // Uncommitted work stays with its branch.
		}
		return planReturn(p, w, state)
	})
	if err == nil && state.Shared {
		p.Observer.Warn("the story's commits stay on %s, where an audit refuses them until they are reverted", state.Branch)
	}
	return result, returnToInterrupted(p, state, err)
}
