package flow

import (
	"path"

	"gitpf/internal/check"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/sessions"
	"gitpf/internal/story"
)

// requireOwnPhase keeps an agent that was started for one phase out of the next, and so from reviewing its own work.
func requireOwnPhase(p *project.Project, state story.State) error {
	// A process that outlived its turn must not pass for the agent whose turn it is now.
	shift, found := sessions.Inherited()
	if !found || shift.Story != state.ID || shift.Phase == state.Phase {
		shift, found = sessions.Of(p.Repo).Shift()
	}
	if !found || shift.Story != state.ID || shift.Phase == state.Phase {
		return nil
	}
	return refusal.New("NOT_YOUR_PHASE", "this session was started for %s, and story %s is now in %s, which gets a fresh one", shift.Phase, state.ID, state.Phase).
		WithFix("end your turn")
}

// requireReviewerOnly refuses the approval of an agent that changed more than its report.
func requireReviewerOnly(p *project.Project, c check.Subject) error {
	shift, running := sessions.Of(p.Repo).Shift()
	if !running || shift.From == "" {
		return nil
	}
	changes, err := p.Repo.Diff(shift.From, c.Content.Commit)
	for _, change := range changes {
		if path.Base(change.Path()) != story.ReviewFile {
			return refusal.New("SELF_REVIEW", "this session changed %s, and so cannot approve it", change.Path()).
				WithFix("end your turn, and a fresh reviewer will read it")
		}
	}
	return err
}
