// Package gate runs the checks that let a story leave a phase. A gate reads and
// runs; it records nothing.
package check

import (
	"context"

	"gitpf/gitstate"
	"gitpf/internal/policy"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/internal/text"
)

// Subject is a story before a gate, with HEAD at Content.
type Subject struct {
	Repo     *gitstate.Repo
	Config   policy.Config
	Observer Observer
	Story    story.State
	Content  story.Content
	// Files is the story's change.
	Files []gitstate.FileChange
}

// Outcome is what a gate found. It is filled in as far as it goes on a refusal too.
type Outcome struct {
	Evidence story.Evidence
	Waivers  []story.Waiver
	// Lock is set when the gate locked the story's tests.
	Lock *story.Lock
	// To is set when the gate chose one of the phase's routes.
	To string
}

// Check runs a gate. An approval is given through Approve instead.
func (c Subject) Check(ctx context.Context, gate story.Gate) (Outcome, error) {
	outcome := Outcome{Evidence: story.Evidence{Gate: gate.Type}}
	err := RequireLinksFetchable(c.Repo, c.Files)
	if err != nil {
		return outcome, err
	}
	switch gate.Kind {
	case story.TestsFail:
		err = c.testsFail(ctx, &outcome)
	case story.TestsPass:
		err = c.testsPass(ctx, &outcome)
	case story.Command:
		err = c.command(ctx, gate)
	case story.Committed:
		err = c.requireChange()
	case story.ScoutContext:
		err = c.scoutContext(&outcome)
	case story.PlanWritten:
		err = c.planWritten(&outcome)
	case story.GoAhead:
		err = c.goAhead(&outcome)
	case story.PlanChecklist:
		err = c.planChecklist(&outcome)
	case story.Bookkeeping, story.QuickLook:
	case story.Approval, story.Asserted:
		err = c.asserted(gate, &outcome)
	default:
		err = refusal.CannotCheck("UNKNOWN_GATE", "this git pf cannot run a gate of the kind %q", gate.Kind).WithFix("upgrade git pf")
	}
	return outcome, err
}

func (c Subject) requireChange() error {
	if len(c.Files) == 0 {
		return refusal.New("NO_CHANGE", "story %s has changed nothing yet", c.Story.ID).
			WithFix(`commit the work: git pf commit -t TYPE -m "what changed" PATH`)
	}
	return nil
}

// listed names the first few items and counts the rest.
func listed(items []string) string { return text.FirstFew(items, 3) }

// Into puts the outcome, and what it is about, into the event that records a pass.
func (o Outcome) Into(event story.Event, content story.Content) story.Event {
	event.Content, event.Evidence, event.Waivers, event.Lock = &content, &o.Evidence, o.Waivers, o.Lock
	return event
}
