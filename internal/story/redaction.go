package story

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gitpf/gitstate"
)

// Blank stands where a redaction took a text out.
const Blank = "[redacted]"

// FirstIDKey is the last trailer of a ledger commit that a redaction wrote again. It holds the event's id.
const FirstIDKey = "Pf-First-Id"

// Redaction names the event whose texts were taken out, and those that had copied one.
type Redaction struct {
	Event  gitstate.OID   `json:"event"`
	Copies []gitstate.OID `json:"copies,omitempty"`
}

// Identify returns the id of the event in a ledger commit, and the message without the trailer that gives it.
func Identify(entry gitstate.Entry) (id gitstate.OID, message string) {
	message = strings.TrimRight(entry.Message, "\n")
	line := strings.LastIndexByte(message, '\n') + 1
	if first, found := strings.CutPrefix(message[line:], FirstIDKey+": "); found && gitstate.OID(first).Valid() {
		return gitstate.OID(first), strings.TrimRight(message[:line], "\n")
	}
	return entry.ID, message
}

// LostExample reports whether a task's action is Blank in an event that a redaction wrote, and not as its author typed it.
func (s State) LostExample(task Task) bool {
	isBlank := func(t Task) bool { return t.Action == Blank }
	return isBlank(task) && slices.ContainsFunc(s.Events, func(e Event) bool {
		return e.RewrittenAs != "" && slices.ContainsFunc(e.Tasks, func(t Task) bool { return isBlank(t) && t.Text == task.Text })
	})
}

// Stored returns the ledger commit that holds the event now.
func (e Event) Stored() gitstate.OID { return cmp.Or(e.RewrittenAs, e.ID) }

func (e *Event) identify(entry gitstate.Entry) {
	e.RewrittenAs = ""
	if e.ID, _ = Identify(entry); e.ID != entry.ID {
		e.RewrittenAs = entry.ID
	}
}

// requireEachOnce finds a ledger in which a redacted chain was joined with the one that it replaced.
func requireEachOnce(events []Event) error {
	seen := make(map[gitstate.OID]bool, len(events))
	for _, event := range events {
		if seen[event.ID] {
			return fmt.Errorf("it holds event %s both as it was and as it was redacted", event.ID.Short())
		}
		seen[event.ID] = true
	}
	return nil
}
