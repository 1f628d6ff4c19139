package report

import (
	"slices"
	"strings"

	"gitpf/internal/plan"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// Filter picks stories. One must match some value of each list that is not empty, in any letter case.
type Filter struct {
	Epics, Statuses, Phases, Owners, Types, Tags, Priorities []string
}

const importedStatus = "imported"

// Check refuses values that no story can have.
func (f Filter) Check() error {
	statuses := []string{string(story.Planned), string(story.Open), string(story.Done), string(story.Abandoned), string(story.Damaged), importedStatus}
	if err := requireAmong("status", f.Statuses, statuses); err != nil {
		return err
	}
	for _, priority := range f.Priorities {
		if story.ParsePriority(priority) == "" {
			return refusal.BadUsage("%.40q is no priority", priority).WithFix("--priority P0|P1|P2|P3")
		}
	}
	return nil
}

// Apply drops the stories that do not match. Of the epics it needs those that the filter names.
func (f Filter) Apply(stories []Status, epics []plan.Group) []Status {
	for _, id := range f.Epics {
		epics = append(epics, plan.Group{Kind: plan.Epic, ID: id})
	}
	return slices.DeleteFunc(stories, func(s Status) bool {
		statuses, phase, owner := []string{string(s.Status), ""}, "", ""
		if s.Imported != "" {
			statuses[1] = importedStatus
		}
		if s.Status == story.Open {
			phase, owner = s.Phase, s.Owner
		}
		inEpic := len(epics) == 0 || slices.ContainsFunc(epics, func(epic plan.Group) bool { return epic.Takes(s.Story, s.Epic) })
		urgent := len(f.Priorities) == 0 || slices.ContainsFunc(f.Priorities, func(p string) bool { return story.ParsePriority(p) == s.Priority })
		return !inEpic || !urgent || !anyOf(f.Statuses, statuses...) || !anyOf(f.Phases, phase) || !anyOf(f.Owners, owner) ||
			!anyOf(f.Types, s.Type) || !anyOf(f.Tags, s.Tags...)
	})
}

func anyOf(wanted []string, have ...string) bool {
	for _, value := range have {
		if slices.ContainsFunc(wanted, func(w string) bool { return strings.EqualFold(w, value) }) {
			return true
		}
	}
	return len(wanted) == 0
}

// Select is Statuses through a filter. It reads no epic that the filter does not name.
func Select(p *project.Project, filter Filter) ([]Status, error) {
	stories, err := statuses(p)
	if err != nil {
		return nil, err
	}
	var epics []plan.Group
	for _, id := range filter.Epics {
		epic, found, err := plan.Find(p.Store, plan.Epic, id)
		switch {
		case err != nil:
			return nil, err
		case found:
			epics = append(epics, epic)
		case !slices.ContainsFunc(stories, func(s Status) bool { return plan.Epic.Same(id, s.Epic) }):
			return nil, plan.UnknownEpic(id)
		}
	}
	for i := range stories {
		if s := &stories[i]; s.Partial && len(filter.Types)+len(filter.Tags) > 0 {
			state, err := story.Load(p.Store, s.Story)
			if err != nil && !project.Unreadable(err) {
				return nil, err
			}
			s.Type, s.Tags = state.Type, state.Summary().Tags
		}
	}
	return filter.Apply(stories, epics), nil
}
