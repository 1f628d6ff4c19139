package flow

import (
	"cmp"
	"context"
	"errors"

	"gitpf/gitstate"
	"gitpf/internal/audit"
	"gitpf/internal/check"
	"gitpf/internal/gate"
	"gitpf/internal/journal"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/share"
	"gitpf/internal/story"
	"gitpf/internal/tasks"
	"gitpf/internal/trunk"
)

// Each lost race means that another story landed, so this bounds the stories finishing at once.
const landingTries = 32

var errTargetMoved = errors.New("the target moved")

// Finish lands an approved story on its target, if the tests pass on the result.
func Finish(ctx context.Context, p *project.Project, id string, mode story.Mode) (project.Result, error) {
	for range landingTries {
		c, err := readyToFinish(ctx, p, id)
		if err != nil {
			return project.Result{}, err
		}
		pass := func(against check.Subject, merged gitstate.OID) (story.Event, error) {
			event, err := passFinishing(ctx, p, c, against, merged)
			event.Landing = &story.Landing{}
			return event, err
		}
		if c.Story.Shared || mode == story.Keep {
			result, err := closeInPlace(p, c, mode, pass)
			return result, returnToInterrupted(p, c.Story, err)
		}
		result, err := land(p, c, mode, pass)
		if refusal.HasCode(err, codeNoChange) {
			return share.CloseIfLanded(p, c.Story, err)
		}
		if !errors.Is(err, errTargetMoved) {
			return result, returnToInterrupted(p, c.Story, err)
		}
	}
	return project.Result{}, refusal.CannotCheck("TARGET_BUSY", "the target kept moving while the tests ran").WithFix("git pf finish")
}

func readyToFinish(ctx context.Context, p *project.Project, id string) (check.Subject, error) {
	state, err := p.OpenStory(id)
	if err != nil {
		return check.Subject{}, err
	}
	if err := requireOwnPhase(p, state); err != nil {
		return check.Subject{}, err
	}
	if !state.InLastPhase() {
		refused := refusal.New("WRONG_PHASE", "story %s is in %s, and cannot finish before that gate is passed", state.ID, state.Phase)
		if state.Current().Checks(story.Approval) {
			return check.Subject{}, refused.WithFix(story.ApproveCommand)
		}
		return check.Subject{}, refused.WithFix(story.NextCommand)
	}
	if state, err = tasks.RequireNothingWaiting(ctx, p, state); err != nil {
		return check.Subject{}, err
	}
	if err := requireReady(state); err != nil {
		return check.Subject{}, err
	}
	if err := requireInterruptedOpen(p, state); err != nil {
		return check.Subject{}, err
	}
	c, err := prepare(p, state)
	if err != nil {
		return c, err
	}
	if _, stale, err := p.StaleReview(state, c.Content); err != nil {
		return c, err
	} else if !stale {
		return c, cmp.Or(audit.RequireSigned(p, state), audit.RequireSound(p, c))
	}
	if state, _, err = expire(p, state); err != nil {
		return c, err
	}
	return c, refusal.New("STALE_APPROVAL", "the approval is stale: the files changed after it, so story %s is back in %s", state.ID, state.Phase).
		WithFix(story.ApproveCommand)
}

// clearance lets a commit land, and returns the finish whose Landing the caller completes.
type clearance func(against check.Subject, merged gitstate.OID) (story.Event, error)

func land(p *project.Project, c check.Subject, mode story.Mode, pass clearance) (project.Result, error) {
	state := c.Story
	target := trunk.Of(p.Repo, state)
	before, err := p.Repo.Lookup(gitstate.BranchRef(target))
	if err != nil {
		return project.Result{}, err
	}
	against, tips, err := againstNewest(p, c, target)
	if err != nil {
		return project.Result{}, err
	}
	onto, err := landingPlace(p, against, tips)
	if err != nil {
		return project.Result{}, err
	}
	commit, err := landingCommit(p, against, mode, onto)
	if err != nil {
		return project.Result{}, err
	}
	event, err := pass(against, commit)
	if err != nil {
		return project.Result{}, err
	}
	event.Landing.Mode, event.Landing.Commit = mode, commit
	result, err := p.Record(state, event, func(w *journal.Write, _ project.Result) error {
		if now, err := p.Repo.Lookup(gitstate.BranchRef(target)); err != nil {
			return err
		} else if now != before {
			return errTargetMoved
		}
		w.Landing, w.DropAt = &journal.Landing{Target: target, Commit: commit}, c.Content.Commit
		return planReturn(p, w, state)
	})
	result.State.Target = target
	return result, err
}

// passFinishing tries the last gate on the commit that would land, and returns the event that records a pass.
func passFinishing(ctx context.Context, p *project.Project, c, against check.Subject, merged gitstate.OID) (story.Event, error) {
	e := gate.Evidence{Guard: gate.Finishing()}
	against.Merged = merged
	if _, err := try(ctx, p, against, &e); err != nil {
		return story.Event{}, failedAttempt(p, c, e, err)
	}
	return e.Into(p.NewEvent(c.Story, story.Finished, "")), nil
}

// againstNewest sets a story against the newest copy of its target that this clone knows: that
// copy's policy rules, and advice names it. The subject is for checking only, never for recording.
func againstNewest(p *project.Project, c check.Subject, target string) (check.Subject, []gitstate.OID, error) {
	if c.Story.Interrupts != "" {
		// A patch lands on an open story's branch, which may have been rebased since it was pushed.
		tips, err := trunk.Tips(p.Repo, target)
		return c, tips, err
	}
	if err := trunk.RequireNotSuperseded(p.Repo, target); err != nil {
		return c, nil, err
	}
	newest, err := trunk.NewestCopy(p.Repo, target)
	if err != nil {
		return c, nil, err
	}
	if c.Story.Target = newest.Name; newest.Name != target && c.Story.Trunk == "" {
		if config, _, err := p.AnnouncedConfig(newest.Tip); err == nil {
			c.Config = config
		} else if !errors.Is(err, gitstate.ErrNotFound) {
			return c, nil, err
		}
	}
	return c, []gitstate.OID{newest.Tip}, nil
}

// planReturn leaves a closed story's branch for its target, unless another work tree has
// that. A linked work tree does not take the target, which would keep it from the main one.
func planReturn(p *project.Project, w *journal.Write, state story.State) error {
	if p.Repo.GitDir != p.Repo.CommonDir && state.Interrupts == "" {
		return nil
	}
	target := trunk.Of(p.Repo, state)
	elsewhere, err := p.Repo.CheckedOut(target)
	if elsewhere == "" {
		w.Switch = &journal.Switchover{From: state.Branch, To: target}
	}
	return err
}
