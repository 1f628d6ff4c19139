package ui

import (
	"fmt"
	"slices"
	"strings"

	"gitpf/commits"
	"gitpf/internal/story"
	"gitpf/internal/text"
)

// What a proof shows where there is no screen to fit: names in a line, expectations, and the length of a name or a quoted line.
const (
	namesShown        = 5
	expectationsShown = 5
	quotedLength      = 200
)

// Claim is one thing that a proof has shown, and the tests or places of which it is true. Its symbol may be empty.
type Claim struct {
	Symbol Symbol
	Text   string
	Names  []string
}

// With writes the claim and its first few names.
func (c Claim) With(shown int, write func(string) string) string {
	if len(c.Names) == 0 {
		return c.Text
	}
	names := slices.Clone(c.Names)
	for i := range min(shown+1, len(names)) {
		names[i] = write(commits.Shorten(names[i], quotedLength))
	}
	return c.Text + ": " + text.FirstFew(names, shown)
}

func (c Claim) String() string { return c.With(namesShown, oneLine) }

// Proof prints what the runs of a change have shown. Either may be nil.
func (p *Printer) Proof(run *story.Tests, tested *story.Tested) {
	p.claims(slices.Concat(RunClaims(run), TestClaims(tested)))
	if tested == nil {
		return
	}
	shown := tested.Expectations[:min(len(tested.Expectations), expectationsShown)]
	for _, edit := range shown {
		p.Mark(Warning, "%s", DescribeExpectation(edit))
		for _, line := range oldAndNew(edit) {
			p.Line("    %s", line)
		}
	}
	if more := len(tested.Expectations) - len(shown); more > 0 {
		p.Mark(Warning, "and %s, which --json lists", Counted(more, "more changed expectation"))
	}
	p.claims(CodeClaims(tested))
}

func (p *Printer) claims(claims []Claim) {
	for _, claim := range claims {
		if claim.Symbol == "" {
			p.Line("  %s", claim)
		} else {
			p.Mark(claim.Symbol, "%s", claim)
		}
	}
}

// testsThat counts tests, before a verb that agrees with the number.
func testsThat(count int, one, many string) string {
	if count == 1 {
		many = one
	}
	return Counted(count, "test") + " " + many
}

// named is a claim about some tests, or none where there are none.
func named(symbol Symbol, names []string, one, many, rest string) []Claim {
	if len(names) == 0 {
		return nil
	}
	return []Claim{{symbol, testsThat(len(names), one, many) + " " + rest, names}}
}

// RunClaims says how the tests end with the change. run may be nil.
func RunClaims(run *story.Tests) []Claim {
	if run == nil {
		return nil
	}
	outcome := Claim{Symbol: Done, Text: testsThat(run.Passed, "passes", "pass")}
	switch {
	case run.Failed > 0:
		outcome = Claim{Failed, fmt.Sprintf("%s, beside %d passing", testsThat(run.Failed, "fails", "fail"), run.Passed), FailingNames(*run)}
	case run.BuildFailed:
		outcome = Claim{Symbol: Failed, Text: "the tests do not build"}
	case run.Passed == 0 && !run.Named:
		outcome = Claim{Symbol: Pending, Text: "the runner names no tests, so they are judged by its exit status"}
	case run.Passed == 0:
		outcome = Claim{Symbol: Warning, Text: "no test passes"}
	case run.Skipped > 0:
		outcome.Text += fmt.Sprintf("; %d skipped", run.Skipped)
	}
	return slices.Concat([]Claim{outcome},
		named(Warning, run.Known, "is", "are", "known to fail"),
		named(Warning, run.Flaky, "is", "are", "flaky"),
		named(Warning, run.Quarantined, "fails", "fail", "in quarantine"))
}

// TestClaims says how the new and edited tests end without the change. tested may be nil.
func TestClaims(tested *story.Tested) []Claim {
	if tested == nil {
		return nil
	}
	names := map[story.Ending][]string{}
	for _, test := range tested.Tests {
		names[test.WithoutChange] = append(names[test.WithoutChange], test.Name)
	}
	claims := slices.Concat(
		named(Done, names[story.FailsWithout], "fails", "fail", "without the change"),
		named(Done, names[story.UnbuiltWithout], "does", "do", "not build without the change"),
		named(Pending, names[story.PassesWithout], "passes", "pass", "without the change too"),
		named(Pending, names[story.NotRunWithout], "was", "were", "not run without the change"))
	if len(claims) == 0 && tested.Lines.Changed > 0 {
		return []Claim{{Symbol: Pending, Text: "the change has no new or edited test"}}
	}
	return claims
}

// CodeClaims says how much of the changed code the tests ran and checked. tested may be nil.
func CodeClaims(tested *story.Tested) (claims []Claim) {
	if tested == nil {
		return nil
	}
	if tested.Lines.Changed > 0 {
		lines := Claim{Symbol: Done, Text: linesRan(tested.Lines)}
		if tested.Lines.Run < tested.Lines.Changed {
			lines.Symbol = Pending
		}
		for _, stretch := range tested.Unrun {
			lines.Names = append(lines.Names, Place(stretch))
		}
		if len(lines.Names) > 0 {
			lines.Text += "; not run"
		}
		claims = append(claims, lines)
	}
	if k := tested.KnockOuts; k.Noticed+k.Unnoticed > 0 {
		noticed := Claim{Symbol: Done, Text: fmt.Sprintf("the tests noticed a wrong answer from %d of %s", k.Noticed, Counted(k.Noticed+k.Unnoticed, "changed function"))}
		if k.Unnoticed > 0 {
			noticed.Symbol = Pending
		}
		if k.Untried > 0 {
			noticed.Text += fmt.Sprintf("; %d more not tried", k.Untried)
		}
		claims = append(claims, noticed)
	}
	return claims
}

func linesRan(lines story.Lines) string {
	return fmt.Sprintf("%d of %s ran", lines.Run, Counted(lines.Changed, "changed line"))
}

// Place writes a stretch as path:first-last.
func Place(stretch story.Stretch) string {
	switch {
	case stretch.First < 1 || stretch.Last < stretch.First:
		return stretch.Path
	case stretch.Last == stretch.First:
		return fmt.Sprintf("%s:%d", stretch.Path, stretch.First)
	}
	return fmt.Sprintf("%s:%d-%d", stretch.Path, stretch.First, stretch.Last)
}

// DescribeExpectation names the test whose expectation changed, and the place.
func DescribeExpectation(edit story.Expectation) string {
	at := edit.New.Stretch
	if at.Path == "" || at.Last < at.First {
		at = edit.Old.Stretch
	}
	line := "changed expectation"
	if at.Path != "" {
		line += " at " + Place(at)
	}
	return strings.TrimSuffix(line+": "+commits.Shorten(edit.Test, quotedLength), ": ")
}

// Quoted returns an excerpt's lines, cut to a length that can be read, with a count of those that it lacks.
func Quoted(excerpt story.Excerpt) (lines []string) {
	for _, line := range excerpt.Text {
		if runes := []rune(line); len(runes) > quotedLength {
			line = string(runes[:quotedLength]) + "…"
		}
		lines = append(lines, oneLine(line))
	}
	if more := excerpt.Last - excerpt.First + 1 - len(lines); more > 0 && len(lines) > 0 {
		lines = append(lines, "… "+Counted(more, "more line"))
	}
	return lines
}

// oldAndNew writes an expectation as a diff does.
func oldAndNew(edit story.Expectation) (lines []string) {
	for _, line := range Quoted(edit.Old) {
		lines = append(lines, "- "+line)
	}
	for _, line := range Quoted(edit.New) {
		lines = append(lines, "+ "+line)
	}
	return lines
}
