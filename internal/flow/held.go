package flow

import (
	"cmp"
	"context"

	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/sessions"
	"gitpf/internal/story"
)

// holdApproval leaves an approval that failed in a sandbox to git pf run. Nothing is
// recorded, since tests that need a port or the network fail there whatever the code does.
func holdApproval(p *project.Project, shift sessions.Shift, request ReviewRequest, cause *refusal.Error) error {
	head, err := p.Repo.Head()
	if err != nil {
		return err
	}
	err = sessions.Of(p.Repo).HoldApproval(sessions.HeldApproval{
		Session: shift.Session, Commit: head.Commit,
		Text: request.Text, Findings: request.Findings, Met: request.Met, Unmet: request.Unmet, On: request.On,
	})
	cause.Fix = "if your sandbox may be the cause, end your turn, and git pf run tries this approval outside it. Otherwise: " + cause.Fix
	return cmp.Or(err, error(cause))
}

// ReviewHeld tries the approval that the session acted for has left, if the story is still at the commit that it saw.
func ReviewHeld(ctx context.Context, p *project.Project, id string) (tried bool, err error) {
	held, found := sessions.Of(p.Repo).TakeApproval()
	if !found || held.Session != p.ActsFor {
		return false, nil
	}
	if head, err := p.Repo.Head(); err != nil || head.Commit != held.Commit {
		return false, err
	}
	_, err = Review(ctx, p, ReviewRequest{
		Story: id, Verdict: story.Approved,
		Text: held.Text, Findings: held.Findings, Met: held.Met, Unmet: held.Unmet, On: held.On,
	})
	return true, err
}
