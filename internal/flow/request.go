package flow

import (
	"context"

	"gitpf/internal/check"
	"gitpf/internal/gate"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// ReadyToRequest brings a story to where a pull request can be made of it: in review or past it, with a
// proof of the files as they are now. A draft needs only a change.
func ReadyToRequest(ctx context.Context, p *project.Project, id string, draft bool) (check.Subject, error) {
	state, err := currentStory(p, id)
	if err != nil {
		return check.Subject{}, err
	}
	if err := requireOwnPull(state); err != nil {
		return check.Subject{}, err
	}
	if state.Shared {
		return check.Subject{}, refusal.New("SHARED_BRANCH", "story %s shares %s, and has no pull request of its own", state.ID, state.Branch).WithFix("git pf review")
	}
	_, reviewAhead := state.ReviewAhead()
	if early := !state.Current().Checks(story.Approval) && !state.InLastPhase() && (reviewAhead || state.Approval == nil); early && !draft {
		return check.Subject{}, refusal.New("WRONG_PHASE", "story %s is in %s, and is not ready for review", state.ID, state.Phase).
			WithFix("%s, or git pf review request --draft", story.NextCommand)
	}
	c, err := prepare(p, state)
	if err != nil {
		return c, err
	}
	if len(c.Files) == 0 {
		return c, refusal.New(codeNoChange, "story %s has no change that %s lacks", state.ID, state.Target).WithFix("commit the change, or git pf sync if the host merged it")
	}
	if draft || proofOnRecord(c) != nil {
		return c, nil
	}
	e := gate.Evidence{Guard: story.Gate{Type: string(story.TestsPass), Kind: story.TestsPass}}
	if err := c.Try(ctx, &e).Refusal; err != nil {
		return c, failedAttempt(p, c, e, err)
	}
	result, err := p.Record(state, e.Into(p.NewEvent(state, story.Proposed, "")), nil)
	c.Story = result.State
	return c, err
}

// ReadyToPropose passes the last gate of an approved story that its host is to merge. It stays open until then.
func ReadyToPropose(ctx context.Context, p *project.Project, id string) (check.Subject, error) {
	c, err := readyToFinish(ctx, p, id)
	if err != nil {
		if summary, _ := p.Identify(id); refusal.HasCode(err, "WRONG_PHASE") && summary.Step == story.Review {
			refusal.From(err).Fix += "; for a reviewer elsewhere, " + story.RequestCommand
		}
		return c, err
	}
	if err := requireOwnPull(c.Story); err != nil {
		return c, err
	}
	// The host merges, and its CI tests the result.
	_, err = passFinishing(ctx, p, c, c, c.Content.Commit)
	return c, err
}

func requireOwnPull(state story.State) error {
	if state.Branch == state.Target {
		return refusal.New("ON_TARGET", "story %s is on the target, so there is nothing to pull", state.ID).WithFix("git pf finish")
	}
	if state.Interrupts != "" {
		return refusal.New("IS_PATCH", "story %s is reviewed with story %s, and has no pull request of its own", state.ID, state.Interrupts).WithFix("git pf finish")
	}
	return nil
}
