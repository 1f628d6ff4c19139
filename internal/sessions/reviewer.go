package sessions

import (
	"os"
	"strings"
	"time"

	"gitpf/gitstate"
)

func (s Store) verdictPath(args []string) string {
	return s.repo.LocalPath("verdicts", fileName(strings.Join(args, "\x00")))
}

// AnnounceVerdict says that a reviewer subagent is about to run git pf with these arguments, in any work tree.
// Whoever else may catch the announcement can so record only what the reviewer said.
func (s Store) AnnounceVerdict(args []string, reviewer Caller) error {
	return write(s.verdictPath(args), announcement{reviewer, time.Now()})
}

// WithdrawVerdict takes that back.
func (s Store) WithdrawVerdict(args []string) { _ = os.Remove(s.verdictPath(args)) }

// TakeVerdict returns the reviewer that announced these arguments, once. No variable has a say in it.
func (s Store) TakeVerdict(args []string) Caller {
	announced, found := read[announcement](s.verdictPath(args))
	if found {
		s.WithdrawVerdict(args)
	}
	if !found || time.Since(announced.At) >= announcementLife {
		return Caller{}
	}
	return announced.Caller
}

func (s Store) reviewersPath(session string, agent ...string) string {
	return s.repo.LocalPath(append([]string{"reviewers", strings.TrimSuffix(fileName(session), ".json")}, agent...)...)
}

// Meet keeps the branches as a reviewer subagent found them, until its session ends.
func (s Store) Meet(session, agent string, branches []gitstate.Ref) error {
	return write(s.reviewersPath(session, fileName(agent)), branches)
}

// Found returns what Meet kept.
func (s Store) Found(session, agent string) (branches []gitstate.Ref, met bool) {
	return read[[]gitstate.Ref](s.reviewersPath(session, fileName(agent)))
}
