package story

import (
	"slices"

	"gitpf/gitstate"
)

// HasWaiver reports whether one of the waivers is of a kind.
func HasWaiver(waivers []Waiver, kind WaiverKind) bool {
	return slices.ContainsFunc(waivers, func(w Waiver) bool { return w.Kind == kind })
}

// Passes reports whether the event says that a gate was passed.
func (e Event) Passes() bool { return e.Kind == Moved || e.Verdict == Approved || e.Kind == Finished }

// Replay shows each event that passes a gate, with the story as its writer saw it.
func (s State) Replay(store gitstate.Store, visit func(seen State, event Event)) (err error) {
	seen := State{ID: s.ID}
	for _, event := range s.Events {
		inStep := len(event.Parents) == 0 || event.Parents[0] == seen.Tip
		if event.void || !inStep && !event.Passes() {
			continue
		}
		// The writer had not seen another clone's events that the fold puts first.
		if !inStep {
			if seen, err = LoadAt(store, s.ID, event.Parents[0]); err != nil {
				return err
			}
		}
		if event.overruled, event.disputed = false, nil; event.Passes() {
			visit(seen, event)
		}
		if err := seen.apply(event); err != nil {
			return err
		}
	}
	return nil
}
