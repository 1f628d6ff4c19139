package charter

import (
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"

	"gitpf/branching"
	"gitpf/internal/story"
)

// key is the same for all ids that the backlog takes for one.
func key(kind Kind, id string) string {
	if version, err := semver.NewVersion(id); kind == Milestone && err == nil {
		id, _, _ = strings.Cut(version.String(), "+")
	} else if kind == Epic {
		id = branching.Padded(id)
	}
	return string(kind) + " " + strings.ToLower(id)
}

// check finds why a roadmap could not be worked through. It returns the faults that are on the brief's lines.
func (p *page) check(roadmap Roadmap, brief Brief) (uncovered []Fault) {
	byKey, children, covered := map[string]*Item{}, map[*Item][]*Item{}, map[string]bool{}
	for _, item := range roadmap.Items {
		if earlier := byKey[key(item.Kind, item.ID)]; earlier != nil {
			p.fault(item.Line, "%s is on line %d already", item, earlier.Line)
			continue
		}
		byKey[key(item.Kind, item.ID)], children[item.Parent] = item, append(children[item.Parent], item)
		p.checkItem(item)
	}
	if !slices.ContainsFunc(roadmap.Items, func(item *Item) bool { return item.Kind == Epic }) {
		p.fault(1, "the roadmap has no epic, as in \"### Epic 1: TITLE\"")
		return nil
	}
	for _, item := range roadmap.Items {
		for _, need := range item.needs {
			if other := byKey[key(item.Kind, need.id)]; other == nil {
				p.fault(need.line, "%s depends on %.40q, which is no %s of this roadmap", item, need.id, item.Kind)
			} else if !slices.Contains(item.DependsOn, other) {
				item.DependsOn = append(item.DependsOn, other)
			}
		}
		for _, met := range item.meets {
			if requirement, known := brief.requirement(met.id); !known {
				p.fault(met.line, "%.40q is no requirement of the brief", met.id)
			} else if covered[requirement.ID] = true; !slices.Contains(item.Requirements, requirement) {
				item.Requirements = append(item.Requirements, requirement)
			}
		}
	}
	p.checkFirstMilestone(roadmap, children)
	p.checkCircles(roadmap, children)
	for _, requirement := range brief.Requirements {
		if !covered[requirement.ID] {
			uncovered = append(uncovered, Fault{brief.Path, requirement.line, "no epic of the roadmap lists " + requirement.ID + " under \"Requirements:\""})
		}
	}
	return uncovered
}

func (p *page) checkItem(item *Item) {
	_, notVersion := semver.NewVersion(item.ID)
	switch {
	case item.Kind == Milestone && notVersion != nil:
		p.fault(item.Line, "%.40q is no version, such as v0.1.0", item.ID)
	case story.CheckID(item.ID) != nil:
		p.fault(item.Line, "%.70q is no valid id: use letters, digits, dots and dashes", item.ID)
	case item.Kind != Milestone && item.Title == "":
		p.fault(item.Line, "%s has no title", item)
	case item.Kind == Epic && item.Goal == "":
		p.fault(item.Line, "%s has no \"Goal:\"", item)
	case item.Kind == Story && item.Parent == nil:
		p.fault(item.Line, "%s is under no epic", item)
	case item.Kind == Story && len(item.Criteria) == 0:
		p.fault(item.Line, "%s has no \"Acceptance:\"", item)
	}
}

// checkFirstMilestone wants one that can be begun now, and finished by itself.
func (p *page) checkFirstMilestone(roadmap Roadmap, children map[*Item][]*Item) {
	at := slices.IndexFunc(roadmap.Items, func(item *Item) bool { return item.Kind == Milestone })
	if at < 0 {
		p.fault(1, "the roadmap has no milestone, as in \"## Milestone v0.1.0: TITLE\"")
		return
	}
	first := roadmap.Items[at]
	if len(children[first]) == 0 {
		p.fault(first.Line, "%s has no epic under it", first)
	}
	for _, epic := range children[first] {
		if len(children[epic]) == 0 {
			p.fault(epic.Line, "%s is in the first milestone, and has no story, as in \"#### Story %s-1: TITLE\"", epic, epic.ID)
		}
		for _, item := range append([]*Item{epic}, children[epic]...) {
			for _, needed := range item.DependsOn {
				if needed.Parent != first && (needed.Parent == nil || needed.Parent.Parent != first) {
					p.fault(item.needs[0].line, "%s is in the first milestone, and depends on %s, which is not", item, needed)
				}
			}
		}
	}
}

// checkCircles also finds those that run through both kinds: an epic waits for its stories, and they for what it depends on.
func (p *page) checkCircles(roadmap Roadmap, children map[*Item][]*Item) {
	waitsFor := map[string][]string{}
	for _, item := range roadmap.Items {
		others := slices.Concat(item.DependsOn, children[item])
		if item.Kind == Story && item.Parent != nil {
			others = append(others, item.Parent.DependsOn...)
		}
		for _, other := range others {
			waitsFor[item.String()] = append(waitsFor[item.String()], other.String())
		}
	}
	for _, item := range roadmap.Items {
		if len(item.DependsOn) == 0 {
			continue
		}
		if cycle := story.Cycle(func(name string) []string { return waitsFor[name] }, item.String()); cycle != nil {
			p.fault(item.needs[0].line, "these would wait for each other: %s", strings.Join(cycle, " → "))
			return
		}
	}
}
