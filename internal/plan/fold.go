package plan

import (
	"cmp"
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/story"
)

// linearize takes events with parents first, and drops the joins. Its order depends on neither clocks nor on who joined what.
func linearize(all []event) (events []event) {
	depths := make(map[gitstate.OID]int, len(all))
	for _, e := range all {
		for _, parent := range e.parents {
			e.depth = max(e.depth, depths[parent])
		}
		if e.Kind != story.Joined {
			e.depth++
			events = append(events, e)
		}
		depths[e.id] = e.depth
	}
	slices.SortFunc(events, func(a, b event) int { return cmp.Or(a.depth-b.depth, cmp.Compare(a.id, b.id)) })
	return events
}

// fold lays all that people wrote over the last import. Done is final.
func (g *Group) fold(events []event) bool {
	started := false
	var changes []event
	for _, e := range linearize(events) {
		switch {
		case e.Kind == story.Started:
			changes, started, g.beforeContext = append(changes, e), true, g.beforeContext || e.Format == 1
		case e.Kind == story.Edited:
			changes = append(changes, e)
		case e.Kind == story.Imported && e.Source.valid():
			g.source, started = e.Source, true
		case e.Kind == story.Finished && e.Landing != nil:
			g.Status, g.Landing = story.Done, e.Landing
		case e.Kind != story.WasDropped:
			return false
		case g.Status != story.Done:
			g.Status = story.Abandoned
		}
	}
	base := cmp.Or(g.source, &source{Status: story.Open})
	if g.Status == "" {
		g.Status, g.Imported = base.Status, g.source != nil
	}
	g.Title = g.settle("title", base.Title, changes, func(c Change) *string { return c.Title })
	g.Milestone = g.settle("milestone", "", changes, func(c Change) *string { return c.Milestone })
	g.Goal = g.settle("goal", base.Goal, changes, func(c Change) *string { return c.Goal })
	g.Tier = g.settle("tier", base.Tier, changes, func(c Change) *string { return c.Tier })
	slices.Sort(g.setters)
	g.setters = slices.Compact(g.setters)
	if g.Kind == Epic {
		g.Requirements = gather(base.Lists, changes, func(l Lists) []string { return l.Requirements }, strings.TrimSpace)
		g.Criteria = gather(base.Lists, changes, func(l Lists) []string { return l.Criteria }, strings.TrimSpace)
		g.DependsOn = gather(base.Lists, changes, func(l Lists) []string { return l.DependsOn }, Epic.Key)
		g.Context = joinContext(base.Context, changes)
	}
	return started
}

// settle returns the last value of a field, and keeps as rivals those that nobody knowingly replaced.
func (g *Group) settle(name, imported string, changes []event, field func(Change) *string) string {
	var values []string
	replaced, listed := map[gitstate.OID]bool{}, map[string]bool{}
	for _, e := range slices.Backward(changes) {
		value := field(e.Change)
		if value == nil {
			continue
		}
		for _, id := range e.Seen {
			replaced[id] = true
		}
		if !replaced[e.id] {
			if g.setters = append(g.setters, e.id); !listed[*value] {
				values, listed[*value] = append(values, *value), true
			}
		}
	}
	if len(values) == 0 {
		return imported
	}
	for _, value := range values[1:] {
		g.Rivals = append(g.Rivals, Rival{Field: name, Value: value})
	}
	return values[0]
}

// gather applies the changes to one list. Items with the same key are one.
func gather(imported Lists, changes []event, list func(Lists) []string, key func(string) string) []string {
	items, kept := []string{}, map[string]bool{}
	add := func(added []string) {
		for _, item := range added {
			if _, known := kept[key(item)]; !known {
				items = append(items, item)
			}
			kept[key(item)] = true
		}
	}
	add(list(imported))
	for _, e := range changes {
		for _, item := range list(e.Drop) {
			if kept[key(item)] {
				kept[key(item)] = false
			}
		}
		add(list(e.Add))
	}
	return slices.DeleteFunc(items, func(item string) bool { return !kept[key(item)] })
}

func joinContext(imported string, changes []event) string {
	var parts []string
	known := map[string]bool{"": true}
	add := func(text string) {
		if text = strings.TrimSpace(text); !known[text] {
			parts, known[text] = append(parts, text), true
		}
	}
	add(imported)
	for _, e := range changes {
		add(e.Context)
	}
	return strings.Join(parts, "\n\n")
}
