package audit

import (
	"context"
	"slices"

	"gitpf/commits"
	"gitpf/gitstate"
	"gitpf/internal/check"
	"gitpf/internal/gate"
	"gitpf/internal/proof"
	"gitpf/internal/story"
)

// rerun gathers a story's evidence again. asked holds the waivers and claims that its reviewer saw.
func (a *auditor) rerun(ctx context.Context, s span, asked story.State, all []gitstate.Commit) (err error) {
	c := check.Subject{Repo: a.Repo, Config: a.Config, Observer: a.Rerun, Story: asked, Files: s.files, Fresh: true, Merged: s.last}
	c.Content = story.Content{Commit: s.last, Tree: s.To, Base: s.after, BaseTree: s.From}
	first := s.stories[0]
	var proved check.Proved
	if a.formatOf(first.State) >= gate.ProofFormat && len(s.stories) == 1 {
		proved, err = c.Prove(ctx)
	} else if proved.Tests, err = c.MergedPass(ctx, "its base"); proved.Tests != nil {
		proved.Failure, err = err, nil
	}
	if err != nil {
		return err
	}
	if proved.Failure != nil {
		a.problem(Forged, first.ID, s.last, "the ledger says that the tests of story %s pass, but run again, %v", first.ID, proved.Failure)
	}
	for _, gap := range proved.Report.Gaps {
		if gap.Check == proof.Check && gap.Rule != proof.RuleFailing || gap.Rule == gate.RuleNotRun || gap.Rule == gate.RuleSkipped {
			a.problem(Finding, first.ID, s.last, "%s", gap)
		}
	}
	for _, r := range s.stories {
		for _, red := range r.Reds {
			if err := a.rerunRed(ctx, c, r, red, all); err != nil {
				return err
			}
		}
	}
	return nil
}

func (a *auditor) rerunRed(ctx context.Context, c check.Subject, r *record, red story.Event, all []gitstate.Commit) error {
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
	fails, err := failedAt(ctx, c, commit, red)
	if err == nil && !fails {
		a.problem(Forged, r.ID, commit, "the ledger says that a test of story %s failed in %s, but run again, none does", r.ID, red.Phase)
	}
	return err
}

// failedAt asks of red's commit what red's gate did.
func failedAt(ctx context.Context, c check.Subject, commit gitstate.OID, red story.Event) (fails bool, err error) {
	content := c.Content
	if commit == red.Content.Commit {
		if here, _ := check.HasTrees(c.Repo, *red.Content); here {
			content = *red.Content
		}
	}
	content.Commit = commit
	if content.Tree, err = c.Repo.TreeOf(commit); err != nil {
		return false, err
	}
	bench := c.Bench()
	defer bench.Close()
	if red.Format < gate.ProofFormat {
		return bench.Fails(ctx, content)
	}
	files, err := c.Repo.Diff(content.BaseTree, content.Tree)
	if err != nil {
		return false, err
	}
	redness, err := bench.TryRed(ctx, proof.Change{Content: content, Files: files})
	return redness.Fails, err
}
