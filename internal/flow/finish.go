package flow

import (
	"context"
	"errors"

	"gitpf/gitstate"
	"gitpf/internal/gate"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// Each lost race means that another story landed, so this bounds the stories finishing at once.
const landingTries = 32

var errTargetMoved = errors.New("the target moved")

// Finish lands an approved story on its target, if the tests pass on the result.
func (p *Project) Finish(ctx context.Context, id string, mode story.Mode) (Result, error) {
	for range landingTries {
		c, err := p.readyToFinish(ctx, id)
		if err != nil {
			return Result{}, err
		}
		if c.Story.Shared || mode == story.Keep {
			result, err := p.closeInPlace(ctx, c, mode)
			return result, p.returnToInterrupted(c.Story, err)
		}
		result, err := p.land(ctx, c, mode)
		if refusal.HasCode(err, codeNoChange) {
			return p.closeIfLanded(c.Story, err)
		}
		if !errors.Is(err, errTargetMoved) {
			return result, p.returnToInterrupted(c.Story, err)
		}
	}
	return Result{}, refusal.CannotCheck("TARGET_BUSY", "the target kept moving while the tests ran").WithFix("git pf finish")
}

func (p *Project) readyToFinish(ctx context.Context, id string) (gate.Case, error) {
	state, err := p.openStory(id)
	if err != nil {
		return gate.Case{}, err
	}
	if err := p.requireOwnPhase(state); err != nil {
		return gate.Case{}, err
	}
	if !state.InLastPhase() {
		refused := refusal.New("WRONG_PHASE", "story %s is in %s, and cannot finish before that gate is passed", state.ID, state.Phase)
		if state.Current().Checks(story.Approval) {
			return gate.Case{}, refused.WithFix(story.ApproveCommand)
		}
		return gate.Case{}, refused.WithFix(story.NextCommand)
	}
	if state, err = p.requireNothingWaiting(ctx, state); err != nil {
		return gate.Case{}, err
	}
	if err := requireReady(state); err != nil {
		return gate.Case{}, err
	}
	if err := p.requireInterruptedOpen(state); err != nil {
		return gate.Case{}, err
	}
	c, err := p.prepare(state)
	if err != nil {
		return c, err
	}
	if _, stale, err := p.staleReview(state, c.Content); err != nil {
		return c, err
	} else if !stale {
		return c, p.requireSigned(state)
	}
	if state, _, err = p.expire(state); err != nil {
		return c, err
	}
	return c, refusal.New("STALE_APPROVAL", "the approval is stale: the files changed after it, so story %s is back in %s", state.ID, state.Phase).
		WithFix(story.ApproveCommand)
}

func (p *Project) land(ctx context.Context, c gate.Case, mode story.Mode) (Result, error) {
	state := c.Story
	target := p.targetOf(state)
	before, err := p.Repo.Lookup(gitstate.BranchRef(target))
	if err != nil {
		return Result{}, err
	}
	against, tips, err := p.againstNewest(c, target)
	if err != nil {
		return Result{}, err
	}
	onto, err := p.landingPlace(against, tips)
	if err != nil {
		return Result{}, err
	}
	commit, err := p.landingCommit(against, mode, onto)
	if err != nil {
		return Result{}, err
	}
	outcome, err := against.Finishing(ctx, commit)
	if err != nil {
		return Result{}, p.failedAttempt(c, outcome, err)
	}

	event := outcome.Into(p.newEvent(state, story.Finished, ""), c.Content)
	event.Landing = &story.Landing{Mode: mode, Commit: commit}
	result, err := p.record(state, event, func(w *write, _ Result) error {
		if now, err := p.Repo.Lookup(gitstate.BranchRef(target)); err != nil {
			return err
		} else if now != before {
			return errTargetMoved
		}
		w.Landing, w.DropAt = &landing{Target: target, Commit: commit}, c.Content.Commit
		return p.planReturn(w, state)
	})
	result.State.Target = target
	return result, err
}

// againstNewest sets a story against the newest copy of its target that this clone knows: that
// copy's policy rules, and advice names it. The case is for checking only, never for recording.
func (p *Project) againstNewest(c gate.Case, target string) (gate.Case, []gitstate.OID, error) {
	if c.Story.Interrupts != "" {
		// A patch lands on an open story's branch, which may have been rebased since it was pushed.
		tips, err := p.targetTips(target)
		return c, tips, err
	}
	if err := p.requireNotSuperseded(target); err != nil {
		return c, nil, err
	}
	newest, err := p.newestCopy(target)
	if err != nil {
		return c, nil, err
	}
	if c.Story.Target = newest.name; newest.name != target && c.Story.Trunk == "" {
		if config, _, err := p.announcedConfig(newest.tip); err == nil {
			c.Config = config
		} else if !errors.Is(err, gitstate.ErrNotFound) {
			return c, nil, err
		}
	}
	return c, []gitstate.OID{newest.tip}, nil
}

// planReturn leaves a closed story's branch for its target, unless another work tree has
// that. A linked work tree does not take the target, which would keep it from the main one.
func (p *Project) planReturn(w *write, state story.State) error {
	if p.Repo.GitDir != p.Repo.CommonDir && state.Interrupts == "" {
		return nil
	}
	target := p.targetOf(state)
	elsewhere, err := p.Repo.CheckedOut(target)
	if elsewhere == "" {
		w.Switch = &switchover{From: state.Branch, To: target}
	}
	return err
}

func cannotLand(target string, err error) error {
	if !gitstate.Refused(err) {
		return err
	}
	return refusal.New("TARGET_IN_USE", "%s cannot be moved: %v", target, err).
		WithFix("commit or stash the work in %s's checkout, then finish again", target)
}
