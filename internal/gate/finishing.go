package gate

import (
	"context"

	"gitpf/gitstate"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// Finishing passes when the suites pass on the commit that would land.
func (c Case) Finishing(ctx context.Context, merged gitstate.OID) (Outcome, error) {
	outcome := Outcome{Evidence: story.Evidence{Gate: "finishing"}}
	if err := c.requireChange(); err != nil || c.waiveTests(&outcome) {
		return outcome, err
	}
	run, err := c.runner().RunAt(ctx, merged)
	if refusal.HasCode(err, codeLeftBehind) {
		return outcome, refusal.From(err).WithFix("git rebase %s && git submodule update, then git pf finish", c.Story.Target)
	} else if err != nil {
		return outcome, err
	}
	outcome.Evidence.Tests = run.Tests()
	if failed := refusal.From(run.RequirePass()); failed != nil {
		failed.Message = "merged with " + c.Story.Target + ", " + failed.Message
		return outcome, failed.WithFix("git rebase %s, make them pass, and have that reviewed", c.Story.Target)
	}
	return outcome, nil
}
