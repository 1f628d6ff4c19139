package audit

import (
	"context"
	"path"
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/story"
	"gitpf/verify"
)

// A change without red counts as large past this many added lines of code, or files.
const largeLines, largeFiles = 200, 15

// checkSpan asks whether the approvals that match some content deserve belief.
func (a *auditor) checkSpan(ctx context.Context, s span, all []gitstate.Commit) error {
	var asked story.State
	for _, r := range s.stories {
		if err := a.checkStory(r, s); err != nil {
			return err
		}
		if len(s.stories) == 1 {
			asked = r.AsApproved()
		} else {
			asked.Waivers = append(asked.Waivers, r.AsApproved().Waivers...)
		}
	}
	if err := a.verify(asked, s.Change, s.files, s.last); err != nil || a.Runner == nil {
		return err
	}
	return a.rerun(ctx, s, all)
}

func (a *auditor) checkStory(r *record, s span) error {
	approval := *r.Approval
	selfReviewed := approval.SelfReviewed || r.SelfReview(approval, nil)
	a.report.Stories = append(a.report.Stories, Covered{Story: r.ID, Commit: s.last, Reviewer: approval.By, SelfReviewed: selfReviewed, Waivers: len(r.Waivers)})

	if err := a.checkWorkflow(r, s.last); err != nil {
		return err
	}
	if fault := illegalMove(r.State, a.Config.Test.Waived()); fault != "" {
		a.problem(Forged, r.ID, s.last, "in the ledger of story %s, %s", r.ID, fault)
	}
	if a.Signers != nil {
		if signed, err := a.Repo.SignedBy(approval.ID, a.Signers); err != nil {
			return err
		} else if !signed {
			a.problem(Unapproved, r.ID, s.last, "the approval of story %s is not signed by a key in review.signers", r.ID)
		}
	}
	if selfReviewed && (a.Strict || a.Config.Review.Independent) {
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
	added, err := a.Repo.AddedLines(s.From, s.To)
	files, lines := 0, 0
	for name, count := range added {
		prose := slices.Contains([]string{".md", ".rst", ".txt", ".adoc"}, strings.ToLower(path.Ext(name)))
		inSpan := s.files == nil || slices.ContainsFunc(s.files, func(f gitstate.FileChange) bool { return f.Path() == name })
		if inSpan && !prose && !verify.IsLockFile(name) {
			files, lines = files+1, lines+count
		}
	}
	if files > largeFiles || lines > largeLines {
		a.problem(NoRed, r.ID, s.last, "story %s adds %d lines in %d files on the workflow %s, which has no red", r.ID, lines, files, r.Workflow.Name)
	}
	return err
}

// checkWorkflow wants the story's own copy of its workflow to run every check that the
// policy's does: as it is at the range's start, or as it was there when the story began.
func (a *auditor) checkWorkflow(r *record, commit gitstate.OID) error {
	for _, source := range []gitstate.OID{a.Start, r.Events[0].Content.Base} {
		if source != a.Start {
			if known, err := a.Repo.Lookup(string(source)); known == "" {
				a.problem(Forged, r.ID, commit, "story %s follows a workflow %s that is not the policy's", r.ID, r.Workflow.Name)
				return err
			} else if inHistory, err := a.Repo.IsAncestor(source, a.Tip); err != nil {
				return err
			} else if !inHistory {
				break
			}
		}
		if a.catalogs[source] == nil {
			catalog, err := a.Workflows(source)
			if err != nil {
				return err
			}
			a.catalogs[source] = &catalog
		}
		if defined, err := a.catalogs[source].Get(r.Workflow.Name); err == nil && runsAllOf(r.Workflow, defined.Workflow) {
			return nil
		}
	}
	a.problem(Forged, r.ID, commit, "story %s follows a workflow %s that is not the policy's", r.ID, r.Workflow.Name)
	return nil
}

func runsAllOf(copied, defined story.Workflow) bool {
	return !slices.ContainsFunc(defined.Phases, func(wanted story.Phase) bool {
		phase, _ := copied.Phase(wanted.Name)
		return wanted.Gate != nil && (!phase.Checks(wanted.Gate.Kind) || !slices.Equal(phase.Successors(), wanted.Successors()))
	}) && copied.Phases[0].Name == defined.Phases[0].Name
}
