package gate

import (
	"slices"

	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/internal/text"
	"gitpf/verify"
)

// The names of the checks.
const (
	CheckRed      = "red"
	CheckTests    = "tests"
	CheckMerged   = "merged"
	CheckCommand  = "command"
	CheckCitation = "citation"
	CheckFolder   = "folder"
	CheckRoadmap  = "roadmap"
)

// Evidence is what is known of one try at a gate.
type Evidence struct {
	Guard story.Gate
	// Pending lists the checks that have not run yet.
	Pending []string
	// NoTestCommand means that the policy declares the project to be without tests.
	NoTestCommand bool
	// OnlyDocuments means that the change is a new project's documents, which no test could judge.
	OnlyDocuments bool

	// The event that records the try holds these. Its Format says which rules it is held to.
	Format int
	story.Evidence
	Content  story.Content
	Waivers  []story.Waiver
	Lock     *story.Lock
	Approves bool
	// OnHost means that the verdict was given on the host, whose reviewer need cite nothing.
	OnHost   bool
	Findings []story.Finding
	// Reviewer is the approval, of which only who gives it is read.
	Reviewer story.Event
	Cited    *story.Place
	Met      []story.Met

	Observed
}

// Observed is what checks see and no event holds. The zero value has nothing against a story.
type Observed struct {
	// Failure describes a test run or a command that failed, with its output.
	Failure error
	// Blocking has the report's gaps with their source lines.
	Blocking []verify.Finding
	// Output is from the policy's checks that failed.
	Output  []string
	Red     Red
	Reading Reading
	Folder  Folder
}

// Recorded returns the evidence that an event holds.
func Recorded(guard story.Gate, event story.Event, noTestCommand bool) Evidence {
	e := Evidence{
		Guard: guard, Format: event.Format, NoTestCommand: noTestCommand, Waivers: event.Waivers, Lock: event.Lock,
		Approves: event.Kind == story.Judged && event.Verdict == story.Approved, Findings: event.Findings, OnHost: event.Host != nil,
		Reviewer: event, Cited: event.Cited, Met: event.Met,
	}
	if event.Evidence != nil {
		e.Evidence = *event.Evidence
	}
	if event.Content != nil {
		e.Content = *event.Content
	}
	return e
}

// Into puts the evidence into the event that records a pass.
func (e Evidence) Into(event story.Event) story.Event {
	event.Content, event.Evidence, event.Waivers, event.Lock = &e.Content, &e.Evidence, e.Waivers, e.Lock
	event.Cited, event.Met = e.Cited, e.Met
	return event
}

func (e Evidence) awaits(check string) bool { return slices.Contains(e.Pending, check) }

func (e Evidence) hasChange() bool { return e.Content.Tree != e.Content.BaseTree }

// waivesTests wants both the policy's word and the waiver that shows it to the reviewer.
func (e Evidence) waivesTests(state story.State) bool {
	return e.NoTestCommand && story.HasWaiver(slices.Concat(state.Waivers, e.Waivers), story.NoTests)
}

func noTestRun() Verdict {
	return refuse(refusal.CannotCheck("NO_EVIDENCE", "no test run is on record").WithFix(story.NextCommand))
}

func listed(items []string) string { return text.FirstFew(items, 3) }
