package cli

import (
	"cmp"
	"io/fs"
	"slices"

	"github.com/urfave/cli/v2"

	"gitpf/internal/agents/assignment"
	"gitpf/internal/agents/role"
	"gitpf/internal/project"
	"gitpf/internal/ui"
)

func roleCommands(s *session) []*cli.Command {
	return []*cli.Command{
		{
			Name: "role", Usage: "show what each agent is told",
			Subcommands: []*cli.Command{
				{Name: "list", Usage: "list the roles", Action: s.inRepository(0, 0, doListRoles)},
				{Name: "show", Usage: "print a role", ArgsUsage: "NAME", Action: s.inRepository(1, 1, s.showPage(role.Load))},
			},
		},
		{Name: "guide", Usage: "print a reference that roles point to, or list them", ArgsUsage: "[TOPIC]", Action: s.inRepository(0, 1, doGuide)},
		{
			Name: "theme", Usage: "show the characters that roles can play",
			Subcommands: []*cli.Command{
				{Name: "list", Usage: "list the themes", Action: s.inRepository(0, 0, doListThemes)},
				{Name: "show", Usage: "print a theme, or the one in use", ArgsUsage: "[NAME]", Action: s.inRepository(0, 1, doShowTheme)},
			},
		},
		{
			Name: "style", Usage: "show the ways that agents can answer",
			Subcommands: []*cli.Command{{Name: "list", Usage: "list the output styles", Action: s.inRepository(0, 0, doListStyles)}},
		},
	}
}

// entriesJSON lists roles, guides, themes or styles.
type entriesJSON struct {
	Roles  []role.Entry `json:"roles,omitempty"`
	Guides []role.Entry `json:"guides,omitempty"`
	Themes []role.Entry `json:"themes,omitempty"`
	Styles []role.Entry `json:"styles,omitempty"`
	// Active is the theme or style in use.
	Active string `json:"active,omitempty"`
}

func doListRoles(s *session, _ *cli.Context, p *project.Project) error {
	return s.showEntries(entriesJSON{Roles: role.List(p.Files())})
}

func doGuide(s *session, c *cli.Context, p *project.Project) error {
	if c.NArg() > 0 {
		return s.showPage(role.Guide)(s, c, p)
	}
	return s.showEntries(entriesJSON{Guides: role.Guides(p.Files())})
}

func doListThemes(s *session, _ *cli.Context, p *project.Project) error {
	persona, err := assignment.Persona(p)
	if err != nil {
		return err
	}
	return s.showEntries(entriesJSON{Themes: role.Themes(p.Files()), Active: cmp.Or(role.Canonical(persona.Theme), role.Plain)})
}

func doListStyles(s *session, _ *cli.Context, p *project.Project) error {
	persona, err := assignment.Persona(p)
	if err != nil {
		return err
	}
	return s.showEntries(entriesJSON{Styles: role.Styles(p.Files()), Active: cmp.Or(role.Canonical(persona.Style), role.Plain)})
}

func (s *session) showEntries(list entriesJSON) error {
	entries := slices.Concat(list.Roles, list.Guides, list.Themes, list.Styles)
	if list.Active != "" && !slices.ContainsFunc(entries, func(e role.Entry) bool { return e.Name == list.Active }) {
		s.Warn("%.70q is chosen but not found, so plain is used", list.Active)
	}
	return show(s, list, func() {
		var rows []ui.Row
		for _, entry := range entries {
			row := ui.Row{Cells: []string{entry.Name, cmp.Or(entry.Problem, entry.Summary)}}
			switch {
			case entry.Problem != "":
				row.Symbol = ui.Failed
			case entry.Name == list.Active:
				row.Symbol = ui.Done
			}
			if entry.Source != role.BuiltIn && entry.Problem == "" {
				row.Cells[1] += " (" + entry.Source + ")"
			}
			rows = append(rows, row)
		}
		s.Table(rows)
	})
}

func (s *session) showPage(load func(fs.FS, string) (role.Page, error)) action {
	return func(s *session, c *cli.Context, p *project.Project) error {
		page, err := load(p.Files(), c.Args().First())
		if err != nil {
			return err
		}
		return show(s, page, func() { s.Text(page.Text + "\n") })
	}
}

func doShowTheme(s *session, c *cli.Context, p *project.Project) error {
	name := c.Args().First()
	if name == "" {
		persona, err := assignment.Persona(p)
		if err != nil {
			return err
		}
		name = persona.Theme
	}
	theme, err := role.LoadTheme(p.Files(), name)
	if err != nil {
		return err
	}
	return show(s, theme, func() {
		s.Heading(theme.Name)
		s.Line("%s", theme.Description)
		var rows []ui.Row
		for _, part := range theme.Cast {
			rows = append(rows, ui.Row{Cells: []string{part.Role, part.Emoji, part.Character, part.Style}})
		}
		s.Table(rows)
	})
}
