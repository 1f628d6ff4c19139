package gate

import (
	"context"

	"gitpf/internal/policy"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

func (c Case) command(ctx context.Context, gate story.Gate) error {
	runner := c.runner()
	runner.Config = policy.Test{Timeout: c.Config.Test.Timeout}
	result, err := runner.execute(ctx, policy.Suite{Name: gate.Type, Command: gate.Command})
	if err != nil {
		return err
	}
	if err := runner.requireUnchanged(c.Content.Tree); err != nil {
		return err
	}
	if result.ExitCode != 0 {
		return refusal.New("COMMAND_FAILED", "the gate's command exited %d: %s", result.ExitCode, gate.Command).
			WithFix("mend what it reports, commit, then git pf next").WithDetails(excerpt(result.Output, outputLines)...)
	}
	return nil
}
