// Package report gathers what git pf report shows: a story with its change and the
// findings in place, or all stories with their figures.
package report

import (
	"time"

	"gitpf/gitstate"
	"gitpf/internal/stats"
	"gitpf/internal/story"
)

// PageMark stands near the start of every page, and tells it from a user's own file.
const PageMark = `<meta name="generator" content="git pf report">`

// Overview is the board with its figures, where no story is named.
type Overview struct {
	At      time.Time       `json:"at"`
	Stories []story.Summary `json:"stories"`
	Figures stats.Figures   `json:"stats"`
	// Epics are those that have stories which count.
	Epics []Epic `json:"-"`
}

// Epic is how far an epic has come. Abandoned stories are left out.
type Epic struct {
	ID, Title     string
	Done, Stories int
}

// Story is one story's record and change. No list in it is nil.
type Story struct {
	story.Summary
	At time.Time `json:"at"`
	// Stale means that the files changed after the approval.
	Stale       bool          `json:"stale"`
	Description string        `json:"description,omitempty"`
	Acceptance  []string      `json:"acceptance"`
	Import      *story.Import `json:"import,omitempty"`
	Timeline    []Spell       `json:"timeline"`
	Dossier     story.Dossier `json:"record"`
	// Holds says how the proofs in force stand against an open story's branch, by their events.
	Holds map[gitstate.OID]story.Hold `json:"-"`
	// Run is the run of the tests on which the change's proof rests. It may be nil.
	Run *story.Tests `json:"-"`
	// Change is nil for a story that has not begun.
	Change *Change `json:"change"`
}

// Spell is a stay in a phase.
type Spell struct {
	Phase   string    `json:"phase"`
	Entered time.Time `json:"entered"`
	// Seconds leaves PausedSeconds out.
	Seconds       int64   `json:"seconds"`
	PausedSeconds int64   `json:"paused_seconds"`
	Ended         bool    `json:"ended"`
	Rejected      bool    `json:"rejected"`
	Events        []Entry `json:"events"`
}

// Entry is an event within a spell. In one that has ended, the last is what ended it.
type Entry struct {
	Kind     story.Kind `json:"event"`
	At       time.Time  `json:"at"`
	Headline string     `json:"headline"`
	Text     string     `json:"text,omitempty"`
	// Event is the whole of it, which git pf log prints.
	Event story.Event `json:"-"`
}

// OfStory gathers all but the change. The summary may know more than the ledger does.
func OfStory(state story.State, summary story.Summary, now time.Time) Story {
	s := Story{
		Summary: summary, At: now, Description: state.Card.Description, Acceptance: append([]string{}, state.Card.Acceptance...),
		Import: state.Import, Timeline: []Spell{}, Dossier: state.Dossier(),
	}
	for _, stay := range state.Stays() {
		worked := stay.Worked(now)
		spell := Spell{
			Phase: stay.Phase, Entered: stay.Entered, Seconds: int64(worked / time.Second), PausedSeconds: int64((stay.Duration(now) - worked) / time.Second),
			Ended: stay.Left != nil, Rejected: stay.Left != nil && stay.Left.Verdict == story.Rejected, Events: []Entry{},
		}
		for _, event := range stay.Events {
			spell.Events = append(spell.Events, Entry{Kind: event.Kind, At: event.At, Headline: event.Headline(), Text: event.Text, Event: event})
		}
		s.Timeline = append(s.Timeline, spell)
	}
	return s
}
