package page

import (
	"slices"
	"strings"

	"gitpf/internal/report"
	"gitpf/internal/story"
	"gitpf/internal/ui"
)

// maxEvents is how many of a story's events its timeline shows: the newest.
const maxEvents = 500

// maxExpectations is how many changed expectations the proof shows.
const maxExpectations = 20

type storyView struct {
	report.Story
	Steps  []ui.Row
	Spells []spellView
	// Earlier counts the events that are left out.
	Earlier  int
	Seconds  int64
	Attempts int
	Blocking int
	Claims   []ui.Claim
	Proofs   []proofView
	Verdicts []story.Statement
}

type proofView struct {
	story.Proof
	Symbol   ui.Symbol
	Standing string
}

type spellView struct {
	report.Spell
	// From and To place it within the story's whole time.
	From, To string
}

// Story writes the page of one story.
func Story(s report.Story) ([]byte, error) {
	view := storyView{Story: s, Steps: steps(s)}
	events := 0
	for _, spell := range s.Timeline {
		view.Seconds, events = view.Seconds+spell.Seconds, events+len(spell.Events)
		for _, entry := range spell.Events {
			if entry.Kind == story.Attempted {
				view.Attempts++
			}
		}
	}
	view.Earlier = max(0, events-maxEvents)
	skip, before := view.Earlier, int64(0)
	for _, spell := range s.Timeline {
		skipped := min(skip, len(spell.Events))
		if spell.Events, skip = spell.Events[skipped:], skip-skipped; len(spell.Events) > 0 || !spell.Ended {
			view.Spells = append(view.Spells, spellView{spell, share(before, view.Seconds), share(before+spell.Seconds, view.Seconds)})
		}
		before += spell.Seconds
	}
	for _, proof := range s.Dossier.Proofs {
		symbol, standing := ui.Standing(s, proof)
		view.Proofs = append(view.Proofs, proofView{proof, symbol, strings.TrimPrefix(standing, " · ")})
	}
	for _, statement := range s.Dossier.Statements {
		if statement.Verdict != "" {
			view.Verdicts = append(view.Verdicts, statement)
		}
	}
	if s.Change != nil {
		if tested := s.Change.Proof(); tested != nil {
			view.Claims = ui.Claims(s.Run, tested, maxExpectations)
		}
		view.Blocking = len(slices.DeleteFunc(slices.Clone(s.Change.Findings), func(note report.Note) bool { return !note.Blocks() }))
	}
	return render("story.html", view)
}

// steps gives no tick to a phase whose gate was not run.
func steps(s report.Story) []ui.Row {
	rows := ui.PhaseChecklist(s.Summary)
	for _, proof := range s.Dossier.Proofs {
		at := slices.Index(s.Phases, proof.Phase)
		if at < 0 || rows[at].Symbol != ui.Done || proof.Superseded {
			continue
		}
		if proof.Bypassed {
			rows[at] = ui.Row{Symbol: ui.Warning, Cells: []string{proof.Phase, "bypassed"}}
		} else if proof.Asserted {
			rows[at] = ui.Row{Symbol: ui.Warning, Cells: []string{proof.Phase, "asserted"}}
		}
	}
	return rows
}

// byWeight puts the findings that block first, and those of replaced reviews last.
func byWeight(notes []report.Note) []report.Note {
	rank := func(note report.Note) int {
		return slices.Index([]ui.Symbol{ui.Failed, ui.Warning, ui.Pending}, ui.NoteSymbol(note))
	}
	return slices.SortedStableFunc(slices.Values(notes), func(a, b report.Note) int { return rank(a) - rank(b) })
}

// unchecked lists what verify could not judge.
func unchecked(verified *story.Report) []string {
	var items []string
	for _, truth := range verified.HumanVerification {
		items = append(items, "For a person: "+truth)
	}
	for _, gap := range verified.NotChecked {
		items = append(items, "Not checked: "+gap.String())
	}
	return items
}
