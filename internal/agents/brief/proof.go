package brief

import (
	"fmt"
	"slices"
	"strings"

	"gitpf/internal/story"
	"gitpf/internal/ui"
	"gitpf/verify"
)

// redTests names what red left for green. The files come first, since tests that did not build have no names.
func (w *writer) redTests() section {
	var files, names []string
	for _, test := range w.state.Lock.Tests {
		files = append(files, test.File)
	}
	for _, test := range w.state.RedTests() {
		names = append(names, strings.Join(given(test.Group, test.Name), " "))
	}
	slices.Sort(files)
	red := section{title: "Tests that failed in red", weight: 8, more: w.command("review --full"),
		entries: given(labelled("Locked in", strings.Join(slices.Compact(files), ", ")))}
	red.entries = append(red.entries, names...)
	if len(red.entries) > 0 && w.state.Current().Checks(story.TestsPass) {
		red.lead = "Read them first, make them pass, and leave them unchanged."
	}
	return red
}

// proof is what the last gate found, whether or not it passed: what blocks, what the runs showed, then the rest.
func (w *writer) proof() section {
	last, found := w.state.LastReport()
	if !found {
		return section{}
	}
	report := last.Evidence.Report
	proof := section{title: "The proof", weight: 8, more: w.command("review --full"),
		lead: fmt.Sprintf("What the last gate found on commit %s. `git pf check` proves the files as they are now.", last.Content.Commit.Short())}
	for _, gap := range verify.Grouped(report.Gaps) {
		proof.entries = append(proof.entries, lines(labelled("Blocks", gap.String()), labelled("Fix", gap.Fix)))
	}
	for _, claim := range ui.Claims(last.Evidence.Tests, report.Proof, expectationsShown) {
		proof.entries = append(proof.entries, strings.Join(given(claim.Text, strings.Join(claim.Names, ", ")), ": "))
	}
	for _, finding := range verify.Grouped(report.Findings) {
		if finding.Severity != verify.Block {
			proof.entries = append(proof.entries, labelled("Look at", finding.String()))
		}
	}
	for _, gap := range report.NotChecked {
		proof.entries = append(proof.entries, labelled("Not checked", gap.String()))
	}
	return proof
}

const expectationsShown = 20
