// Package stats adds stories up to figures. The help of git pf stats defines each one.
package stats

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"gitpf/internal/story"
)

// Figures depend on the ledgers alone, not on when they are asked for. No list in them is nil.
type Figures struct {
	Stories   Stories     `json:"stories"`
	Phases    []PhaseTime `json:"phases"`
	FirstPass FirstPass   `json:"first_pass"`
	Caught    Caught      `json:"caught"`
	Waivers   Tally       `json:"waivers"`
}

// Stories counts by status.
type Stories struct {
	Total     int `json:"total"`
	Planned   int `json:"planned"`
	Open      int `json:"open"`
	Done      int `json:"done"`
	Abandoned int `json:"abandoned"`
	Damaged   int `json:"damaged"`
	// Imported counts those of the above whose status is another tool's word.
	Imported int `json:"imported"`
}

// PhaseTime is the time in a phase per story, over the stories that have left it.
type PhaseTime struct {
	Phase   string `json:"phase"`
	Stories int    `json:"stories"`
	Median  int64  `json:"median_seconds"`
	Longest int64  `json:"longest_seconds"`
	Total   int64  `json:"total_seconds"`
}

// FirstPass sorts the stories that have a verdict by their way to a first approval.
type FirstPass struct {
	Reviewed int `json:"reviewed"`
	// Approved counts those whose first verdict was an approval, and SelfReviewed those among them that their writer gave.
	Approved     int `json:"approved"`
	SelfReviewed int `json:"self_reviewed"`
	AfterOne     int `json:"after_one_rejection"`
	AfterMore    int `json:"after_more_rejections"`
	Unapproved   int `json:"not_approved"`
	// Rate runs from 0 to 1, and is nil where nothing was reviewed.
	Rate *float64 `json:"rate"`
}

// Counter takes one story after another, and keeps none of them. Its zero value is ready.
type Counter struct {
	stories   Stories
	firstPass FirstPass
	phases    map[string]*phaseTimes
	catches   catches
	waivers   counts
}

type phaseTimes struct {
	seconds []int64
	// ahead is the furthest that the phase stands from the end of a workflow.
	ahead int
}

// AddDamaged counts a story that cannot be read.
func (c *Counter) AddDamaged() {
	c.stories.Total++
	c.stories.Damaged++
}

// Add counts a story.
func (c *Counter) Add(state story.State) {
	c.stories.add(state)
	c.addTimes(state)
	events := state.Counted()
	c.firstPass.add(events)
	c.catches.add(events)
	for _, waiver := range state.Waivers {
		c.waivers.add(string(waiver.Kind))
	}
}

func (s *Stories) add(state story.State) {
	s.Total++
	switch state.Status {
	case story.Planned:
		s.Planned++
	case story.Open:
		s.Open++
	case story.Done:
		s.Done++
	case story.Abandoned:
		s.Abandoned++
	}
	if state.Import != nil && !state.HasBegun() {
		s.Imported++
	}
}

func (c *Counter) addTimes(state story.State) {
	spent := map[string]int64{}
	for _, stay := range state.Stays() {
		if stay.Left != nil {
			spent[stay.Phase] += int64(stay.Worked(stay.Left.At) / time.Second)
		}
	}
	if c.phases == nil {
		c.phases = map[string]*phaseTimes{}
	}
	for phase, seconds := range spent {
		times := cmp.Or(c.phases[phase], &phaseTimes{})
		times.seconds = append(times.seconds, seconds)
		times.ahead = max(times.ahead, len(state.Workflow.Phases)-state.Workflow.Index(phase))
		c.phases[phase] = times
	}
}

func (f *FirstPass) add(events []story.Event) {
	verdicts := slices.DeleteFunc(slices.Clone(events), func(e story.Event) bool { return e.Kind != story.Judged })
	if len(verdicts) == 0 {
		return
	}
	f.Reviewed++
	switch slices.IndexFunc(verdicts, func(e story.Event) bool { return e.Verdict == story.Approved }) {
	case -1:
		f.Unapproved++
	case 0:
		if f.Approved++; verdicts[0].SelfReviewed {
			f.SelfReviewed++
		}
	case 1:
		f.AfterOne++
	default:
		f.AfterMore++
	}
}

// Figures sums up the stories so far.
func (c *Counter) Figures() Figures {
	figures := Figures{
		Stories: c.stories, Phases: []PhaseTime{}, FirstPass: c.firstPass, Caught: c.catches.sum(), Waivers: c.waivers.tally(nil),
	}
	if c.firstPass.Reviewed > 0 {
		figures.FirstPass.Rate = new(float64(c.firstPass.Approved) / float64(c.firstPass.Reviewed))
	}
	for phase, times := range c.phases {
		seconds := slices.Sorted(slices.Values(times.seconds))
		n := len(seconds)
		row := PhaseTime{Phase: phase, Stories: n, Median: (seconds[(n-1)/2] + seconds[n/2]) / 2, Longest: seconds[n-1]}
		for _, spent := range seconds {
			row.Total += spent
		}
		figures.Phases = append(figures.Phases, row)
	}
	slices.SortFunc(figures.Phases, func(a, b PhaseTime) int {
		return cmp.Or(c.phases[b.Phase].ahead-c.phases[a.Phase].ahead, strings.Compare(a.Phase, b.Phase))
	})
	return figures
}
