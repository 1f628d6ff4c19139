package story

import (
	"slices"
	"strings"
)

// Objections lists the rejections that their reviewers have not withdrawn, by an earlier approval or by this one.
func (s State) Objections(approval Event) []Event {
	var standing []Event
	for _, event := range append(s.Counted(), approval) {
		// Failing tests turn an approval into a rejection, which is nobody's opinion.
		byGate := event.Host == nil && event.Evidence != nil && event.Evidence.Tests != nil
		if event.Verdict == Rejected && !byGate && !s.Withdrawn(event) {
			standing = append(standing, event)
		} else if event.Verdict == Approved {
			standing = slices.DeleteFunc(standing, event.speaksFor)
		}
	}
	return standing
}

// speaksFor reports whether two verdicts are one reviewer's. A person speaks for their agents too.
func (e Event) speaksFor(earlier Event) bool {
	sameSession := e.Session == "" || e.Session == earlier.Session || e.Host != nil
	return (e.Host == nil) == (earlier.Host == nil) && email(e.By) == email(earlier.By) && sameSession
}

// TaskText is the text of the task that mends a finding.
func (f Finding) TaskText() string { return strings.TrimPrefix(f.String(), f.Priority+" ") }

// TaskFor returns the newest task that was made of a finding. Where a redaction took the words, any finding's may be it.
func (s State) TaskFor(finding Finding) (Task, bool) {
	for _, task := range slices.Backward(s.Tasks) {
		if task.Finding != "" && task.Text == finding.TaskText() {
			return task, true
		}
	}
	for _, task := range slices.Backward(s.Tasks) {
		if task.Finding == finding.Priority && task.Status == Dropped && (task.Text == Blank || finding.Text == Blank) {
			return task, true
		}
	}
	return Task{}, false
}
