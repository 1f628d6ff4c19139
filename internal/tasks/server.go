package tasks

import (
	"context"
	"errors"
	"net"
	"net/url"
	"strings"
	"time"

	"gitpf/branching"
	"gitpf/gitstate"
	"gitpf/internal/policy"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/testrun"
)

const pollInterval = 100 * time.Millisecond

// needsServer reports whether a visit failed because nothing on this machine listens at the address.
func needsServer(address string, failure error) bool {
	var refused *net.OpError
	parsed, err := url.Parse(address)
	return err == nil && errors.As(failure, &refused) && refused.Op == "dial" &&
		(strings.EqualFold(parsed.Hostname(), "localhost") || net.ParseIP(parsed.Hostname()).IsLoopback())
}

// serve starts the policy's server, and returns it once the address answers. The caller must stop it.
func serve(ctx context.Context, p *project.Project, config policy.Server, address, notReady string) (*testrun.Server, error) {
	ports, err := branching.PortsOf(p.Repo)
	if err != nil {
		return nil, err
	}
	s, err := testrun.StartServer(ctx, config.Command, p.Repo.Root, append(gitstate.DetachedEnv(), ports.Env()...))
	if err != nil {
		return nil, err
	}
	p.Observer.Running(config.Command)
	defer p.Observer.Stopped()
	patience, cancel := context.WithTimeout(ctx, config.Timeout)
	defer cancel()
	silence := await(patience, s, address)
	if silence == nil {
		return s, nil
	}
	died := s.HasEnded()
	s.Stop()
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case died:
		return nil, refusal.New("SERVER_FAILED", "%s: %s before %s answered", notReady, s.Ending(), address).WithDetails(s.LastOutput()...).
			WithFix("mend what it reports, then git pf checkpoint list; server.command in %s must stay in the foreground", policy.ConfigPath)
	}
	return nil, refusal.New(codeNoAnswer, "%s: the server (%s) had %s, and %v", notReady, s.Command, config.Timeout, silence).WithDetails(s.LastOutput()...).
		WithFix("see that it serves that address, or raise server.timeout in %s; then git pf checkpoint list", policy.ConfigPath)
}

// await returns nil once the address answers, and otherwise how the last visit went.
func await(ctx context.Context, s *testrun.Server, address string) error {
	last := errors.New(address + " gave no answer")
	for {
		err := visit(ctx, address)
		if err == nil {
			return nil
		} else if ctx.Err() == nil {
			last = err
		}
		select {
		case <-time.After(pollInterval):
		case <-s.Ended:
			return last
		case <-ctx.Done():
			return last
		}
	}
}
