package story

import (
	"slices"
	"strings"

	"gitpf/gitstate"
)

// Objection is a standing rejection, as one story hands it on to another.
type Objection struct {
	Event    gitstate.OID `json:"event"`
	By       string       `json:"by"`
	Session  string       `json:"session,omitempty"`
	Host     *HostReview  `json:"host,omitempty"`
	Text     string       `json:"text,omitempty"`
	Content  Content      `json:"content"`
	Findings []Finding    `json:"findings,omitempty"`
}

func (o Objection) invalid() bool {
	return !o.Event.Valid() || !o.Content.valid() || o.Host != nil && !o.Host.Valid()
}

// ObjectionsToHandOn leaves out the findings that were waived, since their tasks stay behind.
func (s State) ObjectionsToHandOn() (all []Objection) {
	for _, e := range s.Objections(Event{}) {
		findings := slices.DeleteFunc(slices.Clone(e.Findings), func(finding Finding) bool {
			task, _ := s.TaskFor(finding)
			return !finding.Blocks() || task.Status == Dropped
		})
		all = append(all, Objection{Event: e.ID, By: e.By, Session: e.Session, Host: e.Host, Text: e.Text, Content: *e.Content, Findings: findings})
	}
	return all
}

// WithInherited is Counted, after the rejections that came with the story's work.
func (s State) WithInherited() (events []Event) {
	for _, o := range s.Inherited {
		events = append(events, Event{
			Kind: Judged, Verdict: Rejected, ID: o.Event, By: o.By, Session: o.Session, Host: o.Host, Text: o.Text, Content: &o.Content, Findings: o.Findings,
		})
	}
	return append(events, s.Counted()...)
}

// Objections lists the rejections that their reviewers have not withdrawn, by an earlier approval or by this one.
func (s State) Objections(approval Event) []Event {
	var standing []Event
	for _, event := range append(s.WithInherited(), approval) {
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

// speaksFor reports whether two verdicts are one reviewer's. A person speaks for their agents too, and a reviewer subagent only for itself.
func (e Event) speaksFor(earlier Event) bool {
	sameSession := e.Session == "" || e.Session == earlier.Session && (!e.ByReviewer || e.AgentID == earlier.AgentID) || e.Host != nil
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
