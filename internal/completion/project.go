package completion

import (
	"io/fs"
	"slices"

	"gitpf/internal/agents/role"
	"gitpf/internal/grants"
	"gitpf/internal/plan"
	"gitpf/internal/policy"
	"gitpf/internal/project"
	"gitpf/internal/story"
)

// ask gives nothing where the project or the thing cannot be read: a key press is no time to explain.
func ask[T any](l *line, read func(*project.Project) (T, error)) (nothing T) {
	p, err := l.open()
	if err != nil {
		return nothing
	}
	found, err := read(p)
	if err != nil {
		return nothing
	}
	return found
}

func (l *line) stories(only ...story.Status) Answer {
	return offer(ask(l, (*project.Project).Board), func(s story.Summary) Offer {
		if len(only) > 0 && !slices.Contains(only, s.Status) {
			return Offer{}
		}
		return Offer{s.Story, s.Title}
	})
}

func (l *line) state() story.State {
	return ask(l, func(p *project.Project) (story.State, error) { return p.Story(l.story) })
}

func (l *line) tasks() Answer {
	return offer(l.state().Tasks, func(task story.Task) Offer { return Offer{task.ID, task.Text} })
}

func (l *line) checkpoints() Answer {
	return offer(l.state().DueCheckpoints(), func(due story.Checkpoint) Offer { return Offer{due.ID, due.Text} })
}

func (l *line) options() Answer {
	var options []story.Option
	for _, due := range l.state().DueCheckpoints() {
		options = append(options, due.Options...)
	}
	return offer(options, func(option story.Option) Offer { return Offer{option.ID, option.Name} })
}

func groupOffer(group plan.Group) Offer { return Offer{group.ID, group.Title} }

func (l *line) epics() Answer { return offer(ask(l, plan.Epics), groupOffer) }

func (l *line) milestones() Answer {
	return offer(ask(l, func(p *project.Project) ([]plan.Group, error) {
		all, _, err := plan.Milestones(p)
		return all, err
	}), groupOffer)
}

func (l *line) grants(wanted func(grants.Grant) bool) Answer {
	return offer(ask(l, grants.Live), func(grant grants.Grant) Offer {
		if !wanted(grant) {
			return Offer{}
		}
		return Offer{grant.ID, string(grant.Tool) + " " + grant.Scope}
	})
}

func (l *line) definitions() []policy.Definition {
	return ask(l, func(p *project.Project) (policy.Catalog, error) { return policy.WorkflowsOnDisk(p.Repo) }).All()
}

func (l *line) workflows() Answer {
	return offer(l.definitions(), func(workflow policy.Definition) Offer { return Offer{workflow.Name, workflow.Description} })
}

// phases are those of one workflow, or with no name those of all.
func (l *line) phases(workflow string) Answer {
	var names []string
	for _, definition := range l.definitions() {
		for _, phase := range definition.Phases {
			if (workflow == "" || workflow == definition.Name) && !slices.Contains(names, phase.Name) {
				names = append(names, phase.Name)
			}
		}
	}
	return plain(names...)
}

func (l *line) entries(list func(fs.FS) []role.Entry) Answer {
	found := ask(l, func(p *project.Project) ([]role.Entry, error) { return list(p.Files()), nil })
	return offer(found, func(entry role.Entry) Offer { return Offer{entry.Name, entry.Summary} })
}

func (l *line) remotes() Answer {
	return plain(ask(l, func(p *project.Project) ([]string, error) { return p.Repo.Remotes() })...)
}
