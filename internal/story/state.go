package story

import (
	"slices"

	"gitpf/gitstate"
)

// Status is where a story, a group, a task or a checkpoint stands.
type Status string

// The statuses of a story, a task or a checkpoint.
const (
	// Planned is a story in the backlog, which has not begun.
	Planned Status = "planned"
	// Dropped is a task or checkpoint that was given up.
	Dropped Status = "dropped"
	// Open is under way, or still to do.
	Open Status = "open"
	// Done is finished.
	Done Status = "done"
	// Abandoned is a story or group that was given up.
	Abandoned Status = "abandoned"
	// Damaged is a story whose ledger cannot be read.
	Damaged Status = "damaged"
)

// MaxFailures is how many attempts in a row may fail before a person must be asked.
const MaxFailures = 3

// State is what a story's events add up to.
type State struct {
	ID  string
	Tip gitstate.OID
	// Start holds only what the card says until Began is set.
	Start
	Began       *Event
	Card        Card
	Plan        *Plan
	Import      *Import
	Tasks       []Task
	Checkpoints []Checkpoint

	Status Status
	Phase  string
	Paused bool
	// Entered is the event that began this stay in the phase.
	Entered Event
	// Assessment, Assertions and Failures are of this stay alone.
	Assessment string
	Assertions []Event
	Failures   int

	Rejections int
	// Approval is the verdict in force, if it was an approval.
	Approval *Event
	Findings []Finding
	// Reds holds the latest passage of each phase whose gate wants failing tests.
	Reds []Event
	// LockedOn is the content on which Lock was taken.
	Lock     Lock
	LockedOn *Content
	Waivers  []Waiver
	// Pull is the newest pull request, if there is one.
	Pull *Pull
	// Landing is set once the story is done.
	Landing *Landing
	// Emergency is the finish, if that went past the gates. Approval is then one that came after it.
	Emergency *Event
	// Formerly lists the ids that the story had before.
	Formerly []string
	Events   []Event
}

// HasBegun reports whether the story was started here, and so has a branch and a workflow.
func (s State) HasBegun() bool { return s.Began != nil }

// Current returns the phase that the story is in.
func (s State) Current() Phase {
	phase, _ := s.Workflow.Phase(s.Phase)
	return phase
}

// InLastPhase reports whether only finishing is left.
func (s State) InLastPhase() bool {
	return len(s.Workflow.Phases) > 0 && s.Workflow.Index(s.Phase) == len(s.Workflow.Phases)-1
}

// PastReview reports whether the story is approved, and no reviewer will see it again.
func (s State) PastReview() bool {
	_, ahead := s.ReviewAhead()
	return s.Approval != nil && !ahead
}

// Last returns the newest event.
func (s State) Last() Event { return s.Events[len(s.Events)-1] }

// Blocked reports whether the gate has failed so often that a person must look.
func (s State) Blocked() bool { return s.Failures >= MaxFailures }

// LastFailure says why the gate last failed in this stay, or gives "".
func (s State) LastFailure() string {
	for _, event := range slices.Backward(s.Events) {
		if event.Kind == Attempted && s.Failures > 0 {
			return event.Text
		}
	}
	return ""
}

// Assertion returns the word given for a gate during this stay in the phase.
func (s State) Assertion(gate Gate) (Event, bool) {
	for _, event := range slices.Backward(s.Assertions) {
		if event.Evidence.Gate == gate.Type {
			return event, true
		}
	}
	return Event{}, false
}

// PendingEntryGate returns the phase's entry gate, if it still waits for somebody's word.
func (s State) PendingEntryGate() (Gate, bool) {
	entry := s.Current().EntryGate
	if entry == nil || entry.Kind != Asserted {
		return Gate{}, false
	}
	_, asserted := s.Assertion(*entry)
	return *entry, !asserted
}

// RedTests lists the tests that failed when the story passed its red gates.
func (s State) RedTests() []Test {
	var tests []Test
	for _, red := range s.Reds {
		if red.Evidence != nil && red.Evidence.Tests != nil {
			tests = append(tests, red.Evidence.Tests.Failing...)
		}
	}
	return tests
}

// LastReview returns the approval phase that the story passed through last.
func (s State) LastReview() (string, bool) {
	for _, event := range slices.Backward(s.Events) {
		if phase, _ := s.Workflow.Phase(event.Phase); event.To != "" && phase.Checks(Approval) {
			return phase.Name, true
		}
	}
	return "", false
}
