package ui

import (
	"fmt"
	"slices"
	"strings"

	"gitpf/internal/story"
	"gitpf/internal/text"
	"gitpf/verify"
)

// change names the whole change in a later round too, since this reviewer may not have given the last verdict.
func (s preflight) change() {
	if s.Content == nil {
		return
	}
	later := s.Since != nil && s.Since.Known
	if later {
		s.edits()
	}
	if len(s.Files) == 0 {
		s.heading("The change: nothing is committed yet")
		return
	}
	s.heading("The whole change, %s: git diff %s %s", Counted(len(s.Files), "file"), s.Content.BaseTree.Short(), s.Content.Tree.Short())
	if s.Since != nil && !later {
		s.uncut(Warning, "the files that the last verdict saw are not in this clone, so read all of it")
	}
	switch {
	case later && !s.whole:
	case s.items < fewestDemands && s.fit(len(s.Files), s.items) < len(s.Files):
		// On a tight screen, one row of names says more than a row for each.
		var paths []string
		for _, file := range s.Files {
			paths = append(paths, file.Path)
		}
		s.names("", "  files", paths)
	default:
		list(s.screen, s.Files, s.items, "files", func(file story.ChangedFile) { s.path("", "  "+describeFile(file)) })
	}
}

// path has a row to spare, since its end says the most.
func (s preflight) path(symbol Symbol, text string) { s.add(symbol, s.textRows+1, text) }

func describeFile(file story.ChangedFile) string {
	if file.From != "" {
		return fmt.Sprintf("%-8s %s → %s", file.Status, file.From, file.Path)
	}
	return fmt.Sprintf("%-8s %s", file.Status, file.Path)
}

func (s preflight) edits() {
	edits := s.Since.Edits
	if len(edits) == 0 {
		s.heading("Changed since that verdict: nothing")
		return
	}
	s.heading("Changed since that verdict, %s: git diff %s %s", Counted(len(edits), "file"), s.Since.From.Short(), s.Content.Tree.Short())
	shown, room := s.fit(len(edits), s.items), s.codeLines
	for i, edit := range edits[:shown] {
		lines := len(edit.Words)
		if share := room / (shown - i); lines > share && !s.whole {
			lines, s.cut = share, true
		}
		// A hunk's heading alone says nothing.
		if lines > 0 && lines < len(edit.Words) && strings.HasPrefix(edit.Words[lines-1], "@@") {
			lines--
		}
		s.editedFile(edit, len(edit.Words)-lines)
		for _, line := range edit.Words[:lines] {
			s.text("", "    │ %s", s.fromFirstEdit(line))
		}
		room -= lines
	}
	s.more(len(edits)-shown, "files")
}

func (s preflight) editedFile(edit story.Edit, linesLeft int) {
	text := describeFile(edit.ChangedFile)
	if edit.Mode != "" {
		text += ", now with mode " + edit.Mode
	}
	if edit.Binary {
		text += ", which git takes for binary"
	}
	if linesLeft > 0 {
		text += fmt.Sprintf(" (%s not shown)", Counted(linesLeft, "line"))
	}
	if edit.Conflict {
		s.path(Warning, text+", where it conflicted with "+s.State.Target)
	} else {
		s.path("", "  "+text)
	}
}

// fromFirstEdit drops the start of a long line, whose edit would else be what is cut.
func (s preflight) fromFirstEdit(line string) string {
	before := line
	for _, mark := range []string{"[-", "{+"} {
		before, _, _ = strings.Cut(before, mark)
	}
	lead, kept := []rune(before), s.columns/4
	if s.whole || before == line || len(lead) <= 2*kept || len(line) < s.columns-2*len(hanging) {
		return line
	}
	s.cut = true
	return "…" + string(lead[len(lead)-kept:]) + line[len(before):]
}

func (s preflight) findings() {
	report := s.Report
	if report == nil {
		return
	}
	tally := report.Tally()
	if len(report.Waived) > 0 {
		tally += fmt.Sprintf(", %d waived", len(report.Waived))
	}
	s.heading("Verify, on %s: %s", report.VerifiedCommit.Short(), tally)
	// Unrequested files have their own list, and must not crowd the others out of this one.
	isUnrequested := func(f verify.Finding) bool { return f.Rule == "unrequested" }
	warnings := slices.DeleteFunc(slices.Clone(report.Findings), func(f verify.Finding) bool { return f.Severity == verify.Block })
	list(s.screen, slices.DeleteFunc(slices.Concat(report.Gaps, warnings), isUnrequested), s.items, "findings", s.finding)
	list(s.screen, report.HumanVerification, s.items, "for a person", func(truth string) { s.text(Pending, "for a person: %s", flowed(truth)) })
	list(s.screen, byReason(report.NotChecked), s.items, "that verify could not check", s.notChecked)
	switch {
	case len(report.Unrequested) > 0:
		s.heading("Unrequested files: %d", len(report.Unrequested))
		symbol := Warning
		if slices.ContainsFunc(report.Gaps, isUnrequested) {
			symbol = Failed
		}
		s.names(symbol, "outside the scope", report.Unrequested)
	case len(s.State.Scope) == 0:
		s.heading("Unrequested files: not checked, since the story has no scope")
	default:
		s.heading("Unrequested files: none")
	}
}

// finding has its source line and its remedy where there is room to spare.
func (s preflight) finding(finding verify.Finding) {
	symbol, details := Warning, []string{}
	if finding.Source != "" {
		details = append(details, "│ "+finding.Source)
	}
	if finding.Severity == verify.Block {
		symbol, details = Failed, append(details, "fix: "+finding.Fix)
	}
	s.text(symbol, "%s", finding)
	if !s.spaced {
		s.cut = s.cut || len(details) > 0
		return
	}
	for _, detail := range details {
		s.text("", "    %s", detail)
	}
}

// sameGap is the files that verify left out for one reason.
type sameGap struct {
	reason string
	paths  []string
}

func byReason(gaps []verify.Gap) (groups []sameGap) {
	places := map[string]int{}
	for _, gap := range gaps {
		at, known := places[gap.Reason]
		if !known {
			at, places[gap.Reason], groups = len(groups), len(groups), append(groups, sameGap{reason: gap.Reason})
		}
		if gap.Path != "" {
			groups[at].paths = append(groups[at].paths, gap.Path)
		}
	}
	return groups
}

func (s preflight) notChecked(gap sameGap) {
	paths := text.FirstFew(gap.paths, s.fit(len(gap.paths), 1))
	s.text(Pending, "not checked: %s", verify.Gap{Path: paths, Reason: gap.reason})
}
