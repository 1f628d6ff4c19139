package story

import (
	"cmp"
	"slices"

	"gitpf/gitstate"
	"gitpf/internal/ledger"
)

var stories = ledger.Definition[Event, State]{
	Prefix: RefPrefix,
	Name:   func(id string) string { return "story " + id },
	Format: Format,
	Knows:  func(kind string) bool { return Kind(kind) == Joined || slices.Contains(Kinds(), Kind(kind)) },
	Complete: func(event *Event, entry gitstate.Entry) (int, error) {
		event.identify(entry)
		event.By, event.Parents = entry.Author, entry.Parents
		if event.Host != nil && event.Kind == Judged {
			event.By = event.Host.Login
		}
		// Some times can be read but not written, and would break every listing that holds them.
		_, err := event.At.MarshalText()
		return event.Format, err
	},
	Fold: func(id string, tip gitstate.OID, events []Event) (State, error) {
		state, err := Fold(events)
		state.ID, state.Tip = id, tip
		return state, cmp.Or(requireEachOnce(events), err)
	},
}

// Load reads and folds a story's ledger. It gives gitstate.ErrNotFound if there is none.
func Load(store gitstate.Store, id string) (State, error) { return stories.Load(store, id) }

// LoadAt folds the ledger that ends at tip.
func LoadAt(store gitstate.Store, id string, tip gitstate.OID) (State, error) {
	return stories.LoadAt(store, id, tip)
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
	event = before.keepMasks(before.number(event))
	event.Format, event.Story = Format, before.ID
	entry, err := stories.Draft(before.Tip, event)
	if err != nil {
		return event, gitstate.Entry{}, err
	}
	event.Parents = entry.Parents
	// The message sums up the state after the event, and the event's id depends on the message.
	foreseen, err := before.After(event)
	if err != nil {
		return event, gitstate.Entry{}, err
	}
	entry.Message = ledgerMessage(foreseen, event).String()
	return event, entry, nil
}
