package story

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"gitpf/gitstate"
	"gitpf/internal/refusal"
)

// Load reads and folds a story's ledger. It gives gitstate.ErrNotFound if there is none.
func Load(store gitstate.Store, id string) (State, error) {
	tip, err := store.Tip(Ref(id))
	if err != nil {
		return State{}, err
	}
	return LoadAt(store, id, tip.ID)
}

// LoadAt folds the ledger that ends at tip.
func LoadAt(store gitstate.Store, id string, tip gitstate.OID) (State, error) {
	entries, err := gitstate.History(store, tip)
	if errors.Is(err, gitstate.ErrDamaged) {
		return State{}, damaged(id, err)
	} else if err != nil {
		return State{}, err
	}
	state, err := foldEntries(entries)
	if err != nil {
		return State{}, cmp.Or(RefuseNewer("story "+id, entries, Kinds()...), damaged(id, err))
	}
	state.ID, state.Tip = id, tip
	return state, nil
}

func foldEntries(entries []gitstate.Entry) (_ State, err error) {
	events := make([]Event, len(entries))
	for i, entry := range entries {
		if events[i], err = decode(entry); err != nil {
			return State{}, fmt.Errorf("event %s: %w", entry.ID.Short(), err)
		}
	}
	return Fold(events)
}

func decode(entry gitstate.Entry) (Event, error) {
	var event Event
	if err := json.Unmarshal(entry.Payload, &event); err != nil {
		return Event{}, err
	}
	if event.Format < 1 || event.Format > Format {
		return Event{}, errors.New("it has no known format version")
	}
	// Some times can be read but not written, and would break every listing that holds them.
	if _, err := event.At.MarshalText(); err != nil {
		return Event{}, err
	}
	event.ID, event.By, event.Parents = entry.ID, entry.Author, entry.Parents
	return event, nil
}

// Write stores an event as the child of the story's tip, and returns the state
// after it. The caller moves the story's ref to the new Tip.
func Write(store gitstate.Store, before State, event Event) (State, error) {
	event, entry, err := Draft(before, event)
	if err != nil {
		return State{}, err
	}
	if event.ID, err = store.Write(entry); err != nil {
		return State{}, err
	}
	return before.After(event)
}

// Draft completes an event, and returns the entry that would hold it.
func Draft(before State, event Event) (Event, gitstate.Entry, error) {
	event = before.number(event)
	event.Format, event.Story = Format, before.ID
	payload, err := json.MarshalIndent(event, "", "  ")
	if err != nil {
		return event, gitstate.Entry{}, err
	}
	if before.Tip != "" {
		event.Parents = []gitstate.OID{before.Tip}
	}
	// The message sums up the state after the event, and the event's id depends on the message.
	foreseen, err := before.After(event)
	if err != nil {
		return event, gitstate.Entry{}, err
	}
	return event, gitstate.Entry{Parents: event.Parents, Payload: append(payload, '\n'), Message: ledgerMessage(foreseen, event).String()}, nil
}

// The codes of refusals to read a ledger.
const (
	CodeDamaged     = "DAMAGED_LEDGER"
	CodeNewerFormat = "NEWER_FORMAT"
)

func damaged(id string, cause error) error { return DamagedLedger("story "+id, cause) }

// DamagedLedger is the refusal to read a ledger of any kind.
func DamagedLedger(name string, cause error) error {
	return refusal.CannotCheck(CodeDamaged, "%s cannot be read: %v", name, cause).WithFix("git pf doctor --fix")
}

// RefuseNewer finds an entry that a later release wrote: one of a higher format, or of a kind that is not known.
func RefuseNewer(name string, entries []gitstate.Entry, known ...Kind) error {
	for _, entry := range entries {
		// These are read alone, since a newer event may not fit this release's shape.
		var event struct {
			Format int  `json:"format"`
			Kind   Kind `json:"event"`
		}
		_ = json.Unmarshal(entry.Payload, &event)
		switch {
		case event.Format > Format:
			return refusal.CannotCheck(CodeNewerFormat, "%s is stored in format %d, and this git pf reads up to %d", name, event.Format, Format).
				WithFix("upgrade git pf")
		case event.Format > 0 && event.Kind != "" && event.Kind != Joined && !slices.Contains(known, event.Kind):
			return refusal.CannotCheck(CodeNewerFormat, "%s has a %.40q event, which a newer git pf wrote", name, event.Kind).WithFix("upgrade git pf")
		}
	}
	return nil
}
