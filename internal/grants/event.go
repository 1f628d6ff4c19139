package grants

import (
	"encoding/json"
	"slices"
	"strconv"
	"time"

	"gitpf/commits"
	"gitpf/gitstate"
	"gitpf/internal/refusal"
)

const (
	format      = 1
	codeDamaged = "DAMAGED_LEDGER"
)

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

func (k kind) known() bool {
	return slices.Contains([]kind{requested, added, imported, approved, denied, revoked, spent, refunded, dropped}, k)
}

// Origin says who causes an event, when, and on which commit.
type Origin struct {
	At      time.Time    `json:"at"`
	Session string       `json:"session,omitempty"`
	Agent   string       `json:"agent,omitempty"`
	Head    gitstate.OID `json:"head,omitempty"`
}

// Event is one entry of the ledger.
type Event struct {
	ID     gitstate.OID `json:"-"`
	Format int          `json:"format"`
	Kind   kind         `json:"event"`
	Number int          `json:"number"`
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

func decode(entry gitstate.Entry) (Event, error) {
	var event Event
	// A field of another type does not keep the format from being read.
	err := json.Unmarshal(entry.Payload, &event)
	switch {
	case event.Format > format:
		return Event{}, refusal.CannotCheck("NEWER_FORMAT", "the grant ledger has format %d, and this git pf reads %d", event.Format, format).WithFix("upgrade git pf")
	case (err != nil || event.Number < 1) && event.Format == format && event.Kind != "" && !event.Kind.known():
		return Event{}, refusal.CannotCheck("NEWER_FORMAT", "the grant ledger has a %.40q event, which a newer git pf wrote", event.Kind).WithFix("upgrade git pf")
	case err != nil || event.Format < 1 || event.Number < 1:
		return Event{}, gitstate.ErrDamaged
	}
	event.ID = entry.ID
	return event, nil
}

// IsDecision reports whether a person decided it.
func (e Event) IsDecision() bool {
	return e.Kind == added || e.Kind == imported || e.Kind == approved || e.Kind == denied || e.Kind == revoked
}

func (e Event) message() commits.Message {
	m := commits.Message{Subject: "grant " + string(e.Kind), Trailers: commits.Trailers{}.With("Pf-Event", "grant-"+string(e.Kind))}
	if len(e.Grants) == 1 {
		m.Subject, m.Body = m.Subject+" "+e.Grants[0].ID, commits.Quote(e.Grants[0].Reason)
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
