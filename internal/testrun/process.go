package testrun

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"time"
)

const (
	tickInterval = 200 * time.Millisecond
	// grace is how long processes get to clean up, or to finish writing.
	grace = time.Second
)

var errTimeout = errors.New("timed out")

type process struct {
	command, dir string
	env          []string
	timeout      time.Duration
	output       io.Writer
	tick         func()
}

// execute returns the command's exit status, or -1 if a signal ended it. It
// leaves nothing of the command's process group running.
func execute(ctx context.Context, p process) (int, error) {
	if p.timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, p.timeout, errTimeout)
		defer cancel()
	}
	cmd := exec.CommandContext(ctx, "sh", "-c", p.command)
	cmd.Dir, cmd.Env = p.dir, p.env
	cmd.Env = append(cmd.Env, "PWD="+p.dir)
	// One writer means one pipe, which keeps the two streams in order.
	cmd.Stdout, cmd.Stderr = p.output, p.output
	cmd.WaitDelay = grace
	cmd.Cancel = func() error { return stopGroup(cmd.Process) }
	ownGroup(cmd)
	if err := cmd.Start(); err != nil {
		return 0, cmp.Or(stopped(ctx), err)
	}
	defer killGroup(cmd.Process)

	done := make(chan error, 1)
	go func() { done <- cmd.Wait() }()
	ticker := time.NewTicker(tickInterval)
	defer ticker.Stop()
	for {
		p.tick()
		select {
		case <-ticker.C:
		case err := <-done:
			if cause := stopped(ctx); cause != nil {
				return 0, cause
			}
			if cmd.ProcessState == nil {
				return 0, os.NewSyscallError("wait", err)
			}
			p.tick()
			return cmd.ProcessState.ExitCode(), nil
		}
	}
}

// stopped tells our own time-out from the caller's reasons, whatever cause those carry.
func stopped(ctx context.Context) error {
	if errors.Is(context.Cause(ctx), errTimeout) {
		return errTimeout
	}
	return ctx.Err()
}
