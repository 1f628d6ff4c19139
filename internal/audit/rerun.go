package audit

import (
	"context"
	"slices"

	"gitpf/commits"
	"gitpf/gitstate"
	"gitpf/internal/gate"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// rerun wants the tests to pass on the covered content, and to fail where the ledger says that they did.
func (a *auditor) rerun(ctx context.Context, s span, all []gitstate.Commit) error {
	run, err := a.Runner.RunAt(ctx, s.last)
	if err != nil {
		return err
	}
	if failed := refusal.From(run.RequirePass()); failed != nil {
		a.problem(Forged, s.stories[0].ID, s.last, "the ledger says that the tests of story %s pass, but run again, %s", s.stories[0].ID, failed.Message)
	}
	for _, r := range s.stories {
		for _, red := range r.Reds {
			if err := a.rerunRed(ctx, r, red, all); err != nil {
				return err
			}
		}
	}
	return nil
}

func (a *auditor) rerunRed(ctx context.Context, r *record, red story.Event, all []gitstate.Commit) error {
	if red.Evidence.Tests == nil {
		return nil
	}
	commit, err := a.Repo.Lookup(string(red.Content.Commit))
	if err != nil {
		return err
	}
	// After a rebase, the handoff commit stands where the red was, unless it was squashed into other work.
	if at := slices.IndexFunc(all, func(c gitstate.Commit) bool {
		return commit == "" && len(c.Parents) == 1 && commits.ParseTrailers(c.Message).Get(story.IDKey) == string(red.ID)
	}); at >= 0 {
		if before, _ := a.Repo.TreeBefore(all[at]); before == all[at].Tree {
			commit = all[at].ID
		}
	}
	if commit == "" {
		a.report.NotChecked = append(a.report.NotChecked, "the red of story "+r.ID+": its commit is not in this clone")
		return nil
	}
	run, err := a.Runner.RunAt(ctx, commit)
	if err == nil && !refusal.HasCode(run.RequirePass(), gate.CodeTestsFailing) {
		a.problem(Forged, r.ID, commit, "the ledger says that a test of story %s failed in %s, but run again, none does", r.ID, red.Phase)
	}
	return err
}
