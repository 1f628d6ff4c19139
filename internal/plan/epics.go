package plan

import (
	"cmp"
	"slices"
	"strings"

	"gitpf/commits"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// AddEpic records an epic. A milestone that it names is started, if it is new.
func AddEpic(p *project.Project, id string, change Change) (epic Group, err error) {
	err = p.Locked(func() error {
		epic, err = addEpic(p, id, change)
		return err
	})
	return epic, err
}

// InsertEpic adds an epic between one and the next, in the same milestone while that is open.
func InsertEpic(p *project.Project, after string, change Change) (epic Group, err error) {
	err = p.Locked(func() error {
		parent, err := namedEpic(p, after)
		if err != nil {
			return err
		}
		epics, err := All(p.Store, Epic)
		if err != nil {
			return err
		}
		milestone, _, err := Find(p.Store, Milestone, parent.Milestone)
		if err != nil {
			return err
		} else if change.Milestone == nil && milestone.Status == story.Open {
			change.Milestone = &milestone.ID
		}
		epic, err = addEpic(p, IDAfter(parent, epics), change)
		return err
	})
	return epic, err
}

func addEpic(p *project.Project, id string, change Change) (Group, error) {
	epic := Group{Kind: Epic, ID: id}
	if err := RequireNewGroup(p, epic); err != nil {
		return epic, err
	}
	if err := admitChange(p, epic, &change); err != nil {
		return epic, err
	}
	return Add(p.Store, Epic, id, change)
}

// EditEpic changes an open epic.
func EditEpic(p *project.Project, id string, change Change) (epic Group, err error) {
	err = p.Locked(func() error {
		if epic, err = openEpic(p, id); err != nil {
			return err
		}
		if err := admitChange(p, epic, &change); err != nil {
			return err
		}
		epic, err = epic.Edit(p.Store, change)
		return err
	})
	return epic, err
}

// StartEpic adds context, and without any to add requires that the epic has some.
func StartEpic(p *project.Project, id, context string) (Group, error) {
	if context != "" {
		return EditEpic(p, id, Change{Context: context})
	}
	epic, err := openEpic(p, id)
	return epic, cmp.Or(err, requireContext(epic))
}

// openEpic refuses an epic that is unknown or closed.
func openEpic(p *project.Project, id string) (Group, error) {
	epic, err := namedEpic(p, id)
	if err == nil && epic.Status != story.Open {
		err = refusal.New("GROUP_CLOSED", "%s is %s", epic, epic.Status).WithFix(`git pf epic insert --after %s "TITLE"`, epic.ID)
	}
	return epic, err
}

func namedEpic(p *project.Project, id string) (Group, error) {
	if err := story.CheckID(id); err != nil {
		return Group{}, err
	}
	epic, err := Named(p, Epic, id)
	return epic, cmp.Or(err, epic.Readable())
}

// admitChange checks a change and completes it. The caller holds the lock.
func admitChange(p *project.Project, epic Group, change *Change) error {
	if err := checkChange(epic, change); err != nil {
		return err
	}
	if len(change.Add.DependsOn) > 0 {
		epics, err := All(p.Store, Epic)
		if err = cmp.Or(err, RefuseCycle(epic.ID, change.Add.DependsOn, epics)); err != nil {
			return err
		}
		known := NewRoadmap(epics, nil)
		for _, id := range change.Add.DependsOn {
			if known.Section(id) == nil {
				p.Observer.Warn("there is no epic %s yet, and the stories of %s will wait for it", id, epic)
			}
		}
	}
	if change.Milestone == nil || *change.Milestone == "" {
		return nil
	}
	parent, err := Named(p, Milestone, *change.Milestone)
	if refusal.HasCode(err, codeUnknownGroup) {
		parent, err = addGroup(p, Group{Kind: Milestone, ID: *change.Milestone})
	}
	if change.Milestone = &parent.ID; err == nil && parent.Status != story.Open {
		return refusal.New("GROUP_CLOSED", "%s is %s", parent, parent.Status).WithFix("git pf milestone list")
	}
	return err
}

func checkChange(epic Group, change *Change) (err error) {
	if change.Title != nil {
		err, change.Title = project.CheckTitle(*change.Title, `git pf epic add ID "TITLE"`), new(strings.TrimSpace(*change.Title))
	}
	if change.Goal != nil && *change.Goal != "" {
		err = cmp.Or(err, project.CheckText(*change.Goal, "goal", `--goal "TEXT"`))
	}
	if change.Tier != nil {
		tier, unknown := ParseTier(*change.Tier)
		err, change.Tier = cmp.Or(err, unknown), &tier
	}
	if change.Context != "" {
		err = cmp.Or(err, project.CheckText(change.Context, "context", contextCommand(epic)))
	}
	for _, text := range slices.Concat(change.Add.Requirements, change.Add.Criteria) {
		err = cmp.Or(err, project.CheckText(text, "requirement or criterion", "git pf epic add -h"))
	}
	for _, id := range change.Add.DependsOn {
		err = cmp.Or(err, story.CheckID(id))
	}
	return cmp.Or(err,
		requireListed(epic, "requirement", epic.Requirements, change.Drop.Requirements, strings.TrimSpace),
		requireListed(epic, "criterion", epic.Criteria, change.Drop.Criteria, strings.TrimSpace),
		requireListed(epic, "dependency", epic.DependsOn, change.Drop.DependsOn, Epic.Key))
}

func requireListed(epic Group, what string, list, dropped []string, key func(string) string) error {
	for _, item := range dropped {
		if !slices.ContainsFunc(list, func(other string) bool { return key(other) == key(item) }) {
			return refusal.New("NOT_LISTED", "%s has no %s %.70q", epic, what, item).WithFix("git pf epic show %s", epic.ID)
		}
	}
	return nil
}

func contextCommand(epic Group) string {
	return "git pf epic start " + epic.ID + ` -m "what its stories need to know"`
}

func requireContext(epic Group) error {
	if !epic.LacksContext() {
		return nil
	}
	return refusal.New("MISSING_EPIC_CONTEXT", "%s has no context", epic).WithFix("%s", contextCommand(epic))
}

// RequireUnderWay refuses to start a story of an epic that has no context, or that waits for another.
func RequireUnderWay(p *project.Project, epic Group) error {
	if err := requireContext(epic); err != nil || len(epic.DependsOn) == 0 {
		return err
	}
	roadmap, err := ReadRoadmap(p)
	waiting := roadmap.Unfinished(epic)
	if err != nil || len(waiting) == 0 {
		return err
	}
	cause, fix := "it is not finished", "git pf ready --epic "+waiting[0]+", or "
	if obstacle := roadmap.Obstacle(waiting[0]); obstacle != "" {
		cause, fix = obstacle, ""
	} else if len(waiting) > 1 {
		cause = "they are not finished"
	}
	return refusal.New("EPIC_NOT_READY", "%s depends on epic %s: %s", epic, commits.Shorten(strings.Join(waiting, ", "), 100), cause).
		WithFix("%sgit pf epic edit %s --drop-dependency %s", fix, epic.ID, waiting[0])
}
