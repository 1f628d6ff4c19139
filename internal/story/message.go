package story

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gitpf/commits"
)

// Keys of the trailers that other packages read.
const (
	StoryKey     = "Pf-Story"
	PhaseKey     = "Pf-Phase"
	EventKey     = "Pf-Event"
	VerdictKey   = "Pf-Verdict"
	EpicKey      = "Pf-Epic"
	MilestoneKey = "Pf-Milestone"
	IDKey        = "Pf-Id"
	// TaskKey ties a commit to a task, and RevertKey to the task that it undoes.
	TaskKey   = "Pf-Task"
	RevertKey = "Pf-Reverts-Task"
	// ApprovalKey names the verdict on which a story landed.
	ApprovalKey = "Pf-Approval"
)

// Headline says what happened in a few words, none of them the user's.
func (e Event) Headline() string {
	switch e.Kind {
	case Started:
		return "started, on to " + e.To
	case Assessed:
		return e.Phase + " assessed"
	case Moved:
		if len(e.Waivers) > 0 && e.Waivers[0].Kind == BypassedRed {
			return e.Phase + " bypassed, on to " + e.To
		}
		return e.Phase + " done, on to " + e.To
	case Judged:
		if e.IsLate() {
			return string(e.Verdict) + " after its landing"
		}
		if e.Verdict == Rejected {
			return e.Phase + " rejected, back to " + e.To
		}
		return e.Phase + " approved, on to " + e.To
	case Attempted:
		return e.Phase + " gate failed"
	case Vouched:
		return e.Phase + " gate asserted"
	case Waived:
		return "finding waived"
	case Amended:
		return "locked tests amended"
	case Widened:
		return "scope widened"
	case Reopened:
		return "reopened, back to " + cmp.Or(e.To, "the backlog")
	case Added:
		return "planned"
	case Edited:
		return "edited"
	case Imported:
		return "imported"
	case Replanned:
		if len(e.Waivers) > 0 {
			return "plan changed"
		}
		return "plan added"
	case Tasked:
		return "task " + e.itemChange("added", "done")
	case Checkpointed:
		return "checkpoint " + e.itemChange("added", "resolved")
	case Decided:
		return "decided"
	case Consulted:
		return e.Consultation.headline()
	case Proposed:
		return e.Pull.headline()
	case Dismissed:
		return "request for changes withdrawn"
	case WentStale:
		return "approval stale, back to " + e.To
	case Paused:
		return "paused"
	case Resumed:
		return "resumed"
	case WasDropped:
		return "abandoned"
	case Redacted:
		return "text redacted"
	case Renamed:
		return "renamed"
	case Finished:
		if e.Landing != nil && e.Landing.Emergency {
			return "finished in an emergency"
		}
		if e.Landing == nil || e.Landing.Mode == Keep {
			return "finished"
		}
		return "finished by " + string(e.Landing.Mode)
	}
	return string(e.Kind)
}

func (e Event) itemChange(added, done string) string {
	switch {
	case len(e.Outcomes) == 0:
		return added
	case e.Outcomes[0].Status == Done:
		return done
	case e.Outcomes[0].Status == Dropped:
		return "dropped"
	case e.Kind == Tasked:
		return "reverted"
	case e.Outcomes[0].Answer == "":
		return "reopened"
	}
	return "answered with issues"
}

// Trailers describes the event to git log --grep.
func (e Event) Trailers() commits.Trailers {
	t := commits.Trailers{}.With(StoryKey, e.Story).With(EventKey, string(e.Kind)).With(VerdictKey, string(e.Verdict))
	if e.To != "" {
		t = t.With("Pf-From", e.Phase).With("Pf-To", e.To)
	}
	if e.Evidence != nil {
		t = t.With("Pf-Gate", e.Evidence.Gate)
		if e.Evidence.Tests != nil {
			t = t.With("Pf-Tests", e.Evidence.Tests.String())
		}
		if e.Evidence.Report != nil {
			t = t.With("Pf-Verify", string(e.Evidence.Report.Status))
		}
	}
	for _, waiver := range e.Waivers {
		t = t.With("Pf-Waiver", string(waiver.Kind))
	}
	return t.With("Pf-Agent", e.Agent).With(IDKey, string(e.ID))
}

func (t Tests) String() string {
	var parts []string
	if t.BuildFailed {
		parts = append(parts, "build failed")
	}
	for _, count := range []struct {
		n    int
		what string
	}{{t.Failed, "failed"}, {t.Passed, "passed"}, {t.Skipped, "skipped"}, {len(t.Flaky), "flaky"}, {len(t.Quarantined), "quarantined"}, {len(t.Known), "known to fail"}} {
		if count.n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", count.n, count.what))
		}
	}
	switch {
	case len(parts) > 0:
		return strings.Join(parts, ", ")
	case t.Named:
		return "none ran"
	}
	return "judged by exit status"
}

func ledgerMessage(after State, event Event) commits.Message {
	return commits.Message{
		Subject:  event.Story + ": " + event.Headline(),
		Body:     commits.Quote(event.Text),
		Trailers: append(event.Trailers(), after.Summary().trailers()...),
	}
}

// HandoffMessage is for the empty commit that shows an event on the work branch.
// The subject's type and scope are given; said is the text to quote.
func HandoffMessage(event Event, subject commits.Subject, said string) commits.Message {
	subject.Description = event.Headline()
	var findings strings.Builder
	for _, finding := range Noted(event.Findings) {
		findings.WriteString("\n" + finding.String())
	}
	return commits.Message{Subject: subject.String(), Body: commits.Quote(said + findings.String()), Trailers: event.Trailers()}
}

// NoteText is the paragraph that shows an event in the note on the commit it saw.
func NoteText(event Event) string {
	text := event.Story + ": " + event.Headline() + "\n" + commits.Quote(event.Text)
	if event.Evidence != nil && event.Evidence.Report != nil {
		text += event.Evidence.Report.noteText()
	}
	return text + event.Trailers().String()
}

// LandingMessage is for the commit that merges a story. Where the handoff commits
// do not land with it, its trailers also stand for the rejections.
func LandingMessage(s State, subject string, withHandoffs bool) commits.Message {
	body := commits.Quote(s.Title)
	t := commits.Trailers{}.With(StoryKey, s.ID).With(EventKey, string(Finished))
	for _, event := range s.Events {
		if event.Kind != Judged {
			continue
		}
		body += fmt.Sprintf("\nReview %s by %s, %s\n%s", event.Verdict, event.Agent, event.At.Format("2006-01-02"), commits.Quote(event.Text))
		if !withHandoffs && event.Verdict == Rejected {
			t = t.With(VerdictKey, string(Rejected))
		}
	}
	if s.Approval != nil {
		t = t.With(VerdictKey, string(Approved)).With(ApprovalKey, string(s.Approval.ID))
	}
	for _, waiver := range s.Waivers {
		body += fmt.Sprintf("\nWaived %s\n%s", waiver.Kind, commits.Quote(waiver.Reason))
		t = t.With("Pf-Waiver", string(waiver.Kind))
	}
	t = t.With("Pf-Workflow", s.Workflow.Name).With("Pf-Rejections", strconv.Itoa(s.Rejections))
	return commits.Message{Subject: subject, Body: body, Trailers: t}
}

func (w Waiver) String() string {
	covered := slices.Clone(w.Tests)
	for _, finding := range w.Findings {
		covered = append(covered, finding.Rule+" in "+finding.Path)
	}
	if len(covered) == 0 {
		return string(w.Kind) + ": " + w.Reason
	}
	return string(w.Kind) + " (" + strings.Join(slices.Compact(covered), ", ") + "): " + w.Reason
}
