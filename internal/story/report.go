package story

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"gitpf/commits"
	"gitpf/gitstate"
	"gitpf/verify"
)

// Report is what verify found, with when and on what. A gate stores it without source lines, and with at most 500 entries a list.
type Report struct {
	Phase          string       `json:"phase"`
	Verified       time.Time    `json:"verified"`
	VerifiedCommit gitstate.OID `json:"verified_commit"`
	// TestGate is the outcome of git pf's own run on these files, or `skipped` if there was none; else `passed` or `failed`.
	TestGate TestGate `json:"test_gate"`
	verify.Report
	// Waived are the findings that a waiver covers.
	Waived []verify.Finding `json:"waived"`
	// Proof is absent where no test was run.
	Proof *Tested `json:"proof,omitempty"`
}

// TestGate says how git pf's own run of the tests went on the verified files.
type TestGate string

// The tests are skipped where there was no such run.
const (
	TestsPassed  TestGate = "passed"
	TestsFailed  TestGate = "failed"
	TestsSkipped TestGate = "skipped"
)

// NewReport dates a report, and moves the findings that the waivers cover aside.
func NewReport(found verify.Report, commit gitstate.OID, phase string, waivers []Waiver) Report {
	report := Report{Phase: phase, Verified: time.Now().UTC().Truncate(time.Second), VerifiedCommit: commit, TestGate: TestsSkipped, Waived: []verify.Finding{}}
	// A waiver covers as many findings as it names, so a twin that comes later is new.
	credit := map[WaivedFinding]int{}
	for _, waiver := range waivers {
		for _, covered := range waiver.Findings {
			credit[covered]++
		}
	}
	var open []verify.Finding
	for _, finding := range found.Findings {
		if key := Waive(finding); credit[key] > 0 {
			credit[key]--
			report.Waived = append(report.Waived, finding)
		} else {
			open = append(open, finding)
		}
	}
	report.Report = found.With(open)
	return report
}

// WaivedFinding identifies a finding wherever its line moves.
type WaivedFinding struct {
	Rule    string `json:"rule"`
	Path    string `json:"path"`
	Message string `json:"message"`
}

// Waive identifies a finding.
func Waive(finding verify.Finding) WaivedFinding {
	return WaivedFinding{Rule: finding.Rule, Path: finding.Path, Message: finding.Message}
}

// ForLedger returns the report without source lines, since a ledger publishes no
// code, and with its lists cut to a size that an event can hold.
func (r Report) ForLedger() *Report {
	const longest = 500
	withoutSource := func(findings []verify.Finding) []verify.Finding {
		findings = slices.Clone(findings[:min(len(findings), longest)])
		for i := range findings {
			findings[i].Source = ""
		}
		return findings
	}
	r.Findings, r.Gaps, r.Waived = withoutSource(r.Findings), withoutSource(r.Gaps), withoutSource(r.Waived)
	r.Unrequested, r.Proof = r.Unrequested[:min(len(r.Unrequested), longest)], r.Proof.forLedger(longest)
	if more := len(r.NotChecked) - longest; more > 0 {
		r.NotChecked = slices.Concat(r.NotChecked[:longest], []verify.Gap{{Reason: fmt.Sprintf("%d more files", more)}})
	}
	return &r
}

// Tally sums the report up in a line.
func (r Report) Tally() string {
	text := fmt.Sprintf("%s: %d blocking, %d to look at", r.Status, len(r.Gaps), len(r.Findings)-len(r.Gaps))
	if r.Score != "0/0" {
		text += ", must-haves " + r.Score
	}
	return text
}

// LastReport returns the newest event that holds a report.
func (s State) LastReport() (Event, bool) {
	for _, event := range slices.Backward(s.Events) {
		if event.Evidence != nil && event.Evidence.Report != nil && event.Content != nil {
			return event, true
		}
	}
	return Event{}, false
}

// ReportBefore returns the report with which the same change last passed a gate before an event, or an empty one.
func (s State) ReportBefore(event Event) Report {
	for _, earlier := range slices.Backward(s.Events) {
		if earlier.ID != event.ID && earlier.To != "" && earlier.Evidence != nil && earlier.Evidence.Report != nil &&
			earlier.Content != nil && event.Content != nil && earlier.Content.SameChange(*event.Content) {
			return *earlier.Evidence.Report
		}
	}
	return Report{}
}

// noteText writes the report's fields, a line each.
func (r Report) noteText() string {
	var text strings.Builder
	field := func(name string, values ...string) {
		const shown, width = 20, 200
		for _, value := range values[:min(len(values), shown)] {
			text.WriteString(name + ": " + commits.Inline(value, width) + "\n")
		}
	}
	field("phase", r.Phase)
	field("verified", r.Verified.Format(time.RFC3339))
	field("verified_commit", string(r.VerifiedCommit))
	field("status", string(r.Status))
	field("score", r.Score)
	field("test_gate", string(r.TestGate))
	var gaps, warnings, unchecked []string
	for _, finding := range r.Findings {
		if finding.Severity == verify.Block {
			gaps = append(gaps, finding.String()+"; fix: "+finding.Fix)
		} else {
			warnings = append(warnings, finding.String())
		}
	}
	for _, gap := range r.NotChecked {
		unchecked = append(unchecked, gap.String())
	}
	field("gaps", gaps...)
	field("warnings", warnings...)
	field("requirements_covered", r.Requirements...)
	field("human_verification", r.HumanVerification...)
	field("not_checked", unchecked...)
	field("unrequested", r.Unrequested...)
	return text.String()
}
