// Package ledger reads and writes append-only records of events. A kind of ledger
// supplies a Definition; versions, unknown events and damage are dealt with here.
package ledger

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	"gitpf/gitstate"
)

// Definition is a kind of ledger, whose entries each hold an Event as JSON.
type Definition[Event, State any] struct {
	// Prefix and an id make a ledger's ref.
	Prefix string
	// Name is what a message calls the ledger with an id.
	Name func(id string) string
	// Format is the highest that is read.
	Format int
	// Knows reports whether this release has a kind of event.
	Knows func(kind string) bool
	// Complete gives a decoded event what only its entry knows, checks it, and returns its format.
	Complete func(*Event, gitstate.Entry) (format int, err error)
	// Fold adds events up, parents first. It fails on those that no git pf writes.
	Fold func(id string, tip gitstate.OID, events []Event) (State, error)
}

// Load reads and folds a ledger. It gives gitstate.ErrNotFound if there is none.
func (d Definition[Event, State]) Load(store gitstate.Store, id string) (none State, _ error) {
	tip, err := store.Tip(d.Prefix + id)
	if err != nil {
		return none, err
	}
	return d.LoadAt(store, id, tip.ID)
}

// LoadAt folds the ledger that ends at tip.
func (d Definition[Event, State]) LoadAt(store gitstate.Store, id string, tip gitstate.OID) (none State, _ error) {
	entries, err := History(store, d.Name(id), tip)
	if err != nil {
		return none, err
	}
	refuse := func(cause error) error { return cmp.Or(d.refuseNewer(id, entries...), Damaged(d.Name(id), cause)) }
	events := make([]Event, len(entries))
	for i, entry := range entries {
		if err := d.decode(entry, &events[i]); err != nil {
			return none, refuse(fmt.Errorf("event %s: %w", entry.ID.Short(), err))
		}
	}
	state, err := d.Fold(id, tip, events)
	if err != nil {
		return none, refuse(err)
	}
	return state, nil
}

// Decode reads one entry alone. One that is malformed gives gitstate.ErrDamaged.
func (d Definition[Event, State]) Decode(id string, entry gitstate.Entry) (Event, error) {
	var event, none Event
	if d.decode(entry, &event) != nil {
		return none, cmp.Or(d.refuseNewer(id, entry), gitstate.ErrDamaged)
	}
	return event, nil
}

func (d Definition[Event, State]) decode(entry gitstate.Entry, event *Event) error {
	if err := json.Unmarshal(entry.Payload, event); err != nil {
		return err
	}
	format, err := d.Complete(event, entry)
	if format < 1 || format > d.Format {
		return errors.New("it has no known format version")
	}
	return err
}

// Draft returns the entry that holds an event after tip, which is empty for the first. The caller adds the message.
func (Definition[Event, State]) Draft(tip gitstate.OID, event Event) (gitstate.Entry, error) {
	payload, err := json.MarshalIndent(event, "", "  ")
	entry := gitstate.Entry{Payload: append(payload, '\n')}
	if tip != "" {
		entry.Parents = []gitstate.OID{tip}
	}
	return entry, err
}

// Append stores a drafted entry, and returns the new tip. It gives gitstate.ErrRefMoved if the ledger has grown since the draft.
func (d Definition[Event, State]) Append(store gitstate.Store, id string, entry gitstate.Entry) (gitstate.OID, error) {
	tip, err := store.Write(entry)
	if err != nil {
		return "", err
	}
	// A draft has one parent, or none.
	return tip, store.Move(d.Prefix+id, cmp.Or(entry.Parents...), tip)
}
