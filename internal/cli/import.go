package cli

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"gitpf/commits"
	"gitpf/internal/imports"
	"gitpf/internal/peers"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/setup"
	"gitpf/internal/story"
	"gitpf/internal/text"
	"gitpf/internal/ui"
)

func importCommands(s *session) []*cli.Command {
	return []*cli.Command{{
		Name: "import", Usage: "bring in the plans of PAN, GSD, Pennyfarthing and pi", ArgsUsage: "[DIR]",
		Flags:  []cli.Flag{&cli.BoolFlag{Name: "dry-run", Usage: "say what it would do, and write nothing"}},
		Action: s.inProject(0, 1, doImportPlans),
		Subcommands: []*cli.Command{{
			Name: "show", Usage: "print an imported file as it was, or list them all", ArgsUsage: "[PATH|DIGEST]",
			Action: s.inProject(0, 1, doShowOriginal),
		}},
	}}
}

func doImportPlans(s *session, c *cli.Context, p *project.Project) error {
	dir := c.Args().First()
	if dir != "" && !filepath.IsAbs(dir) {
		dir = filepath.Join(s.Dir, dir)
	}
	result, err := setup.Import(p, dir, c.Bool("dry-run"))
	if err != nil {
		return err
	}
	refused := result.Refusal()
	err = show(s, importJSON{result, refused}, func() {
		s.Table(importRows(result))
		s.showLeftovers(result.Leftovers)
		if refused != nil {
			s.Refusal(refused)
			return
		}
		advice := story.Advice{Step: "see what can start", Command: "git pf ready", Also: []string{"git pf board"}}
		if result.DryRun {
			advice = story.Advice{Step: "nothing was written; import it", Command: strings.TrimSpace("git pf import " + shellDir(c.Args().First()))}
		} else if result.NeedsInit {
			advice = story.Advice{Step: "set up the tests and the hooks", Command: "git pf init", Also: []string{"git pf board"}}
		}
		s.Next(advice)
	})
	if err == nil && refused != nil {
		return reported(refused.Kind)
	}
	return err
}

type importJSON struct {
	setup.Imported
	Error *refusal.Error `json:"error,omitempty"`
}

func shellDir(dir string) string {
	if dir == "" {
		return ""
	}
	return refusal.ShellWord(dir)
}

// namesShown keeps a list short; --json has all of it.
const namesShown = 3

// grouped gathers values under their keys, in the order met.
type grouped struct {
	keys   []string
	values map[string][]string
}

func (g *grouped) add(key, value string) {
	if g.values == nil {
		g.values = map[string][]string{}
	}
	if g.values[key] == nil {
		g.keys = append(g.keys, key)
	}
	g.values[key] = append(g.values[key], value)
}

func importRows(result setup.Imported) []ui.Row {
	var rows []ui.Row
	row := func(symbol ui.Symbol, name, text string) {
		if result.DryRun && symbol == ui.Done {
			symbol = ui.Pending
		}
		rows = append(rows, ui.Row{Symbol: symbol, Cells: []string{name, text}})
	}
	tally := func(t imports.Tally) string {
		return fmt.Sprintf("%d added, %d updated, %d unchanged", len(t.Added), len(t.Updated), len(t.Unchanged))
	}
	row(ui.Done, "stories", tally(result.Stories))
	row(ui.Done, "epics", tally(result.Epics))
	if result.Originals > 0 {
		row(ui.Done, "originals", ui.Counted(result.Originals, "file")+" kept: git pf import show")
	}
	for _, setting := range result.Settings {
		row(ui.Done, "setting", setting.Key+": "+setting.Value)
	}
	if len(result.Policy) > 0 {
		row(ui.Done, "policy", text.FirstFew(result.Policy, namesShown))
	}
	var renamed []string
	for _, rename := range result.Renamed {
		renamed = append(renamed, fmt.Sprintf("%s %s → %s", rename.Kind, commits.Shorten(rename.From, 40), rename.To))
	}
	if len(renamed) > 0 {
		row(ui.Warning, "renamed", text.FirstFew(renamed, namesShown))
	}
	var alone grouped
	for _, left := range result.LeftAlone {
		alone.add(left.Reason, left.Story)
	}
	for _, reason := range alone.keys {
		row(ui.Warning, "left alone", text.FirstFew(alone.values[reason], namesShown)+": "+reason)
	}
	return rows
}

func (s *session) showLeftovers(leftovers []peers.Leftover) {
	const shown = 10
	if len(leftovers) == 0 {
		return
	}
	var places grouped
	for _, left := range leftovers {
		places.add(left.Reason, left.Place())
	}
	s.Mark(ui.Warning, "not carried over: %d", len(leftovers))
	for _, reason := range places.keys[:min(len(places.keys), shown)] {
		s.Line("  %s: %s", text.FirstFew(places.values[reason], namesShown), commits.Shorten(reason, 2*excerptLength))
	}
	if more := len(places.keys) - shown; more > 0 {
		s.Line("  and %s: git pf import --dry-run --json lists all", ui.Counted(more, "other reason"))
	}
}

type originalsJSON struct {
	Originals []imports.Original `json:"originals"`
}

// originalJSON is the one file that was named.
type originalJSON struct {
	imports.Original
	// Data is its content.
	Data []byte `json:"base64"`
}

func doShowOriginal(s *session, c *cli.Context, p *project.Project) error {
	if c.NArg() == 0 {
		return s.listOriginals(p)
	}
	original, data, err := imports.Find(p, c.Args().First())
	if err != nil {
		return err
	}
	if s.json {
		return ui.JSON(s.Printer, originalJSON{original, data})
	}
	return s.Verbatim(data)
}

func (s *session) listOriginals(p *project.Project) error {
	kept, err := imports.Kept(p)
	if err != nil {
		return err
	}
	return show(s, originalsJSON{kept}, func() {
		if len(kept) == 0 {
			s.Mark(ui.Pending, "nothing was imported: git pf import")
		}
		for _, original := range kept {
			s.Line("%.12s  %s  %s", original.Digest, original.At.Local().Format("2006-01-02 15:04"), original.Path)
		}
	})
}
