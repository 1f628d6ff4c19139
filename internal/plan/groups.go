package plan

import (
	"cmp"
	"slices"
	"strings"

	"gitpf/branching"
	"gitpf/internal/policy"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/internal/trunk"
)

// StartMilestone records a milestone. Without a version it takes the suggested one.
func StartMilestone(p *project.Project, version, title string) (milestone Group, err error) {
	if title != "" {
		if err := project.CheckTitle(title, ""); err != nil {
			return milestone, err
		}
	}
	if version == "" {
		if _, version, err = Milestones(p); err != nil {
			return milestone, err
		}
	}
	err = p.Locked(func() error {
		milestone, err = addGroup(p, Group{Kind: Milestone, ID: version, Title: strings.TrimSpace(title)})
		return err
	})
	return milestone, err
}

// Milestones lists the milestones by version, and suggests the next from the target's commits.
func Milestones(p *project.Project) (all []Group, next string, err error) {
	if all, err = All(p.Store, Milestone); err != nil {
		return nil, "", err
	}
	head, err := p.Repo.Head()
	if err != nil {
		return nil, "", err
	}
	target, err := trunk.Configured(p.Repo, head)
	if err != nil {
		return nil, "", err
	}
	tips, err := trunk.Tips(p.Repo, target)
	if err != nil {
		return nil, "", err
	}
	next, err = branching.NextVersion(p.Repo, tips[0])
	return all, next, err
}

func addGroup(p *project.Project, group Group) (Group, error) {
	if err := RequireNewGroup(p, group); err != nil {
		return group, err
	}
	return Add(p.Store, group.Kind, group.ID, Change{Title: &group.Title})
}

// RequireNewGroup refuses an id that is invalid or taken.
func RequireNewGroup(p *project.Project, group Group) error {
	if err := group.Kind.CheckID(group.ID); err != nil {
		return err
	}
	existing, err := Named(p, group.Kind, group.ID)
	if refusal.HasCode(err, codeUnknownGroup) {
		return nil
	}
	return cmp.Or[error](err, refusal.New("GROUP_EXISTS", "%s exists already", existing).WithFix("choose another id"))
}

const codeUnknownGroup = "UNKNOWN_GROUP"

// Named finds an epic or milestone. With no id it takes the only open one, or else the last.
func Named(p *project.Project, kind Kind, id string) (Group, error) {
	if group, found, err := Find(p.Store, kind, id); found || err != nil {
		return group, err
	}
	var all []Group
	if id == "" {
		var err error
		if all, err = All(p.Store, kind); err != nil {
			return Group{}, err
		}
	}
	if len(all) == 0 {
		fix := map[Kind]string{Epic: `git pf epic add ID "TITLE"`, Milestone: "git pf milestone start VERSION"}[kind]
		return Group{}, refusal.New(codeUnknownGroup, "there is no %s", strings.TrimSpace(string(kind)+" "+id)).WithFix("%s", fix)
	}
	open := slices.DeleteFunc(slices.Clone(all), func(g Group) bool { return g.Status != story.Open })
	switch len(open) {
	case 0:
		return all[len(all)-1], nil
	case 1:
		return open[0], nil
	}
	return Group{}, refusal.BadUsage("several %ss are open", kind).WithFix("git pf %s finish %s", kind, open[0].ID)
}

// Members lists a group's stories. An open group also has those that were started before it was added.
func Members(p *project.Project, group Group) ([]story.Summary, error) {
	epics := []Group{group}
	if group.Kind == Milestone {
		all, err := All(p.Store, Epic)
		if err != nil {
			return nil, err
		}
		epics = slices.DeleteFunc(all, func(epic Group) bool { return !Milestone.Same(group.ID, epic.Milestone) })
	}
	roadmap := NewRoadmap(epics, nil)
	board, err := p.Board()
	return slices.DeleteFunc(board, func(s story.Summary) bool {
		if group.Kind == Milestone && s.Milestone != "" {
			return !Milestone.Same(group.ID, s.Milestone)
		}
		return roadmap.SectionOf(&s) == nil
	}), err
}

// GroupBranch names the branch that a group's stories share, or "" if the strategy gives it none.
func GroupBranch(p *project.Project, group Group, config policy.Config) (string, error) {
	strategy, names := branching.Milestone, branching.Names{Milestone: group.ID, Title: cmp.Or(group.Title, string(group.Kind))}
	if group.Kind == Epic {
		strategy, names.Phase, names.Milestone = branching.Phase, group.ID, group.Milestone
	}
	if config.Branching.Strategy != string(strategy) {
		return "", nil
	}
	// A branch that is in use outlasts a change of the template.
	stories, err := Members(p, group)
	if err != nil {
		return "", err
	}
	if at := slices.IndexFunc(stories, func(s story.Summary) bool { return s.Shared && s.Branch != s.Target }); at >= 0 {
		return stories[at].Branch, nil
	}
	return project.BranchName(config.Branching.Template(strategy), names)
}
