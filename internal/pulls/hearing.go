package pulls

import (
	"cmp"
	"context"
	"slices"

	"gitpf/internal/flow"
	"gitpf/internal/forge"
	"gitpf/internal/policy"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/share"
	"gitpf/internal/story"
	"gitpf/internal/trunk"
)

// hearing brings one story in step with its pull request. It compares what stands on the host
// with what stands in the ledger, so neither the order of reviews nor a second run matters.
type hearing struct {
	p      *project.Project
	config policy.Config
	state  story.State

	way                   route
	pull                  forge.Pull
	approvals, objections []forge.Review
	// answered means that the host has said all that was asked of it.
	answered bool
}

func (h *hearing) run(ctx context.Context) error {
	if err := h.ask(ctx); err != nil || !h.answered {
		return err
	}
	for _, step := range []func(context.Context) error{h.dropRejections, h.takeRejections, h.dropApproval, h.takeApprovals, h.close} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (h *hearing) ask(ctx context.Context) (err error) {
	if h.way, err = routeOf(h.p, h.state, h.config); err != nil {
		return err
	}
	host, head, err := connect(ctx, h.p, h.config, h.way, h.state.Branch)
	if err != nil {
		return err
	}
	if err := h.findPull(ctx, host, head); err != nil || h.state.Pull == nil {
		return err
	}
	standing, err := forge.Standing(ctx, host, h.pull)
	if err != nil {
		return err
	}
	for _, review := range standing {
		if !review.Approves {
			h.objections = append(h.objections, review)
		} else if h.pull.State != forge.Closed && h.pull.Base == h.way.target {
			h.approvals = append(h.approvals, review)
		}
	}
	if _, err := h.p.Repo.FetchBranch(h.way.into.Name, h.way.target); err != nil {
		return trunk.Unreachable(h.way.into, err)
	}
	if err := h.fetch(h.pull.Tip); err != nil {
		return err
	}
	h.answered = true
	return nil
}

// findPull also finds one that was opened by hand, or by a request that never got its answer.
func (h *hearing) findPull(ctx context.Context, host forge.Host, head forge.Branch) (err error) {
	if h.state.Pull != nil {
		if h.pull, err = host.Pull(ctx, h.state.Pull.Number); err != nil || h.pull.State != forge.Closed {
			return err
		}
	}
	pulls, err := host.PullsFrom(ctx, head)
	if err != nil {
		return err
	}
	pushed, _ := h.p.Repo.Lookup("refs/remotes/" + h.way.from.Name + "/" + h.state.Branch)
	// A branch's name may have served an earlier pull request.
	at := slices.IndexFunc(pulls, func(pull forge.Pull) bool {
		return pull.Base == h.way.target && (pull.State == forge.Open || pull.State == forge.Merged && pull.Tip == pushed)
	})
	if at < 0 {
		return nil
	}
	h.pull = pulls[at]
	after, err := remember(h.p, h.config, h.state, h.pull)
	if err == nil {
		h.state = after
	}
	return err
}

func (h *hearing) stands(verdict story.Event, among []forge.Review) bool {
	return slices.ContainsFunc(among, func(review forge.Review) bool { return verdict.IsAbout(h.name(review)) })
}

// verdictsOf lists the ledger's verdicts that came of a review.
func (h *hearing) verdictsOf(review forge.Review) []story.Event {
	return slices.DeleteFunc(h.state.Counted(), func(e story.Event) bool { return e.Kind != story.Judged || !e.IsAbout(h.name(review)) })
}

func (h *hearing) dropRejections(context.Context) (err error) {
	for _, event := range h.state.WithInherited() {
		if event.Verdict != story.Rejected || event.Host == nil || event.Host.Pull != h.pull.Number || h.state.Withdrawn(event) || h.stands(event, h.objections) {
			continue
		}
		if h.state, err = flow.WithdrawFromHost(h.p, h.state, event, "The request by "+event.Host.Login+" no longer stands on the host."); err != nil {
			return err
		}
	}
	return nil
}

func (h *hearing) takeRejections(context.Context) error {
	for _, review := range h.objections {
		if len(h.verdictsOf(review)) > 0 {
			continue
		}
		seen := review.Saw
		if seen == "" || h.fetch(seen) != nil {
			seen = h.pull.Tip
		}
		heard, err := h.hear(review, seen)
		if err != nil {
			return err
		}
		if h.state, err = flow.RejectFromHost(h.p, heard); err != nil {
			return err
		}
	}
	return nil
}

func (h *hearing) dropApproval(context.Context) (err error) {
	approval := h.state.Approval
	if approval == nil || approval.Host == nil {
		return nil
	}
	why := "The approval by " + approval.Host.Login + " no longer stands on the host."
	if h.stands(*approval, h.approvals) && len(h.objections) == 0 {
		if same, err := h.isAtTip(*approval.Content); same || err != nil {
			return err
		}
		why = "The pull request is no longer the change that " + approval.Host.Login + " approved."
	}
	h.state, err = flow.WithdrawFromHost(h.p, h.state, *approval, why)
	return err
}

// takeApprovals gives each review phase an approval of its own.
func (h *hearing) takeApprovals(ctx context.Context) error {
	var outdated *forge.Review
	for _, review := range h.approvals {
		phase, ahead := h.state.ReviewAhead()
		usedElsewhere := slices.ContainsFunc(h.verdictsOf(review), func(e story.Event) bool { return e.Phase != phase })
		if !ahead || len(h.objections) > 0 || usedElsewhere {
			continue
		}
		heard, current, err := h.hearIfCurrent(review)
		if err != nil {
			return err
		} else if !current {
			outdated = &review
			continue
		}
		if h.isBeingReworked(heard, review) {
			continue
		}
		if h.state, err = flow.AdvanceToReview(ctx, h.p, heard); err == nil {
			heard.Story = h.state
			h.state, err = flow.ApproveFromHost(ctx, h.p, heard)
		}
		if refused := refusal.From(err); refused != nil {
			refused.Message = review.By.Login + " approved, but " + refused.Message
		}
		if err != nil {
			return err
		}
	}
	if outdated != nil && h.state.Approval == nil && h.pull.State == forge.Open {
		return refusal.New("STALE_APPROVAL", "%s approved %s, and the change has moved on since", outdated.By.Login, outdated.Saw.Short()).
			WithFix("have it approved again: %s", h.pull.URL)
	}
	return nil
}

// isBeingReworked keeps an approval from taking a story out of the hands of who is still at work on it.
func (h *hearing) isBeingReworked(heard flow.Heard, review forge.Review) bool {
	if h.pull.State == forge.Merged {
		return false
	}
	entered, takenBefore := h.state.Entered, len(h.verdictsOf(review)) > 0
	if !h.state.Current().Checks(story.Approval) {
		return entered.Host == nil
	}
	return takenBefore && (entered.Kind == story.Reopened || entered.Host == nil && !heard.MayRun)
}

func (h *hearing) close(context.Context) error {
	switch {
	case h.pull.State == forge.Closed:
		return refusal.New("PULL_CLOSED", "pull request %d was closed without a merge", h.pull.Number).WithFix("%s for another, or git pf abandon", story.RequestCommand)
	case h.pull.Base != h.way.target:
		return refusal.New("WRONG_TARGET", "pull request %d goes into %.100s, so its approvals say nothing of %s", h.pull.Number, h.pull.Base, h.way.target).
			WithFix("change its base on the host")
	}
	var refused error
	if h.pull.State == forge.Merged {
		refused = refusal.New("MERGED_UNAPPROVED", "pull request %d was merged, but no approval that counts is of what landed, so the audit fails on it", h.pull.Number).
			WithFix("have it reviewed now (git pf review approve), or revert it and git pf abandon")
	}
	switch {
	case h.state.Approval == nil:
		return refused
	case !h.state.InLastPhase() && refused != nil:
		return refusal.New("WRONG_PHASE", "pull request %d was merged before the gate of %s", h.pull.Number, h.state.Phase).WithFix(story.NextCommand)
	case !h.state.InLastPhase():
		return nil
	}
	result, err := share.CloseIfLanded(h.p, h.state, nil)
	if !result.Recorded() {
		return cmp.Or(err, refused)
	}
	h.state = result.State
	return err
}
