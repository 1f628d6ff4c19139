package story

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"gitpf/gitstate"
)

// The files in a story's folder.
const (
	ScoutFile  = "scout-context.md"
	PlanFile   = "plan.md"
	ReviewFile = "review.md"
)

// The routes that planning gates take. OnRevise and Go are the answers to a go-ahead.
const (
	OnSkipScout    = "skip-scout"
	OnScopeChanged = "scope-changed"
	OnRevise       = "revise"
	Go             = "go"
)

// Artifacts are the blobs that a gate saw in the story's folder. One that is missing or blank is "".
type Artifacts struct {
	Scout  gitstate.OID `json:"scout_context,omitempty"`
	Plan   gitstate.OID `json:"plan,omitempty"`
	Review gitstate.OID `json:"review,omitempty"`
	// Document is the one of a new project's documents that the gate is about.
	Document gitstate.OID `json:"document,omitempty"`
}

// Has reports whether some phase has a gate of one of the kinds.
func (w Workflow) Has(kinds ...GateKind) bool {
	return slices.ContainsFunc(w.Phases, func(p Phase) bool { return slices.ContainsFunc(kinds, p.Checks) })
}

// Route returns where an event leads from the phase, or "".
func (p Phase) Route(on string) string {
	for _, route := range p.Routes {
		if route.On == on {
			return route.To
		}
	}
	return ""
}

// Artifact gives the path of a file in the story's folder.
func (s State) Artifact(name string) string { return path.Join(s.Folder, name) }

// IsArtifact reports whether a path is in the story's folder.
func (s State) IsArtifact(name string) bool {
	return s.Folder != "" && strings.HasPrefix(name, s.Folder+"/")
}

// IsDraft reports whether nothing has been promised yet, so that a change of what is asked is no waiver.
func (s State) IsDraft() bool {
	wentAhead := func(event Event) bool {
		from, _ := s.Workflow.Phase(event.Phase)
		return event.Kind == Moved && from.Checks(GoAhead) && event.To != from.Route(OnRevise)
	}
	// The answer is the promise, though the story has yet to move.
	answered := s.Current().Checks(GoAhead) && s.MayGo()
	return !s.HasBegun() || s.Workflow.Has(GoAhead) && !answered && !slices.ContainsFunc(s.Events, wentAhead)
}

// LastPass returns the newest event that passed a gate of the kind.
func (s State) LastPass(kind GateKind) (Event, bool) {
	for _, event := range slices.Backward(s.Events) {
		if phase, _ := s.Workflow.Phase(event.Phase); event.Kind == Moved && !event.void && phase.Checks(kind) {
			return event, true
		}
	}
	return Event{}, false
}

// MayGo reports whether a person answered the latest go-ahead with go.
func (s State) MayGo() bool {
	for _, checkpoint := range slices.Backward(s.Checkpoints) {
		if checkpoint.goAhead {
			return checkpoint.Status == Done && checkpoint.Answer == Go && !checkpoint.Automatic
		}
	}
	return false
}

// askGoAhead gives each stay before a go-ahead gate its own checkpoint, and drops one that
// was left unanswered. The fold does it, so that no way into the phase comes without one.
func (s *State) askGoAhead() {
	if !s.Workflow.Has(GoAhead) {
		return
	}
	asked := 0
	s.Checkpoints = slices.Clone(s.Checkpoints)
	for i, checkpoint := range s.Checkpoints {
		if checkpoint.goAhead {
			if asked++; checkpoint.IsOpen() {
				s.Checkpoints[i].Status = Dropped
			}
		}
	}
	if !s.Current().Checks(GoAhead) {
		return
	}
	detail, onGo := "Read the tasks: git pf task list", "Start the work"
	if s.Workflow.BeginsProject() {
		detail, onGo = "Read "+BriefFile+" and "+RoadmapFile+" in "+s.Folder, "Enter the roadmap in the backlog"
	} else if s.Folder != "" {
		detail = "Read " + s.Artifact(PlanFile) + ", and the tasks: git pf task list"
	}
	s.takeItems(Event{Checkpoints: []Checkpoint{{
		Item: Item{Key: KeyOf(string(GoAhead), strconv.Itoa(asked)), Text: "Go ahead with the plan?"},
		Type: Decision, Detail: detail, AlwaysAsk: true, goAhead: true,
		Options: []Option{{ID: Go, Name: onGo}, {ID: OnRevise, Name: "Back to the planner"}},
	}}})
}
