package story

import "slices"

// Workflow is the path a story walks. The start event holds a copy, so a story
// folds the same way in every clone, whatever happens to the policy later.
type Workflow struct {
	Name string `json:"name"`
	// Phases is never empty. The last one has no gate, and is left by finishing.
	Phases []Phase `json:"phases"`
}

// Phase is one step of a workflow, with every way out of it resolved.
type Phase struct {
	Name         string `json:"name"`
	Agent        string `json:"agent"`
	Instructions string `json:"instructions,omitempty"`
	Gate         *Gate  `json:"gate,omitempty"`
	// EntryGate is asserted within the phase, before Gate is tried.
	EntryGate *Gate `json:"entry_gate,omitempty"`
	// Next is empty in the last phase, and where only Routes lead on.
	Next   string  `json:"next,omitempty"`
	Routes []Route `json:"routes,omitempty"`
	// Interactive gives its agent the terminal, where there is one.
	Interactive bool `json:"interactive,omitempty"`
	// Tandem is nil where the owner works alone.
	Tandem *Tandem `json:"tandem,omitempty"`
	// Rework is where a rejection leads. Only approval gates have one.
	Rework string `json:"rework,omitempty"`
}

// Route leads to another phase when a named event has happened.
type Route struct {
	On string `json:"on"`
	To string `json:"to"`
}

// Gate guards the way out of a phase.
type Gate struct {
	// Type is the name that the workflow uses; Kind is what runs for it.
	Type string   `json:"type"`
	Kind GateKind `json:"kind"`
	// File is the gate file's name without folder or ending, as "tests-pass".
	File      string `json:"file"`
	Condition string `json:"condition,omitempty"`
	Command   string `json:"command,omitempty"`
}

// GateKind selects the check behind a gate.
type GateKind string

// The checks that a gate can run.
const (
	TestsFail GateKind = "tests_fail"
	TestsPass GateKind = "tests_pass"
	Approval  GateKind = "approval"
	Command   GateKind = "command"
	// Committed asks only that the story has a committed change.
	Committed GateKind = "committed"
	// Bookkeeping asks that the story's record exists and is in step, which the ledger ensures.
	Bookkeeping GateKind = "bookkeeping"
	// The gates of a plan, in their order. docs/planning.md says what each asks for.
	QuickLook     GateKind = "quick_look"
	ScoutContext  GateKind = "scout_context"
	PlanWritten   GateKind = "plan_written"
	GoAhead       GateKind = "go_ahead"
	PlanChecklist GateKind = "plan_checklist"
	// Finishing comes after the last phase.
	Finishing GateKind = "finishing"
	// Asserted cannot be run: somebody must say that it holds.
	Asserted GateKind = "asserted"
)

// Index returns the position of the named phase, or -1.
func (w Workflow) Index(name string) int {
	return slices.IndexFunc(w.Phases, func(p Phase) bool { return p.Name == name })
}

// Phase looks a phase up by name.
func (w Workflow) Phase(name string) (Phase, bool) {
	i := w.Index(name)
	if i < 0 {
		return Phase{}, false
	}
	return w.Phases[i], true
}

// PhaseNames lists the phases in order.
func (w Workflow) PhaseNames() []string {
	names := make([]string, len(w.Phases))
	for i, p := range w.Phases {
		names[i] = p.Name
	}
	return names
}

// Checks reports whether the phase's gate is of the given kind.
func (p Phase) Checks(kind GateKind) bool {
	return p.Gate != nil && p.Gate.Kind == kind
}

// Successors lists the phases that passing this one can lead to.
func (p Phase) Successors() []string {
	var names []string
	if p.Next != "" {
		names = append(names, p.Next)
	}
	for _, route := range p.Routes {
		if !slices.Contains(names, route.To) {
			names = append(names, route.To)
		}
	}
	return names
}

// IsSetup reports whether starting a story does all that the phase asks for.
func (p Phase) IsSetup() bool {
	settled := func(g *Gate) bool { return g == nil || g.Kind == Bookkeeping }
	return p.Name == "setup" && p.Next != "" && settled(p.Gate) && settled(p.EntryGate)
}
