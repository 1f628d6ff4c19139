package ui

import (
	"cmp"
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

// Claim is one thing that a proof has shown, and the tests or places of which it is true.
type Claim struct {
	Symbol Symbol
	Text   string
	Names  []string
	// Old and New are the lines of a changed expectation, where this clone has them.
	Old, New []string
	// minor ones give way on the tightest screen.
	minor bool
}

// Claims is the account of a proof that every format gives, with at most so many expectations. run and tested may be nil.
func Claims(run *story.Tests, tested *story.Tested, expectations int) []Claim {
	if tested == nil {
		return runClaims(run)
	}
	changed := expectationClaims(tested.Expectations)
	if more := len(changed) - expectations; more > 0 {
		changed = append(changed[:expectations], Claim{Symbol: Warning, Text: "and " + Counted(more, "more changed expectation")})
	}
	return slices.Concat(runClaims(run), testClaims(tested), changed, codeClaims(tested))
}

// line writes the claim with its first few names, each as quote gives it.
func (c Claim) line(quote func(string) string) string {
	if len(c.Names) == 0 {
		return c.Text
	}
	names := slices.Clone(c.Names)
	for i := range min(namesShown, len(names)) {
		names[i] = quote(commits.Shorten(names[i], quotedLength))
	}
	return c.Text + ": " + text.FirstFew(names, namesShown)
}

// signed writes one side of an expectation as a diff does.
func signed(sign string, lines []string) (written []string) {
	for _, line := range lines {
		written = append(written, sign+" "+line)
	}
	return written
}

func (c Claim) diff() []string { return append(signed("-", c.Old), signed("+", c.New)...) }

// Proof prints what the runs of a change have shown. Either may be nil.
func (p *Printer) Proof(run *story.Tests, tested *story.Tested) {
	for _, claim := range Claims(run, tested, expectationsShown) {
		p.Mark(claim.Symbol, "%s", claim.line(oneLine))
		for _, line := range claim.diff() {
			p.Line("    %s", line)
		}
	}
}

// ProofInBrief prints a proof's counts on one line, if it has any and they are not those told before. Either may be nil.
func (p *Printer) ProofInBrief(tested, told *story.Tested) {
	_, before := briefOf(told)
	if symbol, counts := briefOf(tested); counts != "" && counts != before {
		p.Mark(symbol, "proof: %s", counts)
	}
}

func briefOf(tested *story.Tested) (Symbol, string) {
	if tested == nil {
		return "", ""
	}
	symbol, parts := Done, []string{}
	proving := slices.DeleteFunc(slices.Clone(tested.Tests), func(test story.OwnTest) bool { return !test.Proves() })
	if len(proving) > 0 {
		parts = append(parts, testsThat(len(proving), "fails", "fail")+" without the change")
	} else if len(tested.Tests)+tested.Lines.Changed > 0 {
		symbol, parts = Pending, append(parts, "no test was seen to fail without the change")
	}
	if changed := len(expectationClaims(tested.Expectations)); changed > 0 {
		symbol, parts = Warning, append(parts, Counted(changed, "changed expectation"))
	}
	if tested.Lines.Changed > 0 {
		parts = append(parts, linesRan(tested.Lines))
	}
	return symbol, strings.Join(parts, "; ")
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
	return []Claim{{Symbol: symbol, Text: testsThat(len(names), one, many) + " " + rest, Names: names, minor: symbol == Pending}}
}

// runClaims says how the tests end with the change. run may be nil.
func runClaims(run *story.Tests) []Claim {
	if run == nil {
		return nil
	}
	outcome := Claim{Symbol: Done, Text: testsThat(run.Passed, "passes", "pass"), minor: true}
	switch {
	case run.Failed > 0:
		outcome = Claim{Symbol: Failed, Text: fmt.Sprintf("%s, beside %d passing", testsThat(run.Failed, "fails", "fail"), run.Passed), Names: FailingNames(*run)}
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

// testClaims says how the new and edited tests end without the change.
func testClaims(tested *story.Tested) []Claim {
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
		return []Claim{{Symbol: Pending, Text: "no new or edited test was found"}}
	}
	return claims
}

// codeClaims says how much of the changed code the tests ran and checked.
func codeClaims(tested *story.Tested) (claims []Claim) {
	if tested.Lines.Changed > 0 {
		lines := Claim{Symbol: Done, Text: linesRan(tested.Lines)}
		if tested.Lines.Run < tested.Lines.Changed {
			lines.Symbol = Pending
		}
		for _, stretch := range tested.Unrun {
			lines.Names = append(lines.Names, place(stretch))
		}
		if len(lines.Names) > 0 {
			lines.Text += "; not run"
		}
		claims = append(claims, lines)
	}
	if k := tested.KnockOuts; k.Noticed+k.Unnoticed > 0 {
		noticed := Claim{Symbol: Done, Text: fmt.Sprintf("the tests noticed a wrong answer from %d of %s", k.Noticed, Counted(k.Noticed+k.Unnoticed, "changed function")), minor: true}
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

// place writes a stretch as path:first-last.
func place(stretch story.Stretch) string {
	switch {
	case stretch.First < 1 || stretch.Last < stretch.First:
		return stretch.Path
	case stretch.Last == stretch.First:
		return fmt.Sprintf("%s:%d", stretch.Path, stretch.First)
	}
	return fmt.Sprintf("%s:%d-%d", stretch.Path, stretch.First, stretch.Last)
}

// expectationClaims has one for each edit, however many tests rest on it. Its first name begins with the place.
func expectationClaims(edits []story.Expectation) (claims []Claim) {
	seen := map[[2]story.Stretch]int{}
	for _, edit := range edits {
		places := [2]story.Stretch{edit.Old.Stretch, edit.New.Stretch}
		if at, found := seen[places]; found {
			claims[at].Names = append(claims[at].Names, edit.Test)
			continue
		}
		seen[places] = len(claims)
		// Lines that were only removed have no place in the new file.
		where := cmp.Or(place(edit.New.Stretch), edit.Old.Path)
		claims = append(claims, Claim{
			Symbol: Warning, Text: "changed expectation", Names: []string{strings.TrimSpace(where + " " + edit.Test)}, Old: quoted(edit.Old), New: quoted(edit.New),
		})
	}
	return claims
}

// quoted returns an excerpt's lines, cut to a length that can be read, with a count of those that it lacks.
func quoted(excerpt story.Excerpt) (lines []string) {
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
