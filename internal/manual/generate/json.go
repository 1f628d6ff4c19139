package main

import (
	"fmt"
	"go/types"
	"maps"
	"slices"
	"strings"

	"gitpf/internal/manual"
)

// answer is what one or more commands print.
type answer struct {
	commands []string
	printed  []types.Type
}

func (s *source) jsonPage(program *manual.Page) string {
	var groups []answer
	var silent []string
	printed := s.answers()
	for _, command := range program.All() {
		own, found := printed[command.Name]
		switch at := slices.IndexFunc(groups, func(a answer) bool { return slices.Equal(a.printed, own) }); {
		case !found && len(command.Commands) == 0:
			s.fault("the Action of %s was not found in internal/cli: give it in the command's literal", command.Name)
		case found && own == nil:
			silent = append(silent, command.Name)
		case at >= 0:
			groups[at].commands = append(groups[at].commands, command.Name)
		case found:
			groups = append(groups, answer{[]string{command.Name}, own})
		}
	}

	shapes := shapes{s, map[*types.Named]int{}, map[*types.Named]string{}}
	var placed []*types.Named
	for _, own := range [][3]string{
		{"refusal", "Error", "Error"}, {"story", "Event", "Story event"}, {"story", "Kind", "Kinds of event"},
		{"plan", "event", "Group event"}, {"grants", "Event", "Grant event"}, {"imports", "manifest", "Originals event"},
	} {
		named := s.named("internal/"+own[0], own[1])
		shapes.titles[named], placed = own[2], append(placed, named)
		shapes.count(named)
	}
	for _, group := range groups {
		for _, t := range group.printed {
			shapes.count(t)
		}
	}
	shapes.nameShared()

	var commands strings.Builder
	for _, group := range groups {
		fmt.Fprintf(&commands, "\n### %s\n", group.commands[0])
		if len(group.commands) > 1 {
			fmt.Fprintf(&commands, "\nAlso %s.\n", strings.ReplaceAll(code(group.commands[1:]...), "git pf ", ""))
		}
		lead := ""
		for _, t := range group.printed {
			commands.WriteString(shapes.answer(t, lead))
			lead = "**Or:** "
		}
	}
	shared := slices.DeleteFunc(slices.Collect(maps.Keys(shapes.titles)), func(named *types.Named) bool { return slices.Contains(placed, named) })
	slices.SortFunc(shared, func(a, b *types.Named) int { return strings.Compare(shapes.titles[a], shapes.titles[b]) })
	return page("json.md", "silent", code(silent...), "commands", commands.String(),
		"error", shapes.sections(placed[:1]), "events", shapes.sections(placed[1:]), "shared", shapes.sections(shared))
}
