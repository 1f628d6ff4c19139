package story

import (
	"slices"
	"time"
)

// Stay is one spell of a story in a phase.
type Stay struct {
	Phase   string
	Entered time.Time
	// Events end with Left. The one that began it is among them only if it took up an abandoned story.
	Events []Event
	// Left is the event that ended it, and nil while it lasts.
	Left *Event

	// seen is the time of its last event, up to which paused is counted.
	seen    time.Time
	paused  time.Duration
	resting bool
}

// Counted lists the events that count: not a rival start's, no overruled approval, and after the finish
// only the verdicts on an emergency.
func (s State) Counted() []Event {
	var events []Event
	finished := false
	for _, event := range s.Events {
		if !event.void && !event.overruled && (!finished || s.takesLate(event)) {
			events, finished = append(events, event), finished || event.Kind == Finished
		}
	}
	return events
}

// Stays lists the story's spells in its phases, oldest first. An event dated before
// an earlier one is taken to have happened with it, so that no time counts twice.
func (s State) Stays() []Stay {
	var stays []Stay
	var clock time.Time
	for _, event := range s.Counted() {
		if event.At.After(clock) && (len(stays) > 0 || event.To != "") {
			clock = event.At
		}
		next := Stay{Phase: event.To, Entered: clock, seen: clock}
		if last := len(stays) - 1; last >= 0 && stays[last].Left == nil {
			stays[last].add(event, clock)
		} else if last >= 0 {
			next.Events = []Event{event}
		}
		if event.To != "" {
			stays = append(stays, next)
		}
	}
	return stays
}

func (s *Stay) add(event Event, at time.Time) {
	if s.resting {
		s.paused += at.Sub(s.seen)
	}
	s.Events, s.seen, s.resting = append(s.Events, event), at, event.leavesPaused(s.resting)
	if event.To != "" || event.Kind == Finished || event.Kind == WasDropped {
		s.Left = &event
	}
}

// leavesPaused reports whether the story is paused after the event. Any work ends a pause, and planning does not.
func (e Event) leavesPaused(before bool) bool {
	return e.Kind == Paused || before && (e.Kind.plans() && e.Kind != Renamed || e.Host != nil || e.Pull != nil)
}

func (s Stay) end(now time.Time) time.Time {
	if s.Left != nil || now.Before(s.seen) {
		return s.seen
	}
	return now
}

// Duration is how long the stay took, or has taken by now.
func (s Stay) Duration(now time.Time) time.Duration {
	return s.end(now).Sub(s.Entered).Round(time.Second)
}

// Worked is Duration without the pauses.
func (s Stay) Worked(now time.Time) time.Duration {
	if s.resting {
		now = s.seen
	}
	return max(0, s.end(now).Sub(s.Entered)-s.paused).Round(time.Second)
}

// Interleave merges several stories' events by time. Within a story the ledger's
// order holds, whatever its writers' clocks said.
func Interleave(ledgers [][]Event) []Event {
	type timed struct {
		at    time.Time
		event *Event
	}
	var all []timed
	for _, events := range ledgers {
		var latest time.Time
		for i := range events {
			if events[i].At.After(latest) {
				latest = events[i].At
			}
			all = append(all, timed{latest, &events[i]})
		}
	}
	slices.SortStableFunc(all, func(a, b timed) int { return a.at.Compare(b.at) })
	merged := make([]Event, len(all))
	for i, entry := range all {
		merged[i] = *entry.event
	}
	return merged
}
