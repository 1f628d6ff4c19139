package flow

import (
	"cmp"
	"context"

	"gitpf/gitstate"
	"gitpf/internal/gate"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// closeInPlace finishes a story and moves no branch: its work is where it belongs, or is to stay where it is.
func (p *Project) closeInPlace(ctx context.Context, c gate.Case, mode story.Mode) (Result, error) {
	state := c.Story
	if state.Shared && mode == story.Squash {
		return Result{}, refusal.New("SHARED_BRANCH", "story %s shares %s, so its commits stay as they are", state.ID, state.Branch).WithFix("git pf finish")
	}
	if state.Shared {
		if err := p.requireUpToDate(state.Branch); err != nil {
			return Result{}, err
		}
	}
	outcome, err := c.Finishing(ctx, c.Content.Commit)
	if err != nil {
		return Result{}, p.failedAttempt(c, outcome, err)
	}
	event := outcome.Into(p.newEvent(state, story.Finished, ""), c.Content)
	event.Landing = &story.Landing{Mode: story.Keep}
	return p.record(state, event, withHandoff(c.Config, state.Title))
}

// Proposal is a branch that was pushed for a pull request.
type Proposal struct {
	State  story.State
	Remote string
}

// Propose pushes an approved story's ledger and branch. The story stays open
// until the host has merged it, which Sync notices.
func (p *Project) Propose(ctx context.Context, id string) (Proposal, error) {
	c, err := p.readyToFinish(ctx, id)
	if err != nil {
		if summary, _ := p.identify(id); refusal.HasCode(err, "WRONG_PHASE") && summary.Step == story.Review {
			refusal.From(err).Fix += "; for a reviewer in another clone, " + pushCommand("origin", summary.Branch)
		}
		return Proposal{}, err
	}
	state := c.Story
	if state.Branch == state.Target {
		return Proposal{}, refusal.New("ON_TARGET", "story %s is on the target, so there is nothing to pull", state.ID).WithFix("git pf finish")
	}
	if state.Interrupts != "" {
		return Proposal{}, refusal.New("IS_PATCH", "story %s is reviewed with story %s, and has no pull request of its own", state.ID, state.Interrupts).WithFix("git pf finish")
	}
	remote, err := p.remote("", c.Config)
	if err != nil {
		return Proposal{}, err
	}
	if err := p.checkStacked(c, remote); err != nil {
		return Proposal{}, err
	}
	// The host merges, and its CI tests the result.
	if outcome, err := c.Finishing(ctx, c.Content.Commit); err != nil {
		return Proposal{}, p.failedAttempt(c, outcome, err)
	}
	state.Target = p.targetOf(state)
	return Proposal{State: state, Remote: remote.Name}, p.publishBranch(remote, state.Branch, !state.Shared, story.Ref(state.ID), story.Ref(p.presentID(state.Parent, state.Onto)))
}

// checkStacked looks at what a stacked story's pull request would bring along, and whether the host can merge it.
func (p *Project) checkStacked(c gate.Case, remote gitstate.Remote) error {
	if c.Story.Parent == "" {
		return nil
	}
	c.Story.Target = p.targetOf(c.Story)
	hosted, err := p.Repo.FetchBranch(remote.Name, c.Story.Target)
	if err != nil {
		return unreachable(remote, err)
	}
	tips, err := p.targetTips(c.Story.Target)
	if err != nil {
		return err
	}
	target := branchCopy{c.Story.Target, tips[0]}
	if hosted != "" {
		target = branchCopy{remote.Name + "/" + c.Story.Target, hosted}
	}
	_, refused := p.placeAfterParent(c, []gitstate.OID{target.tip})
	landed := refused == nil
	if refusal.HasCode(refused, codeParentNotLanded) {
		if parent, err := p.parentOf(c.Story); err != nil || parent.Status == story.Abandoned {
			return cmp.Or(err, refused)
		}
		// The host may have squashed it since the last sync.
		if landed, err = p.holds(target.tip, c.Content.Base); err != nil {
			return err
		}
	} else if refused != nil {
		return refused
	}
	if err := p.requireHostCanMerge(c, target, landed); err != nil || landed {
		return err
	}
	p.Observer.Warn("the pull request shows the work of story %s too, which must be merged first", c.Story.Parent)
	return nil
}

// requireHostCanMerge merges as a host does, which knows nothing of a squashed parent. Where the
// story undoes a line of that parent's, such a merge is clean, and drops the story's edit.
func (p *Project) requireHostCanMerge(c gate.Case, target branchCopy, parentLanded bool) error {
	merged, err := p.Repo.Merge(target.tip, c.Content.Commit)
	if err != nil || merged.Clean && !parentLanded {
		return err
	}
	refused := refusal.New("MERGE_CONFLICT", "story %s conflicts with %s, so the host could not merge it", c.Story.ID, target.name).WithDetails(merged.Conflicts...)
	if !parentLanded {
		return refused.WithFix("git pf sync, if the host merged story %s; else git rebase %s, resolve the conflicts, and have that reviewed", c.Story.Parent, refusal.ShellWord(target.name))
	}
	if merged.Clean {
		if own, err := p.mergeStory(c, target.tip); err != nil || !own.Clean || own.Tree == merged.Tree {
			return err
		}
		refused.Message = "the host's merge would drop some of the change of story " + c.Story.ID + ", whose branch still has story " + c.Story.Parent + "'s commits"
	}
	return refused.WithFix("git rebase --onto %s %s, then git pf finish --pr", refusal.ShellWord(target.name), c.Content.Base.Short())
}

// publishBranch sends the ledgers first, so that an audit set off by the branch finds them.
func (p *Project) publishBranch(remote gitstate.Remote, branch string, own bool, ledgers ...string) error {
	if _, err := p.exchange(remote, ledgers); err != nil {
		return err
	}
	said, err := p.Repo.PushBranch(remote.Name, branch, own)
	if gitstate.Refused(err) {
		return refusal.New("PUSH_REFUSED", "%s was not pushed to %s", branch, remote.Name).
			WithFix("mend what git reports, and try again").WithDetails(lines(said)...)
	}
	p.Observer.Relay(lines(said))
	return err
}

// Discard abandons a story and deletes its branch. The event names the branch's last commit.
func (p *Project) Discard(id string, confirm Confirm) (Result, error) {
	state, err := p.openStory(id)
	if err != nil {
		return Result{}, err
	}
	if state.Shared {
		return Result{}, refusal.New("SHARED_BRANCH", "story %s shares %s, which cannot be deleted", state.ID, state.Branch).
			WithFix("git revert its commits, then git pf abandon")
	}
	c, err := p.prepare(state)
	if err != nil {
		return Result{}, err
	}
	if err := confirm(state.Branch); err != nil {
		return Result{}, err
	}
	event := p.newEvent(state, story.WasDropped, "The branch was discarded.")
	event.Content = &c.Content
	result, err := p.record(state, event, func(w *write, _ Result) error {
		w.DropAt = c.Content.Commit
		if err := p.planReturn(w, state); err != nil || w.Switch != nil {
			return err
		}
		tips, err := p.targetTips(p.targetOf(state))
		if err == nil {
			w.Switch = &switchover{From: state.Branch, Detach: tips[0]}
		}
		return err
	})
	return result, p.returnToInterrupted(state, err)
}

// Confirm asks whether a branch may be deleted, and refuses if not.
type Confirm func(branch string) error
