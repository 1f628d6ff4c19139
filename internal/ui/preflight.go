package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gitpf/commits"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// rowsAround is what the story's summary above a preflight, and the advice below it, take.
const rowsAround = 7

// What was asked and what a reviewer objected to keep this many items on the tightest screen.
const fewestDemands = 3

// preflight draws one on a screen.
type preflight struct {
	*screen
	story.Preflight
}

// Preflight prints all that follows the story's summary. Unless full, it cuts lists and texts to fit one screen, but never a waiver.
func (p *Printer) Preflight(flight story.Preflight, full bool) {
	p.screen(p.fitted(rowsAround, full, func(draft *screen) {
		s := preflight{draft, flight}
		s.standing()
		s.proof()
		s.request()
		s.tasks()
		s.lastVerdict()
		s.statements()
		s.evidence()
		s.change()
		s.findings()
		s.waivers()
		if s.cut {
			s.gap()
			s.uncut("", "… for what is left out: git pf review --full --story %s", refusal.ShellWord(s.State.ID))
		}
	}))
}

// flowed puts users' text on one line.
func flowed(text string) string { return commits.Shorten(text, len(text)+1) }

func (s preflight) standing() {
	_, ahead := s.State.ReviewAhead()
	switch state := s.State; {
	case s.Stale:
		s.uncut(Warning, "the approval is stale: the files changed after it")
	case state.OwesReview():
		s.uncut(Warning, "owes a review: %s landed it in an emergency: %s", state.Emergency.By, flowed(state.Emergency.Text))
	case state.Status == story.Planned:
		s.uncut(Pending, "not yet in review: the story has not begun")
	case state.Status != story.Open:
		s.uncut(Pending, "not in review: the story is %s, and this is its record", state.Status)
	case !ahead:
		s.uncut(Pending, "not in review: the story is in %s, with no verdict to come", state.Phase)
	case !s.InReview:
		s.uncut(Pending, "not yet in review: the story is in %s", state.Phase)
	}
	if s.Lacks != "" {
		s.uncut(Warning, "this may be an old copy of the branch: it lacks %s, which passed the last gate. Fix: git pull", s.Lacks.Short())
	}
	for _, gap := range s.Unchecked {
		s.uncut(Warning, "not checked: %s", gap)
	}
	s.names(Warning, "uncommitted, and not looked at", s.Uncommitted)
}

func (s preflight) request() {
	facts := slices.DeleteFunc(requestFacts(s.State), func(f fact) bool { return f.filing && !s.whole })
	if len(facts) > 0 && len(s.lines) > 0 && s.Report != nil && s.Report.Proof != nil {
		s.gap()
	}
	width := 0
	for _, fact := range facts {
		width = max(width, len(fact.name))
	}
	for _, fact := range facts {
		s.text("", "  %-*s  %s", width, fact.name, flowed(fact.text))
	}
	for _, edit := range s.Reworded {
		s.uncut(Warning, "the %s was edited after the start, and was: %s", edit.Field, cmp.Or(flowed(edit.Was), "empty"))
	}
	lists := requestLists(s.State)
	// An approval answers the criteria, which come first, by number.
	lists[0].texts = s.State.Card.NumberedCriteria()
	for _, demands := range lists {
		if len(demands.texts) > 0 {
			s.heading("%s", demands.heading)
			list(s.screen, demands.texts, max(s.items, fewestDemands), "of these", func(text string) { s.item(demands.symbol, flowed(text)) })
		}
	}
}

func (s preflight) item(symbol Symbol, text string) {
	if symbol == "" {
		text = "  " + text
	}
	s.text(symbol, "%s", text)
}

// tasks has the open and the dropped ones first, and those that are done only where there is room to spare.
func (s preflight) tasks() {
	var undone, done []Row
	for _, row := range TaskRows(s.State.Tasks) {
		if row.Symbol == Done {
			done = append(done, row)
		} else {
			undone = append(undone, row)
		}
	}
	if len(s.State.Tasks) == 0 {
		return
	}
	s.heading("Tasks: %d of %d done", len(done), len(s.State.Tasks))
	if !s.spaced && len(done) > 0 {
		done, s.cut = nil, true
	}
	list(s.screen, slices.Concat(undone, done), s.items, "tasks", func(row Row) { s.item(row.Symbol, strings.TrimSpace(strings.Join(row.Cells, "  "))) })
}

func (s preflight) lastVerdict() {
	if s.Since == nil {
		return
	}
	s.heading("Last verdict, on %s", s.Since.Verdict.Content.Commit.Short())
	s.statement(s.Since.Verdict)
	if len(s.Since.Fields) > 0 {
		s.uncut(Warning, "the request was edited after it: %s", strings.Trim(fmt.Sprint(s.Since.Fields), "[]"))
	}
}

// statements keeps the newest, and each reopening: one that goes back to red unlocks the tests.
func (s preflight) statements() {
	said, title := s.Statements, "Assessments"
	if s.Since != nil && !s.whole {
		said = said[slices.IndexFunc(said, func(one story.Statement) bool { return one.Event == s.Since.Verdict.Event })+1:]
		title, s.cut = "Assessments since that verdict", true
	}
	if len(said) == 0 {
		return
	}
	s.heading("%s", title)
	older := len(said) - s.fit(len(said), s.items)
	reopenings := slices.DeleteFunc(slices.Clone(said[:older]), func(one story.Statement) bool { return one.Kind != story.Reopened })
	s.more(older-len(reopenings), "that are older")
	for _, statement := range slices.Concat(reopenings, said[older:]) {
		s.statement(statement)
	}
}

// statement quotes each line, so that none can pass for one of ours.
func (s preflight) statement(statement story.Statement) {
	who := statement.Agent + ", " + statement.Headline
	if statement.SelfReviewed {
		who += " (self-reviewed)"
	} else if statement.Subagent != "" {
		who += " (" + statement.Subagent + ")"
	}
	if text := strings.TrimSpace(statement.Text); s.whole && strings.Contains(text, "\n") {
		s.uncut("", "  %s:", who)
		for line := range strings.SplitSeq(Clean(text), "\n") {
			s.uncut("", "    > %s", line)
		}
	} else {
		s.text("", "  %s: %s", who, flowed(text))
	}
	findings := slices.SortedStableFunc(slices.Values(statement.Findings), func(a, b story.Finding) int { return strings.Compare(a.Priority, b.Priority) })
	list(s.screen, findings, max(s.items, fewestDemands), "findings", func(finding story.Finding) { s.text("", "    %s", flowed(finding.String())) })
}

func (s preflight) waivers() {
	if len(s.Waivers) == 0 {
		s.heading("Waivers: none")
		return
	}
	s.heading("Waivers: %d", len(s.Waivers))
	for _, waiver := range s.Waivers {
		when := waiver.Agent + " in " + waiver.Phase
		if s.Round > 1 {
			when += fmt.Sprintf(", round %d", waiver.Round)
		}
		s.uncut(Warning, "%s: %s", when, flowed(waiver.String()))
	}
}
