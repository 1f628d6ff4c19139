package audit

import (
	"cmp"
	"context"
	"errors"
	"path"
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/gate"
	"gitpf/internal/redact"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/verify"
)

// A change without red counts as large past this many added lines of code, or files.
const largeLines, largeFiles = 200, 15

// checkSpan asks whether the approvals that match some content deserve belief.
func (a *auditor) checkSpan(ctx context.Context, s span, earlier []span, all []gitstate.Commit) error {
	var asked story.State
	earlierRules := true
	for i, r := range s.stories {
		if usable, err := a.unspent(r, s); err != nil {
			return err
		} else if usable == nil {
			a.problem(Stale, r.ID, s.last, "the change of story %s landed before and was undone, so its approval is used up", r.ID)
		} else {
			r, s.stories[i] = usable, usable
		}
		if r.Emergency != nil {
			if err := errors.Join(a.checkLedger(r, s, earlier), a.checkEmergency(r, s)); err != nil || len(s.stories) == 1 {
				return err
			}
			continue
		}
		if err := errors.Join(a.checkLedger(r, s, earlier), a.checkApproval(r, s)); err != nil {
			return err
		}
		// Only the waivers and scope that the reviewer saw count: those of the approval's ancestors.
		seen, err := story.LoadAt(a.Ledgers, r.ID, r.Approval.Stored())
		if err != nil {
			return err
		}
		earlierRules = earlierRules && a.hadEarlierRules(seen)
		if len(s.stories) == 1 {
			asked = seen
		} else {
			asked.Waivers = append(asked.Waivers, seen.Waivers...)
		}
	}
	if err := a.verify(asked, s.Change, s.files, s.last, earlierRules); err != nil || a.Rerun == nil {
		return err
	}
	return a.rerun(ctx, s, asked, all)
}

// checkLedger wants a ledger that git pf could have written under the policy.
func (a *auditor) checkLedger(r *record, s span, earlier []span) error {
	if follows, err := a.followsPolicy(r, earlier); err != nil {
		return err
	} else if !follows {
		a.problem(Forged, r.ID, s.last, "story %s follows a workflow %.40s that is not the policy's", r.ID, r.Workflow.Name)
	}
	// The signature that counts is checked with the approval, by the signers of the audited range.
	if err := (redact.Rule{Store: a.Ledgers, Story: r.ID}).Audit(r.Tip); refusal.HasCode(err, redact.CodeRefused) {
		a.problem(Forged, r.ID, s.last, "%v", err)
	} else if err != nil {
		return err
	}
	faults, err := a.unearnedPasses(r.State, s)
	if fault := illegalMove(r.State); fault != "" {
		faults = []string{fault}
	}
	for _, fault := range faults {
		a.problem(Forged, r.ID, s.last, "in the ledger of story %s, %s", r.ID, fault)
	}
	if original := a.original(r); original != nil {
		a.problem(Forged, r.ID, s.last, "the ledger of story %s is a copy of story %s's, without its later events", r.ID, original.ID)
	}
	return err
}

func (a *auditor) checkApproval(r *record, s span) error {
	approval := *r.Approval
	selfReviewed, err := isSelfReview(a.Repo, r.State, approval)
	if approval.SelfReviewed = selfReviewed; err != nil {
		return err
	}
	if approval.Host != nil {
		approval.By, selfReviewed, approval.SelfReviewed = cmp.Or(a.confirm(r, s), approval.By), false, false
	}
	a.report.Stories = append(a.report.Stories, Covered{
		Story: r.ID, Commit: s.last, Reviewer: approval.By, SelfReviewed: selfReviewed, Subagent: r.Subagent(approval), Waivers: len(r.Waivers),
	})

	if !r.InLastPhase() {
		a.problem(Unapproved, r.ID, s.last, "story %s is in %s, and has that gate still to pass", r.ID, r.Phase)
	}
	if a.Signers != nil && approval.Host == nil {
		if signed, err := a.Repo.SignedBy(approval.Stored(), a.Signers); err != nil {
			return err
		} else if !signed {
			a.problem(Unapproved, r.ID, s.last, "the approval of story %s is not signed by a key in review.signers", r.ID)
		}
	}
	if selfReviewed && a.Strict || gate.RequireIndependent(r.State, a.Config.Review.Independence(), approval) != nil {
		a.problem(SelfReview, r.ID, s.last, "story %s was approved by who wrote it", r.ID)
	}
	if !a.Strict {
		return nil
	}
	for _, waiver := range r.Waivers {
		a.problem(Waiver, r.ID, s.last, "story %s has a waiver: %.200s", r.ID, waiver)
	}
	return a.checkSize(r, s)
}

func (a *auditor) checkSize(r *record, s span) error {
	if slices.ContainsFunc(r.Workflow.Phases, func(p story.Phase) bool { return p.Checks(story.TestsFail) }) {
		return nil
	}
	files, lines, err := a.sizeOf(s)
	if isLarge(files, lines) {
		a.problem(NoRed, r.ID, s.last, "story %s adds %d lines in %d files on the workflow %s, which has no red", r.ID, lines, files, r.Workflow.Name)
	}
	return err
}

func isLarge(files, lines int) bool { return files > largeFiles || lines > largeLines }

func (a *auditor) sizeOf(s span) (files, lines int, err error) {
	added, err := a.Repo.AddedLines(s.From, s.To)
	for name, count := range added {
		prose := slices.Contains([]string{".md", ".rst", ".txt", ".adoc"}, strings.ToLower(path.Ext(name)))
		if !prose && !verify.IsLockFile(name) {
			files, lines = files+1, lines+count
		}
	}
	return files, lines, err
}
