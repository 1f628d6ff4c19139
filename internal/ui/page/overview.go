package page

import (
	"fmt"
	"slices"
	"strings"

	"gitpf/internal/report"
	"gitpf/internal/stats"
	"gitpf/internal/story"
	"gitpf/internal/ui"
)

// A column shows openCards, and folds the others away, up to maxCards.
const (
	openCards = 6
	maxCards  = 200
	maxBars   = 20
)

type overviewView struct {
	report.Overview
	Columns                                           []column
	Phases, Rounds, Stops, Rules, Priorities, Waivers chart
	Progress                                          chart
	// Ring is the approved part of a ring whose length is 100.
	Ring string
}

type column struct {
	story.Stage
	// Closed stories have a row below the columns, since they come to outnumber the others.
	Closed        bool
	Count         int
	Shown, Folded []*story.Summary
	LeftOut       int
}

type chart struct {
	Bars    []bar
	LeftOut int
	// More is the command that shows what is left out, if that is not git pf stats.
	More string
}

type bar struct{ Label, Value, Detail, Width string }

// Overview writes the page of all stories.
func Overview(o report.Overview) ([]byte, error) {
	f := o.Figures
	view := overviewView{
		Overview: o, Columns: columns(o.Stories), Phases: phaseChart(f.Phases), Rounds: countChart(ui.Rounds(f.FirstPass)),
		Stops: countChart(f.Caught.Stops.Kinds), Rules: countChart(f.Caught.Rules.Kinds),
		Priorities: countChart(f.Caught.Priorities.Kinds), Waivers: countChart(f.Waivers.Kinds),
		Progress: epicChart(o.Epics), Ring: strings.TrimSuffix(share(f.FirstPass.Approved, f.FirstPass.Reviewed), "%"),
	}
	return render("overview.html", view)
}

// columns go the way that a story does. Closed stories have the highest id on top.
func columns(stories []story.Summary) []column {
	each := make([]*story.Summary, len(stories))
	for i := range stories {
		each[i] = &stories[i]
	}
	var all []column
	for _, stage := range story.Stages(each, []story.Status{story.Damaged, story.Planned, story.Open, story.Done, story.Abandoned}, false) {
		c, cards := column{Stage: stage}, stage.Stories
		if c.Closed = c.Status == story.Done || c.Status == story.Abandoned; c.Closed {
			slices.Reverse(cards)
		}
		c.Count, c.LeftOut = len(cards), max(0, len(cards)-maxCards)
		c.Shown, c.Folded = cards[:min(len(cards), openCards)], cards[min(len(cards), openCards):len(cards)-c.LeftOut]
		all = append(all, c)
	}
	return all
}

// epicChart puts the unfinished epics first, so that those left out are finished ones.
func epicChart(epics []report.Epic) chart {
	unfinished := func(epic report.Epic) int { return min(1, epic.Stories-epic.Done) }
	epics = slices.SortedStableFunc(slices.Values(epics), func(a, b report.Epic) int { return unfinished(b) - unfinished(a) })
	c := chart{LeftOut: max(0, len(epics)-maxBars), More: "git pf board"}
	for _, epic := range epics[:len(epics)-c.LeftOut] {
		c.Bars = append(c.Bars, bar{Label: epic.ID + " " + epic.Title, Value: fmt.Sprint(epic.Done, " of ", epic.Stories), Width: share(epic.Done, epic.Stories)})
	}
	return c
}

func phaseChart(phases []stats.PhaseTime) chart {
	c, longest := chart{LeftOut: max(0, len(phases)-maxBars)}, int64(0)
	phases = phases[:len(phases)-c.LeftOut]
	for _, phase := range phases {
		longest = max(longest, phase.Median)
	}
	for _, phase := range phases {
		detail := fmt.Sprintf("%s · longest %s · total %s", ui.Counted(phase.Stories, "story"), ui.Span(phase.Longest), ui.Span(phase.Total))
		c.Bars = append(c.Bars, bar{phase.Phase, ui.Span(phase.Median), detail, share(phase.Median, longest)})
	}
	return c
}

// countChart draws each count as its share of all.
func countChart(counts []stats.Count) chart {
	c, total := chart{LeftOut: max(0, len(counts)-maxBars)}, 0
	for _, count := range counts {
		total += count.Count
	}
	for _, count := range counts[:len(counts)-c.LeftOut] {
		c.Bars = append(c.Bars, bar{Label: count.Label, Value: fmt.Sprint(count.Count), Width: share(count.Count, total)})
	}
	return c
}
