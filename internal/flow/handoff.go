package flow

import (
	"context"
	"slices"
	"strings"

	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/internal/tasks"
)

// ResolveGate returns a story's phase if its gate may be tried. It serves
// Pennyfarthing's exit protocol, whose callers say where they believe the story is.
func ResolveGate(p *project.Project, id, workflow, phase string) (story.State, error) {
	state, err := currentStory(p, id)
	if err != nil {
		return state, err
	}
	if err := requireAt(state, workflow, phase); err != nil {
		return state, err
	}
	if state.Blocked() {
		return state, refusal.New("BLOCKED", "the gate failed %d times in a row: stop and ask a person", state.Failures).
			WithFix("git pf resume %s", state.ID)
	}
	if err := tasks.RequireClosed(state); err != nil {
		return state, err
	}
	if err := requireReady(state); refusal.HasCode(err, "NO_ASSESSMENT") {
		return state, refusal.From(err).WithFix(story.AssessCommand)
	} else if err != nil {
		return state, err
	}
	return state, nil
}

// CompletePhase runs the real gate between two phases. Repeating the move that
// just happened succeeds, and records nothing.
func CompletePhase(ctx context.Context, p *project.Project, id, workflow, from, to string) (project.Result, error) {
	state, err := currentStory(p, id)
	if err != nil {
		return project.Result{}, err
	}
	if justMoved(state, workflow, from, to) {
		return project.Result{State: state, Event: state.Entered}, nil
	}
	if err := requireAt(state, workflow, from); err != nil {
		return project.Result{}, err
	}
	phase := state.Current()
	switch successors := phase.Successors(); {
	case slices.Contains(successors, to):
	case to == phase.Rework:
		return project.Result{}, refusal.New("WRONG_PHASE", "only a rejection leads from %s to %s", from, to).WithFix(`git pf review reject -m "why"`)
	case len(successors) == 0:
		return project.Result{}, refusal.New("LAST_PHASE", "%s is the last phase", from).WithFix("git pf finish")
	default:
		return project.Result{}, refusal.New("WRONG_PHASE", "%s leads to %s, not to %.40q: no phase can be skipped", from, strings.Join(successors, " or "), to).
			WithFix(story.NextCommand)
	}
	result, err := advance(ctx, p, state, to)
	if refusal.HasCode(err, "STORY_MOVED") {
		if now, _ := p.Story(id); justMoved(now, workflow, from, to) {
			return project.Result{State: now, Event: now.Entered}, nil
		}
	}
	return result, err
}

func justMoved(state story.State, workflow, from, to string) bool {
	last := state.Entered
	forward := last.Kind != story.Reopened && last.Kind != story.WentStale
	return forward && strings.EqualFold(state.Workflow.Name, workflow) && last.Phase == from && last.To == to
}

func requireAt(state story.State, workflow, phase string) error {
	switch {
	case !strings.EqualFold(state.Workflow.Name, workflow):
		return refusal.New("WRONG_WORKFLOW", "story %s follows %s, not %.40q", state.ID, state.Workflow.Name, workflow).WithFix("git pf status %s", state.ID)
	case state.Phase != phase:
		return refusal.New("WRONG_PHASE", "story %s is in %s, not %.40q", state.ID, state.Phase, phase).WithFix("git pf status %s", state.ID)
	}
	return nil
}
