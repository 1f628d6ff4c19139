package verify

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gitpf/verify/internal/review"
	"gitpf/verify/internal/wiring"
)

// Status sums a report up.
type Status string

// A report has gaps if anything blocks. Otherwise it needs a person if must-haves
// were given that only a person can judge, or of which none could be checked.
const (
	Passed      Status = "passed"
	GapsFound   Status = "gaps_found"
	HumanNeeded Status = "human_needed"
)

// Report is what Run found. No list in it is nil.
type Report struct {
	// Status is `gaps_found` if anything blocks; else `human_needed` if HumanVerification has entries; else `passed`.
	Status Status `json:"status"`
	// Score is "N/M": of M must-haves that could be checked, N hold.
	Score    string    `json:"score"`
	Findings []Finding `json:"findings"`
	// Gaps are the findings that block.
	Gaps []Finding `json:"gaps"`
	// Requirements are the plan's, once every must-have that could be checked holds.
	Requirements []string `json:"requirements_covered"`
	// HumanVerification has the truths, which only a person can judge.
	HumanVerification []string `json:"human_verification"`
	NotChecked        []Gap    `json:"not_checked"`
	// Unrequested has the paths outside the scope.
	Unrequested []string `json:"unrequested"`
}

func newReport(findings []Finding, gaps []Gap, unrequested []string, tally wiring.Tally) Report {
	report := Report{
		Score: fmt.Sprintf("%d/%d", tally.Met, tally.Checked), Requirements: append([]string{}, tally.Requirements...),
		HumanVerification: append([]string{}, tally.ForPeople...), Unrequested: append([]string{}, unrequested...),
		NotChecked: append([]Gap{}, gaps...),
	}
	slices.SortFunc(report.NotChecked, func(a, b Gap) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), strings.Compare(a.Reason, b.Reason))
	})
	report.NotChecked = slices.Compact(report.NotChecked)
	return report.With(findings)
}

// EmptyReport is that of a change in which nothing was found.
func EmptyReport() Report { return newReport(nil, nil, nil, wiring.Tally{}) }

// With returns the report with other findings, and the status that follows from them.
func (r Report) With(findings []Finding) Report {
	r.Findings = append([]Finding{}, findings...)
	slices.SortStableFunc(r.Findings, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.Severity, b.Severity), strings.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line),
			strings.Compare(a.Rule, b.Rule), strings.Compare(a.Message, b.Message))
	})
	r.Gaps = slices.DeleteFunc(slices.Clone(r.Findings), func(f Finding) bool { return f.Severity != Block })
	switch {
	case len(r.Gaps) > 0:
		r.Status = GapsFound
	case len(r.HumanVerification) > 0:
		r.Status = HumanNeeded
	default:
		r.Status = Passed
	}
	return r
}

// quote adds the offending line to each finding that has none.
func quote(repo *review.Repository, findings []Finding) []Finding {
	const longest = 160
	slices.SortStableFunc(findings, func(a, b Finding) int { return strings.Compare(a.Path, b.Path) })
	for i, finding := range findings {
		source := finding.Source
		if source == "" && finding.Line > 0 {
			file := repo.File(After, finding.Path)
			if file == nil {
				file = repo.File(Before, finding.Path)
			}
			source = file.Line(finding.Line)
		}
		source = strings.TrimSpace(source)
		findings[i].Source = strings.Clone(strings.ToValidUTF8(source[:min(len(source), longest)], ""))
	}
	return findings
}
