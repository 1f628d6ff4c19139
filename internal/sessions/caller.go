package sessions

import (
	"cmp"
	"os"
	"time"
)

const (
	// Variable overrides the session that a host reports.
	Variable = "PF_SESSION"
	// HostVariable carries the session for hosts that have no variable of their own.
	HostVariable = "PF_HOST_SESSION"

	// announcementLife leaves time for a permission prompt.
	announcementLife = 10 * time.Minute
)

// Caller is the agent that runs a command. For a person it is empty.
type Caller struct {
	Session string `json:"session"`
	// Agent is a subagent's id.
	Agent string `json:"agent,omitempty"`
	// Reviewer means that this is the reviewer subagent, which the hook keeps from writing.
	Reviewer bool `json:"reviewer,omitempty"`
}

type announcement struct {
	Caller
	At time.Time `json:"at"`
}

func (s Store) announcementPath(command string) string {
	return s.repo.WorktreePath("callers", fileName(command))
}

// Announce says who is about to run a command of git pf. Hosts tell only their
// hooks which subagent is at work, and some tell only them the session.
func (s Store) Announce(command string, caller Caller) error {
	return write(s.announcementPath(command), announcement{caller, time.Now()})
}

// Withdraw takes an announcement back.
func (s Store) Withdraw(command string) { _ = os.Remove(s.announcementPath(command)) }

// Variables lists those that may name the session. The first that is set counts.
func Variables() []string {
	return []string{Variable, HostVariable, "CLAUDE_CODE_SESSION_ID", "GEMINI_SESSION_ID", "CODEX_THREAD_ID"}
}

// Caller returns who runs a command now.
func (s Store) Caller(command string) Caller {
	if shift, running := s.Shift(); running {
		return Caller{Session: shift.Session}
	}
	var session string
	for _, name := range Variables() {
		session = cmp.Or(session, os.Getenv(name))
	}
	announced, found := read[announcement](s.announcementPath(command))
	// In Codex a subagent's variable holds its own id.
	if found && time.Since(announced.At) < announcementLife && (session == "" || session == announced.Session || session == announced.Agent) {
		return announced.Caller
	}
	return Caller{Session: session}
}
