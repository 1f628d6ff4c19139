package grants

import (
	"errors"
	"slices"
	"strconv"
	"time"

	"gitpf/commits"
	"gitpf/gitstate"
	"gitpf/internal/ledger"
)

const format = 1

type kind string

const (
	requested kind = "request"
	added     kind = "add"
	imported  kind = "import"
	approved  kind = "approve"
	denied    kind = "deny"
	revoked   kind = "revoke"
	spent     kind = "spend"
	refunded  kind = "refund"
	dropped   kind = "drop"
)

// Origin says who causes an event, when, and on which commit.
type Origin struct {
	At      time.Time `json:"at"`
	Session string    `json:"session,omitempty"`
	Agent   string    `json:"agent,omitempty"`
	// Head is the commit that was checked out. A decision is also a note on it.
	Head gitstate.OID `json:"head,omitempty"`
}

// Event is one entry of a clone's ledger of grants.
type Event struct {
	ID     gitstate.OID `json:"-"`
	Format int          `json:"format"`
	Kind   kind         `json:"event"`
	// Number is the event's place, from 1.
	Number int `json:"number"`
	Origin
	// Grants are those that it is about, as it left them.
	Grants []Grant `json:"grants"`
	// State is all that holds afterwards, so that no reader needs an earlier entry.
	State state `json:"state"`
}

type state struct {
	// Live are the pending requests and the grants in force, oldest first.
	Live   []Grant `json:"live,omitempty"`
	Spends []spend `json:"spends,omitempty"`
	// Imported are digests of the host's entries that were taken in.
	Imported []string `json:"imported,omitempty"`
}

// Every event carries the whole state, so one of an unknown kind serves if it has this shape, and the fold is the newest.
var definition = ledger.Definition[Event, Event]{
	Prefix: RefPrefix,
	Name:   func(string) string { return "the grant ledger" },
	Format: format,
	Knows: func(name string) bool {
		return slices.Contains([]kind{requested, added, imported, approved, denied, revoked, spent, refunded, dropped}, kind(name))
	},
	Complete: func(event *Event, entry gitstate.Entry) (int, error) {
		if event.ID = entry.ID; event.Number < 1 {
			return event.Format, errors.New("it has no number")
		}
		return event.Format, nil
	},
	Fold: func(_ string, _ gitstate.OID, events []Event) (Event, error) {
		if len(events) == 0 {
			return Event{}, nil
		}
		return slices.MaxFunc(events, func(a, b Event) int { return a.Number - b.Number }), nil
	},
}

// IsDecision reports whether a person decided it.
func (e Event) IsDecision() bool {
	return e.Kind == added || e.Kind == imported || e.Kind == approved || e.Kind == denied || e.Kind == revoked
}

func (e Event) message() commits.Message {
	m := commits.Message{Subject: "grant " + string(e.Kind), Trailers: commits.Trailers{}.With("Pf-Event", "grant-"+string(e.Kind))}
	if len(e.Grants) == 1 {
		m.Subject, m.Body = m.Subject+" "+e.Grants[0].ID, commits.Quote(e.Grants[0].Reason)
		if e.Grants[0].LiftsSandbox {
			m.Subject += ", outside the sandbox"
		}
	}
	for _, g := range e.Grants {
		m.Trailers = m.Trailers.With("Pf-Grant", g.ID).With("Pf-Tool", string(g.Tool)).With("Pf-Scope", g.Scope).With("Pf-Grant-Type", string(g.Type))
	}
	m.Trailers = m.Trailers.With("Pf-Session", e.Session).With("Pf-Agent", e.Agent).With("Pf-Format", strconv.Itoa(e.Format))
	return m
}

// NoteText is the paragraph that shows a decision in the note on its Head.
func (e Event) NoteText() string {
	m := e.message()
	return m.Subject + "\n" + m.Body + m.Trailers.With("Pf-Id", string(e.ID)).String()
}
