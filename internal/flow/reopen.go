package flow

import (
	"slices"
	"strings"

	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// Reopen takes a story back to an earlier phase, from anywhere but done.
func Reopen(p *project.Project, id, to, reason string) (project.Result, error) {
	if err := project.CheckText(reason, "reason", story.ReopenCommand("PHASE")); err != nil {
		return project.Result{}, err
	}
	state, err := p.Story(id)
	if err != nil {
		return project.Result{}, err
	}
	if state.Status == story.Done {
		return project.Result{}, project.RequireOpen(state.Summary())
	}
	if !state.HasBegun() {
		return returnToBacklog(p, state, to, reason)
	}
	earlier := state.Workflow.PhaseNames()[:state.Workflow.Index(state.Phase)+1]
	if !slices.Contains(earlier, to) {
		return project.Result{}, refusal.New("NOT_AN_EARLIER_PHASE", "story %s is in %s, and cannot go back to %.40q", state.ID, state.Phase, to).
			WithFix("reopen --to one of: %s", strings.Join(earlier, ", "))
	}
	if state.Status == story.Abandoned {
		if err := p.RequireFree("", state.Branch); err != nil {
			return project.Result{}, err
		}
	}
	if err := enter(p, state); err != nil {
		return project.Result{}, err
	}
	config, _, err := p.ConfigFor(state)
	if err != nil {
		return project.Result{}, err
	}
	content, err := p.Content(state)
	if err != nil {
		return project.Result{}, err
	}
	event := p.NewEvent(state, story.Reopened, reason)
	event.To, event.Content = to, &content
	return p.Record(state, event, project.WithHandoff(config, reason))
}

func returnToBacklog(p *project.Project, state story.State, to, reason string) (project.Result, error) {
	if state.Status != story.Abandoned || to != project.Backlog {
		return project.Result{}, project.RequireOpen(state.Summary())
	}
	return p.Record(state, p.NewEvent(state, story.Reopened, reason), nil)
}
