package check

import (
	"context"

	"gitpf/gitstate"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// Finishing passes when the suites pass on the commit that would land.
func (c Subject) Finishing(ctx context.Context, merged gitstate.OID) (Outcome, error) {
	outcome := Outcome{Evidence: story.Evidence{Gate: "finishing"}}
	if err := c.requireChange(); err != nil || c.waiveTests(&outcome) {
		return outcome, err
	}
	if c.Story.Interrupts != "" {
		outcome.Evidence.NotChecked = []string{"tests: story " + c.Story.Interrupts + " may be red, and its own gates will run them"}
		return outcome, nil
	}
	var err error
	outcome.Evidence.Tests, err = c.runner().MergedPass(ctx, merged, c.Story.Target)
	return outcome, err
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
