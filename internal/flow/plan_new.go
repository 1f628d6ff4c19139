package flow

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gitpf/branching"
	"gitpf/internal/policy"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// PlanRequest asks for a story on the plan workflow.
type PlanRequest struct {
	Name, Wish string
	// SkipScout is the reason for going straight to the planner, or nil.
	SkipScout *string
	// Project asks for a new project's brief and roadmap, in place of a change.
	Project bool
}

// Check refuses a request that is wrong in any repository.
func (r PlanRequest) Check() error {
	err := cmp.Or(project.CheckTitle(r.Name, `git pf plan new NAME -m "what you want"`), project.CheckOptionalText(r.Wish, "wish"))
	switch {
	case err != nil || r.SkipScout == nil:
		return err
	case r.Project:
		return refusal.BadUsage("a new project has no scout to skip").WithFix("leave --skip-scout out")
	}
	return project.CheckText(*r.SkipScout, "reason", `--skip-scout "one line in a known file"`)
}

// NewPlan starts a story that is scouted and planned before it is built, or one that plans a project.
func NewPlan(ctx context.Context, p *project.Project, request PlanRequest) (project.Result, error) {
	if err := request.Check(); err != nil {
		return project.Result{}, err
	}
	workflow := "plan"
	if request.Project {
		workflow = "project"
	}
	started, err := Start(ctx, p, StartRequest{
		ID: branching.Slug(request.Name), Title: request.Name, Description: strings.TrimSpace(request.Wish), Request: policy.Request{Workflow: workflow},
	})
	if err != nil {
		return project.Result{}, err
	}
	state := started.State
	if err := os.MkdirAll(filepath.Join(p.Repo.Root, state.Folder), 0o777); err != nil || request.SkipScout == nil {
		return started.Result, err
	}
	to, err := destination(state, story.OnSkipScout)
	if err != nil {
		return project.Result{}, err
	}
	c, err := p.Examine(state)
	if err != nil {
		return project.Result{}, err
	}
	event := p.NewEvent(state, story.Moved, *request.SkipScout)
	event.To, event.Content, event.Evidence = to, &c.Content, &story.Evidence{Gate: string(story.QuickLook)}
	event.Waivers = skippedScout(state, to, *request.SkipScout)
	return p.Record(state, event, project.WithHandoff(c.Config, *request.SkipScout))
}

// giveFolder names the folder of a story whose gates read artifacts, and puts it in the instructions.
func (o *opening) giveFolder() {
	if !o.start.Workflow.Has(story.ScoutContext, story.PlanWritten, story.PlanChecklist, story.BriefWritten, story.ResearchWritten, story.RoadmapWritten) {
		return
	}
	o.start.Folder = path.Join(o.config.Plan.Dir, time.Now().Format(time.DateOnly)+"-"+o.id)
	phases := slices.Clone(o.start.Workflow.Phases)
	for i := range phases {
		phases[i].Instructions = strings.ReplaceAll(phases[i].Instructions, "{folder}", o.start.Folder)
	}
	o.start.Workflow.Phases = phases
}
