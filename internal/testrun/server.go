package testrun

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"
	"strings"

	"gitpf/internal/process"
	"gitpf/internal/secret"
)

// Server is a project's own, running beside this program.
type Server struct {
	Command string
	// Ended is closed once it and all that it started are gone. Only then may the rest be read.
	Ended  chan struct{}
	cancel context.CancelFunc
	status int
	err    error
	output process.Tail
}

// StartServer runs a command until it is stopped, ctx ends, or this program does. It gets no token of the host's.
func StartServer(ctx context.Context, command, dir string, env []string) (*Server, error) {
	// Some development servers end as soon as their input does.
	input, held, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	s, mark := &Server{Command: command, Ended: make(chan struct{})}, "PF_SERVER="+rand.Text()
	ctx, s.cancel = context.WithCancel(ctx)
	program := process.Command{
		Args: process.Shell(command), Dir: dir, Stdin: input, Stdout: &s.output, Stderr: &s.output, Tethered: true,
		Env: append(secret.WithoutHostTokens(env), mark, "BROWSER=none"),
	}
	go func() {
		defer close(s.Ended)
		defer input.Close()
		defer held.Close()
		s.status, s.err = program.Run(ctx)
		process.KillMarked(mark)
	}()
	return s, nil
}

// HasEnded reports whether Ended is closed.
func (s *Server) HasEnded() bool {
	select {
	case <-s.Ended:
		return true
	default:
		return false
	}
}

// Stop ends the server, if there is one, and waits for that.
func (s *Server) Stop() {
	if s != nil {
		s.cancel()
		<-s.Ended
	}
}

// Ending says how a server ended by itself.
func (s *Server) Ending() string {
	if s.err != nil {
		return fmt.Sprintf("the server (%s) could not run (%v)", s.Command, s.err)
	}
	return fmt.Sprintf("the server (%s) exited %d", s.Command, s.status)
}

// LastOutput gives the last lines that it printed.
func (s *Server) LastOutput() []string {
	const shown = 20
	lines := strings.FieldsFunc(s.output.String(), func(r rune) bool { return r == '\n' || r == '\r' })
	return lines[max(0, len(lines)-shown):]
}
