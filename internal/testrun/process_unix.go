//go:build unix

package testrun

import (
	"io"
	"os"
	"os/exec"
	"syscall"
	"time"
)

// ownGroup starts a session, so that a prompt on /dev/tty fails at once and does not hang.
func ownGroup(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

func stopGroup(leader *os.Process) error { return syscall.Kill(-leader.Pid, syscall.SIGTERM) }

func killGroup(leader *os.Process) { _ = syscall.Kill(-leader.Pid, syscall.SIGKILL) }

// collectWrites gathers in target all that is written to path until stop, so
// that a runner started twice does not overwrite its first report.
func collectWrites(path, target string) (stop func(), err error) {
	if syscall.Mkfifo(path, 0o600) != nil {
		return keepLastWrite(path, target), nil //nolint:nilerr // some file systems have no pipes
	}
	all, err := os.Create(target)
	if err != nil {
		return nil, err
	}
	pipe, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		all.Close()
		return nil, err
	}
	stopping, done := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(done)
		// A copy ends whenever the pipe has no writer.
		for {
			select {
			case <-stopping:
				_, _ = io.Copy(all, pipe)
				return
			case <-time.After(20 * time.Millisecond):
				_, _ = io.Copy(all, pipe)
			}
		}
	}()
	return func() {
		close(stopping)
		select {
		case <-done:
		case <-time.After(grace):
		}
		pipe.Close()
		all.Close()
	}, nil
}
