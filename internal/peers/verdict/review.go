// Package verdict reads what other tools' reviewers and judges wrote. The last
// block of a report counts, and if that one is broken, none does.
package verdict

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"gitpf/internal/lazy"
	"gitpf/internal/peers"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// Review is a reviewer's report.
type Review struct {
	// Verdict is empty where the reviewer leaves it to a person.
	Verdict  story.Verdict
	Text     string
	Findings []story.Finding
}

// report is a file's lines, under the name that messages call it by.
type report struct {
	name  string
	lines []peers.Line
}

func newReport(name, text string) report { return report{name, peers.Lines(peers.Text([]byte(text)))} }

// last gives the index of the last line that matches, or -1.
func (r report) last(matches func(string) bool) int {
	at := len(r.lines) - 1
	for at >= 0 && !matches(r.lines[at].Text) {
		at--
	}
	return at
}

func (r report) broken(line int, format string, args ...any) error {
	return refusal.New("BAD_REPORT", "%s:%d: %s", r.name, line, fmt.Sprintf(format, args...)).
		WithFix("have the report written again, or give your own word with -m")
}

// ReadReview reads the last pan-verdict block or Reviewer Assessment, whichever comes later.
func ReadReview(name, text string) (Review, error) {
	r := newReport(name, text)
	block, assessment := r.last(blockStart.MatchString), r.last(assessmentHeading.MatchString)
	switch {
	case block > assessment:
		return r.readBlock(block)
	case assessment >= 0:
		return r.readAssessment(assessment)
	}
	return Review{}, refusal.New("BAD_REPORT", "%s has neither a pan-verdict block nor a Reviewer Assessment", name).
		WithFix("git pf review approve|reject -F %s", refusal.ShellWord(name))
}

// Decide gives the verdict to record. Wanted is the one that the user named, if any.
func (r Review) Decide(wanted story.Verdict) (story.Verdict, error) {
	switch {
	case r.Verdict == "" && wanted != story.Rejected:
		return "", refusal.New("NEEDS_HUMAN", "the report leaves the verdict to a person").
			WithFix(`have a person read it, and run git pf review approve|reject -m "what you checked, at path:line"`)
	case r.Verdict != "" && wanted != "" && wanted != r.Verdict:
		return "", refusal.New("CONTRARY_REPORT", "the report's verdict is %s", r.Verdict).WithFix("git pf review --from FILE records that")
	}
	return cmp.Or(r.Verdict, wanted), nil
}

var place = lazy.Regexp(`([\pL\pN_./@+-]*[\pL_][\pL\pN_+-]*):(\d+)`)

// newFinding takes the place from where, or else from the text. An unknown severity is the lowest.
func newFinding(severity, where, text string) story.Finding {
	finding := story.Finding{Priority: cmp.Or(priorityOf(severity), "P3"), Text: strings.Join(strings.Fields(text), " ")}
	where = strings.Trim(where, "` ")
	match := place.FindStringSubmatch(where + " " + text)
	if match != nil {
		if line, err := strconv.Atoi(match[2]); err == nil && line > 0 {
			finding.Path, finding.Line = match[1], line
		}
	}
	if where != "" && (match == nil || match[0] != where) {
		finding.Text += " (" + strings.Join(strings.Fields(where), " ") + ")"
	}
	return finding
}

func priorityOf(severity string) string {
	switch peers.Word(severity) {
	case "critical", "blocker", "p0":
		return "P0"
	case "high", "major", "blocking", "p1":
		return "P1"
	case "medium", "med", "p2":
		return "P2"
	case "low", "minor", "info", "p3":
		return "P3"
	}
	return ""
}
