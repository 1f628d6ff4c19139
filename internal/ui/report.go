package ui

import (
	"fmt"
	"strings"

	"gitpf/internal/story"
	"gitpf/internal/text"
	"gitpf/verify"
)

const gapsShown = 5

// Findings prints findings with their offending lines, and those that block with their remedy. Repeats are grouped.
func (p *Printer) Findings(findings []verify.Finding) {
	for _, finding := range verify.Grouped(findings) {
		symbol := Warning
		if finding.Severity == verify.Block {
			symbol = Failed
		}
		p.Mark(symbol, "%s", finding)
		if finding.Source != "" {
			fmt.Fprintln(p.out, p.out.paint(faint, "    "+oneLine(finding.Source)))
		}
		if finding.Severity == verify.Block || finding.Rule == "unrequested" {
			p.Line("    fix: %s", finding.Fix)
		}
	}
}

// Unchecked prints what a report leaves to people, and what it left out.
func (p *Printer) Unchecked(report verify.Report) {
	for _, truth := range report.HumanVerification {
		p.Mark(Pending, "for a person: %s", truth)
	}
	for i, gap := range report.NotChecked {
		if i == gapsShown {
			p.Mark(Pending, "not checked: %d more, which --json lists", len(report.NotChecked)-i)
			break
		}
		p.Mark(Pending, "not checked: %s", gap)
	}
}

// Report prints a report for the terminal.
func (p *Printer) Report(report story.Report) {
	p.Findings(report.Findings)
	for _, finding := range verify.Grouped(report.Waived) {
		p.Mark(Warning, "waived: %s", finding)
	}
	p.Unchecked(report.Report)
	symbol := map[verify.Status]Symbol{verify.Passed: Done, verify.GapsFound: Failed, verify.HumanNeeded: Pending}[report.Status]
	p.Mark(symbol, "%s", report.Tally())
}

// ReportPageWith writes a report as Markdown, with the outcome of the run on which the report's proof rests. run may be nil.
func ReportPageWith(run *story.Tests, report story.Report) string {
	var page strings.Builder
	fmt.Fprintf(&page, "# Verification: %s\n\n", report.Status)
	if proof := proofSection(run, report.Proof); proof != "" {
		page.WriteString(proof + "## Summary\n\n")
	}
	for _, fact := range [][2]string{
		{"Phase", report.Phase}, {"Verified", report.Verified.Format(timeLayout)}, {"Commit", string(report.VerifiedCommit)},
		{"Must-haves", report.Score}, {"Tests", string(report.TestGate)}, {"Requirements covered", strings.Join(report.Requirements, ", ")},
	} {
		if fact[1] != "" {
			fmt.Fprintf(&page, "- **%s:** %s\n", fact[0], Inline(fact[1]))
		}
	}
	if len(report.Findings) > 0 {
		page.WriteString("\n## Findings\n\n| Severity | Where | Rule | Finding | Fix |\n|---|---|---|---|---|\n")
	}
	for _, f := range verify.Grouped(report.Findings) {
		fmt.Fprintf(&page, "| %s | %s | %s | %s | %s |\n", f.Severity, Inline(f.Place()), f.Rule, Inline(f.Message), Inline(f.Fix))
	}
	page.WriteString(section("Waived", verify.Grouped(report.Waived)))
	page.WriteString(section("For a person to verify", report.HumanVerification))
	page.WriteString(section("Unrequested", report.Unrequested))
	var gaps []verify.Gap
	for _, same := range byReason(report.NotChecked) {
		gaps = append(gaps, verify.Gap{Path: text.FirstFew(same.paths, gapsShown), Reason: same.reason})
	}
	page.WriteString(section("Not checked", gaps))
	return page.String()
}

func section[T any](title string, items []T) string {
	if len(items) == 0 {
		return ""
	}
	var list strings.Builder
	for _, item := range items {
		list.WriteString("- " + Inline(fmt.Sprint(item)) + "\n")
	}
	return "\n## " + title + "\n\n" + list.String()
}

// Annotations writes a report as GitHub Actions workflow commands.
func Annotations(report story.Report) string {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A").Replace
	property := func(text string) string { return strings.NewReplacer(":", "%3A", ",", "%2C").Replace(data(text)) }
	var out strings.Builder
	annotate := func(level, title, path string, line int, message string) {
		fmt.Fprintf(&out, "::%s ", level)
		if path != "" {
			fmt.Fprintf(&out, "file=%s,", property(path))
		}
		if line > 0 {
			fmt.Fprintf(&out, "line=%d,", line)
		}
		fmt.Fprintf(&out, "title=%s::%s\n", property(title), data(message))
	}
	for _, f := range report.Findings {
		annotate(level(f.Severity), f.Rule, f.Path, f.Line, f.Message+"\nFix: "+f.Fix)
	}
	for _, f := range report.Waived {
		annotate("notice", "waived "+f.Rule, f.Path, f.Line, f.Message)
	}
	for _, gap := range report.NotChecked {
		annotate("notice", "not checked", gap.Path, 0, gap.Reason)
	}
	for _, truth := range report.HumanVerification {
		annotate("notice", "for a person", "", 0, truth)
	}
	return out.String()
}

// level is a severity's name in both SARIF and GitHub Actions.
func level(severity verify.Severity) string {
	if severity == verify.Block {
		return "error"
	}
	return "warning"
}
