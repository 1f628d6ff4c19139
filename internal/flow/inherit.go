package flow

import (
	"slices"

	"gitpf/internal/project"
	"gitpf/internal/story"
)

// inherit gives a story that adopts an abandoned one's work that story's lock, waivers, open findings and standing rejections.
func inherit(p *project.Project, start *story.Event) error {
	content := start.Content
	if content.Tree == content.BaseTree {
		return nil
	}
	work, err := p.Repo.Commits(content.Commit, content.Base)
	if err != nil {
		return err
	}
	named, keys := map[string]bool{}, project.OnBranch(start.Start.Branch)
	for _, commit := range work {
		for _, id := range story.NamedIn(commit) {
			named[id], keys = true, append(keys, project.Named(id))
		}
	}
	earlier, err := p.StoriesWith(keys...)
	if err != nil {
		return err
	}
	// The newest has inherited from those before it.
	var last story.State
	for _, summary := range earlier {
		if summary.Status != story.Abandoned || !named[summary.Story] && summary.Branch != start.Start.Branch {
			continue
		}
		state, err := story.Load(p.Store, summary.Story)
		if err != nil {
			return err
		}
		if state.HasBegun() && (last.ID == "" || state.Began.At.After(last.Began.At)) {
			last = state
		}
	}
	if last.ID == "" {
		return nil
	}
	start.Waivers, start.Start.Inherited = last.Waivers, last.ObjectionsToHandOn()
	start.Tasks = slices.DeleteFunc(last.OpenTasks(), func(task story.Task) bool { return task.Finding == "" })
	for i := range start.Tasks {
		start.Tasks[i].ID = ""
	}
	if last.LockedOn != nil {
		start.Lock = &last.Lock
		start.Lock.On = last.LockedOn
	}
	if start.Lock != nil || len(start.Waivers)+len(start.Tasks)+len(start.Start.Inherited) > 0 {
		p.Observer.Warn("this work was story %s's, whose locked tests, waivers, rejections and open findings come with it", last.ID)
	}
	return nil
}
