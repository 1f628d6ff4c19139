// Package flow moves a story: start, next, review, finish, reopen, pause, abandon and waive.
package flow

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"gitpf/internal/check"
	"gitpf/internal/gate"
	"gitpf/internal/plan"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/internal/tasks"
)

// Assess records what the phase's owner has to say before leaving it.
func Assess(p *project.Project, id, text string) (project.Result, error) {
	if err := project.CheckText(text, "assessment", story.AssessCommand); err != nil {
		return project.Result{}, err
	}
	state, err := p.OpenStory(id)
	if err != nil {
		return project.Result{}, err
	}
	return p.Record(state, p.NewEvent(state, story.Assessed, text), nil)
}

// NextRequest asks to leave the phase. A nil text was not given.
type NextRequest struct {
	Story      string
	Assessment *string
	// Bypass is the reason for leaving red without a failing test.
	Bypass *string
	// On names the event that picks one of the phase's routes.
	On string
}

// Next records the assessment, runs the phase's gate, and moves the story on.
func Next(ctx context.Context, p *project.Project, request NextRequest) (project.Result, error) {
	state, err := currentStory(p, request.Story)
	if err != nil {
		return project.Result{}, err
	}
	to, err := destination(state, request.On)
	if err != nil {
		return project.Result{}, err
	}
	if request.Bypass != nil {
		if err := checkBypass(state, *request.Bypass); err != nil {
			return project.Result{}, err
		}
	}
	if request.Assessment != nil {
		if err := project.CheckText(*request.Assessment, "assessment", story.NextCommand); err != nil {
			return project.Result{}, err
		}
		assessed, err := p.Record(state, p.NewEvent(state, story.Assessed, *request.Assessment), nil)
		if err != nil {
			return project.Result{}, err
		}
		state = assessed.State
	}
	if request.Bypass != nil {
		return bypass(ctx, p, state, to, *request.Bypass)
	}
	return advance(ctx, p, state, to)
}

// destination is the phase that a pass leads to, unless the gate chooses another.
func destination(state story.State, on string) (string, error) {
	phase := state.Current()
	if state.InLastPhase() {
		return "", refusal.New("LAST_PHASE", "story %s is in %s, its last phase", state.ID, state.Phase).WithFix("git pf finish")
	}
	if on == "" && phase.Next != "" {
		return phase.Next, nil
	}
	if to := phase.Route(on); to != "" {
		return to, nil
	}
	var events []string
	for _, route := range phase.Routes {
		events = append(events, route.On)
	}
	if len(events) == 0 {
		return "", refusal.BadUsage("%s has one way on, so it takes no --on", state.Phase).WithFix("git pf next")
	}
	return "", refusal.New("NEEDS_ROUTE", "where %s leads depends on what happened", state.Phase).
		WithFix("git pf next --on EVENT, with one of: %s", strings.Join(events, ", "))
}

func checkBypass(state story.State, reason string) error {
	if !state.Current().Checks(story.TestsFail) {
		return refusal.New("BYPASS_NOT_ALLOWED", "--bypass waives only red, and story %s is in %s", state.ID, state.Phase).
			WithFix(story.NextCommand)
	}
	return project.CheckText(reason, "reason", `git pf next --bypass "docs only"`)
}

func bypass(ctx context.Context, p *project.Project, state story.State, to, reason string) (project.Result, error) {
	if entry, pending := state.PendingEntryGate(); pending {
		return project.Result{}, gate.NeedsAssertion(entry)
	}
	state, err := tasks.RequireNothingWaiting(ctx, p, state)
	if err != nil {
		return project.Result{}, err
	}
	c, err := prepare(p, state)
	if err != nil {
		return project.Result{}, err
	}
	event := p.NewEvent(state, story.Moved, reason)
	event.To, event.Content = to, &c.Content
	event.Evidence = &story.Evidence{Gate: state.Current().Gate.Type}
	event.Waivers = []story.Waiver{{Kind: story.BypassedRed, Reason: reason}}
	return p.Record(state, event, project.WithHandoff(c.Config, reason))
}

// advance gathers, judges and records: it leaves the phase by its gate.
func advance(ctx context.Context, p *project.Project, state story.State, to string) (project.Result, error) {
	state, err := tasks.RequireNothingWaiting(ctx, p, state)
	if err != nil {
		return project.Result{}, err
	}
	unready := requireReady(state)
	if unready != nil && !refusal.HasCode(unready, "NO_ASSESSMENT") {
		return project.Result{}, unready
	}
	c, err := prepare(p, state)
	// Work is committed before it is assessed.
	if unready != nil && !refusal.HasCode(err, "UNCOMMITTED") {
		return project.Result{}, unready
	} else if err != nil {
		return project.Result{}, err
	}
	if state, err = importPlan(p, c); err != nil {
		return project.Result{}, err
	}
	c.Story = state
	if next, _ := state.Workflow.Phase(to); next.Checks(story.Approval) {
		if err := c.RequireMended(); err != nil {
			return project.Result{}, err
		}
	}
	e, route := gate.Evidence{Content: c.Content}, ""
	if guard := state.Current().Gate; guard != nil {
		e.Guard = *guard
		if route, err = try(ctx, p, c, &e); err != nil {
			return project.Result{}, failedAttempt(p, c, e, err)
		}
	}
	event := e.Into(p.NewEvent(state, story.Moved, ""))
	event.To, event.Waivers = cmp.Or(route, to), append(event.Waivers, skippedScout(state, to, assessment(state))...)
	if err := takeRoadmap(p, c, event.To); err != nil {
		return project.Result{}, err
	}
	result, err := p.Record(state, event, project.WithHandoff(c.Config, assessment(state)))
	if err == nil {
		offerTemplate(p, result.State)
	}
	return result, err
}

// importPlan takes the committed plan.md into the story, before the gate that judges its tasks.
func importPlan(p *project.Project, c check.Subject) (story.State, error) {
	if !c.Story.Current().Checks(story.PlanWritten) {
		return c.Story, nil
	}
	written, err := c.Artifact(story.PlanFile)
	if err != nil || written.ID == "" {
		return c.Story, err
	}
	read, err := plan.AddPlan(p, c.Story.ID, filepath.Join(p.Repo.Root, written.Path))
	return read.State, err
}

// skippedScout gives the waiver for a move that goes round the scout.
func skippedScout(state story.State, to, reason string) []story.Waiver {
	if phase := state.Current(); !phase.Checks(story.QuickLook) || to != phase.Route(story.OnSkipScout) {
		return nil
	}
	return []story.Waiver{{Kind: story.SkippedScout, Reason: reason}}
}
