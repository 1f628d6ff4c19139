// Package gate says what evidence is enough to leave a phase. A gate does no I/O, so
// the commands that move a story and the audit that reads its record share one judge.
package gate

import (
	"slices"

	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// Gate is one kind of gate.
type Gate struct {
	Kind story.GateKind
	// Aliases are other types by which a workflow may name it.
	Aliases []string
	// Wants says in a few words what it rests on.
	Wants string
	// Needs lists the checks that gather its evidence, the cheapest first.
	Needs []string
	// Lasting means that it must hold again at a Closing gate, if the change has moved on since.
	Lasting, Closing bool
	// Judge is asked before each check too, so that a cheap refusal saves a test run.
	Judge func(story.State, Evidence) Verdict
}

// All lists the gates.
func All() []Gate {
	return []Gate{
		testsFail(), testsPass(), approval(), command(), committed(), bookkeeping(), asserted(), finishing(),
		quickLook(), scoutContext(), planWritten(), goAhead(), planChecklist(),
		briefWritten(), researchWritten(), roadmapWritten(),
	}
}

// Verdict is a gate's answer. The zero value is a pass.
type Verdict struct {
	Refusal error
	// Waits means that nothing is against the story so far, and a check is yet to run.
	Waits bool
	// To is set where the gate chose one of the phase's routes, and Warning may say why.
	To, Warning string
	// Asserted and Checklist are what the pass rests on, for the record.
	Asserted  bool
	Checklist []story.Check
}

func refuse(err error) Verdict { return Verdict{Refusal: err} }

// Of returns the gate of a kind. One that this release lacks refuses everything.
func Of(kind story.GateKind) Gate {
	gates := All()
	if at := slices.IndexFunc(gates, func(g Gate) bool { return g.Kind == kind }); at >= 0 {
		return gates[at]
	}
	return Gate{Kind: kind, Wants: "the evidence", Judge: func(story.State, Evidence) Verdict {
		return refuse(refusal.CannotCheck("UNKNOWN_GATE", "this git pf cannot run a gate of the kind %q", kind).WithFix("upgrade git pf"))
	}}
}

// KindOf finds what runs for a workflow's gate type. A type that no gate has is only asserted.
func KindOf(gateType string) story.GateKind {
	for _, g := range All() {
		// No phase has the finishing gate: it comes after the last.
		if g.Kind != story.Finishing && (string(g.Kind) == gateType || slices.Contains(g.Aliases, gateType)) {
			return g.Kind
		}
	}
	return story.Asserted
}

// Outlived lists the phases whose lasting gates must be tried again, along with a closing one.
// Where no gate on the story's way has asked for the proof, the last phase does.
func Outlived(state story.State, closing story.Gate, content story.Content) []story.Phase {
	// A patch lands on a story that may be red, and is held to that story's gates.
	if !Of(closing.Kind).Closing || state.Interrupts != "" {
		return nil
	}
	var passed []story.Phase
	current := []story.Gate{closing}
	for _, event := range state.Counted() {
		phase, _ := state.Workflow.Phase(event.Phase)
		if phase.Gate == nil || !event.Passes() || event.Content == nil {
			continue
		}
		// An approval that still holds is of the present change, on whatever base.
		if state.Approval != nil && event.ID == state.Approval.ID || event.Content.Tree == content.Tree || event.Content.Digest.Files != "" && event.Content.Digest == content.Digest {
			current = append(current, *phase.Gate)
		}
		if Of(phase.Gate.Kind).Lasting && !slices.ContainsFunc(passed, func(p story.Phase) bool { return p.Name == phase.Name }) {
			passed = append(passed, phase)
		}
	}
	proves := story.Gate{Type: string(story.TestsPass), Kind: story.TestsPass}
	if content.Tree != content.BaseTree && !slices.ContainsFunc(passed, func(phase story.Phase) bool { return includes(*phase.Gate, proves) }) {
		passed = append(passed, story.Phase{Name: state.Phase, Gate: &proves})
	}
	return slices.DeleteFunc(passed, func(phase story.Phase) bool {
		return slices.ContainsFunc(current, func(other story.Gate) bool { return includes(other, *phase.Gate) })
	})
}

// includes reports whether one gate gathers all that another does.
func includes(one, other story.Gate) bool {
	needs := Of(one.Kind).Needs
	return one.Command == other.Command && !slices.ContainsFunc(Of(other.Kind).Needs, func(need string) bool { return !slices.Contains(needs, need) })
}
