package sessions

import (
	"os"

	"gitpf/gitstate"
)

// HeldApproval is one whose gate did not pass in the reviewer's sandbox.
type HeldApproval struct {
	Session  string       `json:"session"`
	Commit   gitstate.OID `json:"commit"`
	Text     string       `json:"text"`
	Findings []string     `json:"findings,omitempty"`
	Met      []string     `json:"met,omitempty"`
	Unmet    []string     `json:"unmet,omitempty"`
	On       string       `json:"on,omitempty"`
}

func (s Store) heldPath() string { return s.repo.WorktreePath("held-approval.json") }

// HoldApproval keeps an approval until its turn ends, in place of any earlier one.
func (s Store) HoldApproval(held HeldApproval) error { return write(s.heldPath(), held) }

// HoldsApproval reports whether the agent that is at work has left an approval.
func (s Store) HoldsApproval() bool {
	held, found := read[HeldApproval](s.heldPath())
	shift, _ := s.LastShift()
	return found && held.Session == shift.Session
}

// TakeApproval returns the approval that is held, once.
func (s Store) TakeApproval() (HeldApproval, bool) {
	held, found := read[HeldApproval](s.heldPath())
	return held, found && os.Remove(s.heldPath()) == nil
}
