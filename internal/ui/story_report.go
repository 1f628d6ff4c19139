package ui

import (
	"fmt"
	"strings"

	"gitpf/commits"
	"gitpf/internal/report"
	"gitpf/internal/story"
)

const reportExcerpt = 200

// StoryReport prints a story's proof, timeline, evidence, files and findings.
func (p *Printer) StoryReport(s report.Story) {
	if s.Change == nil {
		p.Line("  %s", NotBegun(s))
		return
	}
	if tested := s.Change.Proof(); tested != nil {
		p.part("Proof")
		p.Proof(s.Run, tested)
	}
	p.part("Timeline")
	var rows []Row
	for _, spell := range s.Timeline {
		rows = append(rows, Row{Symbol: SpellSymbol(spell), Cells: []string{
			spell.Phase, spell.Entered.Local().Format("2006-01-02 15:04"), SpellLength(spell), spellOutcome(spell),
		}})
	}
	p.Table(rows)

	p.part("Evidence")
	for _, proof := range s.Dossier.Proofs {
		symbol, standing := Standing(s, proof)
		p.Mark(symbol, "%s, round %d: %s%s", proof.Phase, proof.Round, DescribeProof(proof), standing)
	}
	if len(s.Dossier.Proofs) == 0 {
		p.Mark(Pending, "no gate has been passed yet")
	}
	for _, verdict := range s.Dossier.Statements {
		if verdict.Verdict != "" {
			by := verdict.By
			if verdict.SelfReviewed {
				by += " (self-reviewed)"
			} else if verdict.Subagent != "" {
				by += " (" + verdict.Subagent + ")"
			}
			p.Mark(EventSymbol(story.Event{Verdict: verdict.Verdict}), "%s by %s: %s", verdict.Verdict, by, commits.Shorten(verdict.Text, reportExcerpt))
		}
	}
	for _, waiver := range s.Dossier.Waivers {
		p.Mark(Warning, "waiver %s", waiver.Waiver)
	}
	p.change(*s.Change)
}

func (p *Printer) change(change report.Change) {
	p.part("Change")
	p.Line("  %s", ChangeOrigin(change))
	var rows []Row
	for _, file := range change.Files {
		size := fmt.Sprintf("+%d -%d", file.Added, file.Removed)
		if file.Added+file.Removed == 0 {
			size = file.LeftOut
		}
		name := file.Path
		if file.From != "" {
			name = file.From + " → " + name
		}
		rows = append(rows, Row{Cells: []string{string(file.Status), name, size}})
	}
	p.Table(rows)
	if change.MoreFiles > 0 {
		p.Line("  and %s", Counted(change.MoreFiles, "more file"))
	}
	for _, note := range change.Findings {
		p.Mark(NoteSymbol(note), "%s (%s): %s", strings.TrimSpace(note.Severity+" "+note.Place()), note.Origin(), commits.Shorten(note.Message, reportExcerpt))
	}
}

// NotBegun says why a story has no timeline.
func NotBegun(s report.Story) string {
	if s.Import != nil {
		return fmt.Sprintf("It was imported from %s, and has not begun here, so no gate has run.", s.Import.Tool)
	}
	return "It has not begun, so no gate has run."
}

// SpellSymbol marks a spell by how it ended.
func SpellSymbol(spell report.Spell) Symbol {
	if !spell.Ended {
		return InProgress
	}
	return EventSymbol(spell.Events[len(spell.Events)-1].Event)
}

// SpellLength writes how long a spell took.
func SpellLength(spell report.Spell) string {
	if spell.PausedSeconds > 0 {
		return Span(spell.Seconds) + ", and " + Span(spell.PausedSeconds) + " paused"
	}
	return Span(spell.Seconds)
}

func spellOutcome(spell report.Spell) string {
	outcome, failed := "in progress", 0
	for _, entry := range spell.Events {
		if entry.Kind == story.Attempted {
			failed++
		} else if spell.Ended {
			outcome = entry.Headline
		}
	}
	if failed > 0 {
		outcome += " (" + Counted(failed, "failed attempt") + ")"
	}
	return outcome
}

// Standing marks a proof, and says how it holds against the story's branch, where that is known.
func Standing(s report.Story, proof story.Proof) (Symbol, string) {
	if hold, known := s.Holds[proof.Event]; known {
		return describeHold(story.HeldProof{Proof: proof, Hold: hold})
	}
	symbol := proofSymbol(proof)
	if proof.Superseded {
		return symbol, " · since replaced"
	}
	return symbol, ""
}

// NoteSymbol marks a finding.
func NoteSymbol(note report.Note) Symbol {
	switch {
	case note.Blocks():
		return Failed
	case note.Earlier:
		return Pending
	}
	return Warning
}

// ChangeOrigin says which change a report shows.
func ChangeOrigin(change report.Change) string {
	span := change.Base.Short() + ".." + change.Commit.Short()
	switch change.Source {
	case report.OnBranch:
		return "As committed on its branch: " + span + "."
	case report.Fetched:
		return "As last fetched, since its branch is not checked out here: " + span + "."
	case report.Recorded:
		if len(change.Files) == 0 {
			return "No gate recorded a change, so whatever was committed for it is not shown."
		}
		return "As last recorded: " + span + "."
	case report.Landed:
		text := "The story's own commits are not in this clone, so this is the commit with which it landed: " + span + "."
		if change.Differs {
			text += " Its files are not those of the story's change, so it is only a part of that, or holds other work too."
		}
		return text
	}
	return "The commits " + span + " are not in this clone, so there is no diff. Fetch the story's branch or its target, with git fetch --unshallow in a shallow clone."
}
