package flow

import (
	"cmp"
	"os"
	"path/filepath"

	"gitpf/gitstate"
	"gitpf/internal/charter"
	"gitpf/internal/check"
	"gitpf/internal/gate"
	"gitpf/internal/plan"
	"gitpf/internal/project"
	"gitpf/internal/story"
)

// offerTemplate puts the form of the phase's document in the story's folder, unless a file is there.
func offerTemplate(p *project.Project, state story.State) {
	guard := state.Current().Gate
	if guard == nil || guard.Kind.Document() == "" {
		return
	}
	name := guard.Kind.Document()
	path := filepath.Join(p.Repo.Root, state.Artifact(name))
	if _, err := os.Lstat(path); err == nil {
		return
	}
	form, err := charter.Template(name)
	if err = cmp.Or(err, os.MkdirAll(filepath.Dir(path), 0o777), gitstate.ReplaceFile(path, form, 0o666)); err != nil {
		p.Observer.Warn("could not write the form %s: %v", state.Artifact(name), err)
	}
}

// takeRoadmap holds a roadmap that has passed its gate against the backlog, and enters it there on a person's go.
// That comes before the move is recorded, so a kill leaves the story where git pf next does the rest.
func takeRoadmap(p *project.Project, c check.Subject, to string) error {
	phase, take := c.Story.Current(), plan.Clashes
	if c.Story.Workflow.BeginsProject() && phase.Checks(story.GoAhead) && to != phase.Route(story.OnRevise) {
		take = plan.Enter
	} else if !phase.Checks(story.RoadmapWritten) {
		return nil
	}
	roadmap, faults, err := c.Roadmap()
	if err == nil && len(faults) == 0 {
		faults, err = take(p, roadmap)
	}
	return cmp.Or(err, gate.RequireFaultless(faults))
}
