package check

import (
	"context"
	"slices"

	"gitpf/internal/inspect"
	"gitpf/internal/policy"
	"gitpf/internal/proof"
	"gitpf/internal/story"
)

// QuickChecks runs the policy's quick checks on what is staged, in the private checkout. Only what passes at HEAD can fail.
func (c Subject) QuickChecks(ctx context.Context) (proof.Result, error) {
	quick := slices.DeleteFunc(slices.Clone(c.Config.Checks), func(check policy.Check) bool { return !check.Quick })
	if len(quick) == 0 {
		return proof.Result{}, nil
	}
	head, err := c.Repo.Head()
	if err != nil {
		return proof.Result{}, err
	}
	staged, err := inspect.StagedOn(c.Repo, head.Commit)
	checks := proof.Reached(quick, staged.Files)
	if err != nil || len(checks) == 0 {
		return proof.Result{}, err
	}
	content := story.Content{Commit: head.Commit, Base: head.Commit}
	if content.BaseTree, err = c.Repo.TreeOf(head.Commit); err != nil {
		return proof.Result{}, err
	}
	if content.Tree, err = c.Repo.StagedTree(); err != nil {
		return proof.Result{}, err
	}
	bench := c.Bench()
	defer bench.Close()
	return bench.Checks(ctx, proof.Change{Content: content, Files: staged.Files}, checks)
}
