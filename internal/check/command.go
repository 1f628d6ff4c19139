package check

import (
	"cmp"
	"context"

	"gitpf/internal/gate"
	"gitpf/internal/proof"
	"gitpf/internal/refusal"
	"gitpf/internal/shell"
	"gitpf/internal/story"
	"gitpf/internal/testrun"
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
	bench := c.Bench()
	defer bench.Close()
	result, err := bench.Command(ctx, c.Content, command)
	return cmp.Or(err, commandFailure(what, command, result))
}

func commandFailure(what, command string, result testrun.Result) error {
	if result.ExitCode == 0 {
		return nil
	}
	return refusal.New("COMMAND_FAILED", "%s exited %d: %s", what, result.ExitCode, command).
		WithFix("mend what it reports, commit, then git pf next").WithDetails(proof.Excerpt(result.Output)...)
}
