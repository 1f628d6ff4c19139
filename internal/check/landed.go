package check

import (
	"cmp"
	"context"
	"slices"

	"gitpf/branching"
	"gitpf/internal/gate"
	"gitpf/internal/inspect"
	"gitpf/internal/proof"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// AsLanded turns to what the story landed in an emergency: the landing commit, or else the branch as it was.
func (c Subject) AsLanded() (Subject, error) {
	c.Content = *c.Story.Emergency.Content
	if id := c.Story.Landing.Commit; id != "" {
		landed, landedErr := c.Repo.Commit(string(id))
		onto, ontoErr := c.Repo.Commit(string(id) + "^")
		if cmp.Or(landedErr, ontoErr) == nil {
			c.Content = story.Content{Commit: landed.ID, Tree: landed.Tree, Base: onto.ID, BaseTree: onto.Tree}
		}
	}
	here, err := HasTrees(c.Repo, c.Content)
	if !here {
		return c, cmp.Or[error](err, refusal.CannotCheck(CodeMissingObjects, "what story %s landed is not in this clone", c.Story.ID).WithFix("%s", inspect.FetchCommand(c.Repo)))
	}
	c.Files, err = c.Repo.Diff(c.Content.BaseTree, c.Content.Tree)
	c.Content.Digest = branching.DigestOf(c.Files)
	return c, err
}

// TryLate judges an approval of what has landed. No proof can keep that out any more, so tests run only as evidence for a criterion.
func (c Subject) TryLate(ctx context.Context, e *gate.Evidence) error {
	e.Format, e.Content = story.Format, c.Content
	if err := c.citation(ctx, e); err != nil {
		return err
	}
	if slices.ContainsFunc(e.Met, func(met story.Met) bool { return met.Test != "" }) && len(c.Config.Test.AllSuites()) > 0 {
		bench := c.Bench()
		defer bench.Close()
		result, err := bench.Pass(ctx, c.Content, &proof.Red{})
		if err != nil {
			return err
		}
		e.Tests, e.Shown = result.Head.Tests(), shown(result.Head, e.Met)
	}
	return gate.RequireSound(c.Story, *e)
}
