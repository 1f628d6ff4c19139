package story

import (
	"slices"

	"gitpf/verify"
)

// Plan is what a plan file says of a story, apart from its tasks and checkpoints.
type Plan struct {
	// Source is the file's path when it was read, and Digest the SHA-256 of its text.
	Source    string `json:"source"`
	Digest    string `json:"digest"`
	Objective string `json:"objective,omitempty"`
	// Wave is zero where the plan names none.
	Wave         int               `json:"wave,omitempty"`
	Requirements []string          `json:"requirements,omitempty"`
	Files        []string          `json:"files,omitempty"`
	MustHaves    *verify.MustHaves `json:"must_haves,omitempty"`
}

func (p *Plan) files() []string {
	if p == nil {
		return nil
	}
	return p.Files
}

// Import says where a story came from. Nothing in it counts as a gate that ran.
type Import struct {
	// Tool is one of pan, gsd, pennyfarthing and pi.
	Tool    string   `json:"tool"`
	Sources []string `json:"sources"`
	// Originals are the digests under which the sources are kept.
	Originals []string `json:"originals,omitempty"`
	// Status is planned, done or abandoned.
	Status Status `json:"status"`
	// Said is the other tool's word for the status.
	Said string `json:"said,omitempty"`
	// History is what the other tool recorded: handoffs, assessments, a summary.
	History []string `json:"history,omitempty"`
}

// adopt replaces the plan, and the tasks and checkpoints that came with the last one.
func (s *State) adopt(event Event) {
	if event.Plan != nil {
		kept := Without(s.Scope, s.Plan.files())
		s.Plan, s.Scope, s.MustHaves = event.Plan, slices.Concat(kept, event.Plan.Files), event.Plan.MustHaves
	}
	s.Tasks, s.Checkpoints = slices.Clone(s.Tasks), slices.Clone(s.Checkpoints)
	for i := range s.Tasks {
		s.Tasks[i].replan(slices.ContainsFunc(event.Tasks, func(t Task) bool { return t.Key == s.Tasks[i].Key }))
	}
	for i := range s.Checkpoints {
		s.Checkpoints[i].replan(slices.ContainsFunc(event.Checkpoints, func(c Checkpoint) bool { return c.Key == s.Checkpoints[i].Key }))
	}
}

// followsSource reports whether an import may still change the story.
func (s *State) followsSource() bool {
	return !s.HasBegun() && !slices.ContainsFunc(s.Events, func(e Event) bool { return e.Kind == Replanned })
}

// takeImport leaves a story alone that has begun here meanwhile.
func (s *State) takeImport(event Event) {
	if !s.followsSource() {
		return
	}
	s.Import, s.Status = event.Import, event.Import.Status
	s.adopt(event)
	// The clone that imported may not have seen another's edits.
	card := *event.Card
	for _, earlier := range s.Events {
		if earlier.Kind == Edited {
			card = card.With(s.Card, earlier.Fields)
		}
	}
	s.setCard(card)
}
