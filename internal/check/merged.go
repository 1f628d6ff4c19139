package check

import (
	"cmp"
	"context"

	"gitpf/internal/gate"
	"gitpf/internal/proof"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/verify"
)

// merged runs the suites on the commit that would land.
func (c Subject) merged(ctx context.Context, e *gate.Evidence) (err error) {
	if c.waiveTests(e) {
		return nil
	}
	if c.Story.Interrupts != "" {
		e.NotChecked = []string{"tests: story " + c.Story.Interrupts + " may be red, and its own gates will run them"}
		return nil
	}
	if e.Tests, err = c.MergedPass(ctx, c.Story.Target); e.Tests != nil {
		e.Failure, err = err, nil
	}
	return err
}

// MergedPass refuses if a test fails on c.Merged that does not on the target. The tests are nil where they gave no answer.
func (c Subject) MergedPass(ctx context.Context, target string) (*story.Tests, error) {
	if err := c.RequireSuites(); err != nil {
		return nil, err
	}
	content := c.Content
	if c.Merged != content.Commit {
		merged, mergedErr := c.Repo.Commit(string(c.Merged))
		onto, ontoErr := c.Repo.Commit(string(c.Merged) + "^")
		if err := cmp.Or(mergedErr, ontoErr); err != nil {
			return nil, err
		}
		content = story.Content{Commit: merged.ID, Tree: merged.Tree, Base: onto.ID, BaseTree: onto.Tree}
	}
	bench := c.Bench()
	defer bench.Close()
	result, err := bench.Pass(ctx, content, &proof.Red{Failing: c.Story.RedTests()})
	if err != nil {
		return nil, err
	}
	tests, failure := outcomeOf(result, story.NewReport(verify.EmptyReport().With(result.Findings), "", "", c.Story.Waivers))
	if failed := refusal.From(failure); failed != nil {
		failed.Message = "merged with " + target + ", " + failed.Message
		return tests, failed.WithFix("git rebase %s, make them pass, and have that reviewed", target)
	}
	return tests, nil
}
