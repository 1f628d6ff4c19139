package story

import (
	"cmp"

	"gitpf/internal/refusal"
)

// The commands that advice and refusals name most often.
const (
	StartCommand   = `git pf start ID "TITLE"`
	SetTestCommand = `git pf init --test "COMMAND"`
	AssessCommand  = `git pf assess -m "what you did and found"`
	NextCommand    = `git pf next -m "what you did and found"`
	AssertCommand  = `git pf gate pass -m "why it holds"`
	ApproveCommand = `git pf review approve -m "what you checked, at path:line"`
	RequestCommand = "git pf review request"

	preflightCommand = "git pf review"
	rejectCommand    = `git pf review reject -m TEXT --finding 'P1 path:line text'`
)

// ReopenCommand goes back to a phase.
func ReopenCommand(phase string) string { return "git pf reopen --to " + phase + ` --reason "why"` }

// ChangePolicy says how to make a change of policy count for this story, which cannot change its own.
func (s State) ChangePolicy(change string) string {
	if s.Shared {
		return "git pf abandon, then " + change + ", then start a new story"
	}
	return "git switch " + refusal.ShellWord(cmp.Or(s.Trunk, s.Target)) + ", then " + change + ", then git pf resume " + s.ID
}
