package check

import (
	"context"

	"gitpf/gitstate"
	"gitpf/internal/gate"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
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
	if e.Tests, err = c.runner().MergedPass(ctx, c.Merged, c.Story.Target); e.Tests != nil {
		e.Failure, err = err, nil
	}
	return err
}

// MergedPass refuses unless the suites pass on a commit that merges work with the target.
func (r Runner) MergedPass(ctx context.Context, merged gitstate.OID, target string) (*story.Tests, error) {
	run, err := r.RunAt(ctx, merged)
	if refusal.HasCode(err, codeLeftBehind) {
		return nil, refusal.From(err).WithFix("git rebase %s && git submodule update, then git pf finish", target)
	} else if err != nil {
		return nil, err
	}
	if failed := refusal.From(run.RequirePass()); failed != nil {
		failed.Message = "merged with " + target + ", " + failed.Message
		return run.Tests(), failed.WithFix("git rebase %s, make them pass, and have that reviewed", target)
	}
	return run.Tests(), nil
}
