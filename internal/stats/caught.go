package stats

import (
	"cmp"
	"slices"
	"strings"

	"gitpf/internal/story"
	"gitpf/verify"
)

// Caught is what the gates and the reviewers stopped.
type Caught struct {
	// Stops counts failed attempts by their error code, and REJECTED (a rejection), STALE_APPROVAL (an edit after an approval) and GATE_FAILED (`gate
	// fail`).
	Stops Tally `json:"stops"`
	// Rules counts verify's blocking findings, each once per story.
	Rules Tally `json:"rules"`
	// Priorities counts the reviewers' findings, each once per story.
	Priorities Tally `json:"review_findings"`
}

// Tally counts by kind, the commonest first.
type Tally struct {
	Total int     `json:"total"`
	Kinds []Count `json:"kinds"`
}

// Count is how often one kind of thing happened.
type Count struct {
	Kind  string `json:"kind"`
	Label string `json:"label"`
	Count int    `json:"count"`
}

// The stops that have no error code.
const (
	rejected   = "REJECTED"
	wentStale  = "STALE_APPROVAL"
	gateFailed = "GATE_FAILED"
)

type counts map[string]int

func (c *counts) add(kind string) {
	if *c == nil {
		*c = counts{}
	}
	(*c)[kind]++
}

// tally takes a kind as its own label if label is nil.
func (c counts) tally(label func(kind string) string) Tally {
	tally := Tally{Kinds: []Count{}}
	for kind, n := range c {
		count := Count{Kind: kind, Label: kind, Count: n}
		if label != nil {
			count.Label = label(kind)
		}
		tally.Total, tally.Kinds = tally.Total+n, append(tally.Kinds, count)
	}
	slices.SortFunc(tally.Kinds, func(a, b Count) int { return cmp.Or(b.Count-a.Count, strings.Compare(a.Kind, b.Kind)) })
	return tally
}

type catches struct{ stops, rules, priorities counts }

func (c *catches) add(events []story.Event) {
	blocked, noted := map[story.WaivedFinding]bool{}, map[story.Finding]bool{}
	for _, event := range events {
		switch {
		case event.Kind == story.Attempted:
			c.stops.add(cmp.Or(event.Evidence.Refusal, gateFailed))
		case event.Kind == story.WentStale:
			c.stops.add(wentStale)
		case event.Verdict == story.Rejected:
			c.stops.add(rejected)
		}
		for _, finding := range event.Findings {
			// A finding that is said again may have moved.
			if finding.Line = 0; !noted[finding] {
				noted[finding] = true
				c.priorities.add(finding.Priority)
			}
		}
		for _, finding := range blocking(event) {
			if key := story.Waive(finding); !blocked[key] {
				blocked[key] = true
				c.rules.add(finding.Rule)
			}
		}
	}
}

func blocking(event story.Event) []verify.Finding {
	if event.Evidence == nil || event.Evidence.Report == nil {
		return nil
	}
	return event.Evidence.Report.Gaps
}

func (c catches) sum() Caught {
	caught := Caught{Stops: c.stops.tally(describeStop), Rules: c.rules.tally(nil), Priorities: c.priorities.tally(nil)}
	slices.SortFunc(caught.Priorities.Kinds, func(a, b Count) int { return strings.Compare(a.Kind, b.Kind) })
	return caught
}

func describeStop(code string) string {
	switch code {
	case rejected:
		return "rejected in review"
	case wentStale:
		return "edited after approval"
	case gateFailed:
		return "judged not to hold"
	case "NOT_RED":
		return "no failing test in red"
	case "NO_RED_TEST":
		return "no test written"
	case "TEST_LOCKED":
		return "locked test changed"
	case "VERIFY_BLOCKED":
		return "blocked by verify"
	case "NO_CITATION":
		return "approval cites no line"
	case "BLOCKING_FINDING":
		return "approval lists a P0 or P1"
	}
	// The other codes, such as TESTS_FAILING, read well as words.
	return strings.ToLower(strings.ReplaceAll(code, "_", " "))
}
