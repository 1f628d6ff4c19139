package check

import (
	"cmp"
	"context"

	"gitpf/internal/gate"
	"gitpf/internal/policy"
	"gitpf/internal/refusal"
	"gitpf/internal/shell"
	"gitpf/internal/story"
)

func (c Subject) command(ctx context.Context, e *gate.Evidence) error {
	err := c.runCommand(ctx, "the gate's command", e.Guard.Command)
	if refusal.HasCode(err, "COMMAND_FAILED") {
		e.Failure, err = err, nil
	}
	return err
}

// TaskCheck runs a task's own check. One that cannot fail has shown nothing.
func (c Subject) TaskCheck(ctx context.Context, task story.Task) (checked bool, err error) {
	check, canFail := shell.AsCheck(task.Check)
	err = c.runCommand(ctx, "the check of task "+task.ID, check)
	if refusal.HasCode(err, "COMMAND_FAILED") {
		return false, refusal.From(err).WithFix("mend what it reports, commit with --task %[1]s, then git pf task done %[1]s", task.ID)
	}
	return canFail, err
}

func (c Subject) runCommand(ctx context.Context, what, command string) error {
	runner := c.runner()
	runner.Config = policy.Test{Timeout: c.Config.Test.Timeout}
	failed := runner.Command(ctx, what, command)
	if refused := refusal.From(failed); failed != nil && (refused == nil || refused.Kind != refusal.Refused) {
		return failed
	}
	return cmp.Or(runner.requireUnchanged(c.Content.Tree), failed)
}

// Command runs a shell command in the work tree, and refuses if it fails. what names it.
func (r Runner) Command(ctx context.Context, what, command string) error {
	result, err := r.execute(ctx, policy.Suite{Name: "command", Command: command})
	if err != nil || result.ExitCode == 0 {
		return err
	}
	return refusal.New("COMMAND_FAILED", "%s exited %d: %s", what, result.ExitCode, command).
		WithFix("mend what it reports, commit, then git pf next").WithDetails(excerpt(result.Output)...)
}
