package plan

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"gitpf/internal/charter"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/internal/text"
)

// Clashes finds the items of a roadmap that the backlog would not take, each with its line.
func Clashes(p *project.Project, roadmap charter.Roadmap) (faults []string, err error) {
	_, faults, err = survey(p, roadmap)
	return faults, err
}

// survey also tells which items are in the backlog already: those whose id has the same title there.
func survey(p *project.Project, roadmap charter.Roadmap) (entered map[*charter.Item]bool, faults []string, err error) {
	board, err := p.Board()
	if err != nil {
		return nil, nil, err
	}
	stories, entered := map[string]story.Summary{}, map[*charter.Item]bool{}
	for _, summary := range board {
		stories[strings.ToLower(summary.Story)] = summary
	}
	for _, item := range roadmap.Items {
		summary, found := stories[strings.ToLower(item.ID)]
		title, status := summary.Title, summary.Status
		if item.Kind != charter.Story {
			var group Group
			if group, found, err = Find(p.Store, Kind(item.Kind), item.ID); err != nil {
				return nil, nil, err
			}
			title, status = group.Title, group.Status
		}
		reason := ""
		switch unfit := project.CheckTitle(cmp.Or(item.Title, item.ID), ""); {
		case unfit != nil:
			reason = refusal.From(unfit).Message
		case len(item.Text)+len(item.Goal)+len(strings.Join(item.Criteria, "")) > project.MaxText/2:
			reason = item.String() + " has over 500 KB of text"
		case found && item.Kind != charter.Milestone && !strings.EqualFold(title, item.Title):
			reason = fmt.Sprintf("%s is in the backlog already, as %.60q: take another id, or that title", item, title)
		case found && item.Kind != charter.Story && status != story.Open:
			reason = fmt.Sprintf("%s is %s: take another id", item, status)
		}
		if entered[item] = found; reason != "" {
			faults = append(faults, charter.Fault{Path: roadmap.Path, Line: item.Line, Reason: reason}.String())
		}
	}
	return entered, faults, nil
}

// Enter puts a roadmap in the backlog, unless it has clashes. Each item is one write, and comes after those that it names,
// so a second try completes one that was cut short.
func Enter(p *project.Project, roadmap charter.Roadmap) (clashes []string, err error) {
	err = p.Locked(func() error {
		var entered map[*charter.Item]bool
		if entered, clashes, err = survey(p, roadmap); err != nil || len(clashes) > 0 {
			return err
		}
		var kept []string
		for _, item := range roadmap.Items {
			if entered[item] {
				kept = append(kept, item.String())
			}
		}
		if len(kept) > 0 {
			p.Observer.Warn("in the backlog already, and left as they are: %s", text.FirstFew(kept, 5))
		}
		e := entering{p, path.Dir(roadmap.Path), entered}
		return e.enter(roadmap.Items...)
	})
	return clashes, err
}

type entering struct {
	project *project.Project
	folder  string
	entered map[*charter.Item]bool
}

func (e entering) enter(items ...*charter.Item) error {
	for _, item := range items {
		if item == nil || e.entered[item] {
			continue
		}
		e.entered[item] = true
		if err := e.enter(append([]*charter.Item{item.Parent}, item.DependsOn...)...); err != nil {
			return err
		}
		if err := e.add(item); err != nil {
			return err
		}
		e.project.Observer.Done("%s added: %s", item, item.Title)
	}
	return nil
}

func (e entering) add(item *charter.Item) (err error) {
	var dependsOn []string
	for _, needed := range item.DependsOn {
		dependsOn = append(dependsOn, needed.ID)
	}
	switch item.Kind {
	case charter.Milestone:
		_, err = addGroup(e.project, Group{Kind: Milestone, ID: item.ID, Title: item.Title})
	case charter.Epic:
		change := Change{Title: &item.Title, Goal: &item.Goal, Context: e.context(item), Add: Lists{Criteria: item.Criteria, DependsOn: dependsOn}}
		for _, requirement := range item.Requirements {
			change.Add.Requirements = append(change.Add.Requirements, requirement.ID)
		}
		if item.Parent != nil {
			change.Milestone = &item.Parent.ID
		}
		_, err = addEpic(e.project, item.ID, change)
	case charter.Story:
		_, err = addStory(e.project, item.ID, story.Card{
			Title: item.Title, Description: item.Text, Points: item.Points, Acceptance: item.Criteria, DependsOn: dependsOn, Epic: item.Parent.ID,
		})
	}
	return err
}

// context is never empty, so that the epic's stories can start.
func (e entering) context(epic *charter.Item) string {
	lines := []string{epic.Text, ""}
	for _, requirement := range epic.Requirements {
		lines = append(lines, requirement.ID+": "+requirement.Text)
	}
	return strings.TrimSpace(strings.Join(append(lines, "The project's brief and its other documents are in "+e.folder+"/."), "\n"))
}
