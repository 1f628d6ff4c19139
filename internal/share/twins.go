package share

import (
	"maps"
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/plan"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// Twins finds the clashes that no sync could hold back, since both sides were pushed at one moment.
func Twins(p *project.Project) ([]*refusal.Error, error) {
	refs, err := p.Repo.Refs(gitstate.LedgerPrefix)
	places := map[string][]gitstate.Ref{}
	for _, ref := range refs {
		places[placeOf(ref.Name)] = append(places[placeOf(ref.Name)], ref)
	}
	var clashes []*refusal.Error
	for _, place := range slices.Sorted(maps.Keys(places)) {
		if len(places[place]) < 2 {
			continue
		}
		var names []string
		var fix string
		for _, ref := range places[place] {
			if command := closingCommand(p, ref); command != "" {
				names, fix = append(names, project.LedgerName(ref.Name)), command
			}
		}
		if len(names) > 1 {
			clashes = append(clashes, refusal.New(codeClash, "%s are spellings of one id", strings.Join(names, " and ")).
				WithFix("%s, and add it again under another id", fix))
		}
	}
	return clashes, err
}

// closingCommand closes a story or an epic. It is empty for one that is closed, and for a milestone, whose spellings mean the same.
func closingCommand(p *project.Project, ref gitstate.Ref) string {
	if kind, id, isGroup := plan.KindOf(ref.Name); isGroup {
		if group, _ := plan.LoadAt(p.Store, kind, id, ref.ID); kind == plan.Epic && group.Status == story.Open {
			return "git pf epic finish " + id
		}
	} else if s, _ := p.Identify(project.LedgerName(ref.Name)); s.Status == story.Open || s.Status == story.Planned {
		return "git pf abandon " + s.Story
	}
	return ""
}
