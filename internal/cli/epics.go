package cli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"gitpf/commits"
	"gitpf/internal/plan"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/internal/ui"
)

func epicCommand(s *session) *cli.Command {
	return &cli.Command{
		Name: "epic", Usage: "group stories",
		Subcommands: []*cli.Command{
			{Name: "add", Usage: "add an epic", ArgsUsage: `ID "TITLE"`, Flags: epicFlags(), Action: s.inProject(2, 2, doAddEpic)},
			{
				Name: "insert", Usage: "add an epic between two others, as 2.1 after 2", ArgsUsage: `--after ID "TITLE"`,
				Flags:  epicFlags(&cli.StringFlag{Name: "after", Usage: "the `ID` of the epic that it follows"}),
				Action: s.inProject(1, 1, doInsertEpic),
			},
			{
				Name: "start", Usage: "add the context that its stories need", ArgsUsage: "ID -m TEXT | -F FILE",
				Flags: contextFlags(), Action: s.inProject(1, 1, doStartEpic),
			},
			{
				Name: "edit", Usage: "change an epic; lists and context are added to", ArgsUsage: "ID",
				Flags: epicFlags(
					&cli.StringFlag{Name: "title", Usage: "its new `TITLE`"},
					&cli.StringSliceFlag{Name: "drop-requirement", Usage: "remove this `REQUIREMENT`"},
					&cli.StringSliceFlag{Name: "drop-criterion", Usage: "remove this `CRITERION`"},
					&cli.StringSliceFlag{Name: "drop-dependency", Usage: "no longer wait for epic `ID`"}),
				Action: s.inProject(1, 1, doEditEpic),
			},
			{Name: "list", Usage: "list the epics in order", Action: s.inProject(0, 0, doListEpics)},
			{Name: "show", Usage: "show an epic, with its context and stories", ArgsUsage: "ID", Action: s.inProject(1, 1, doShowEpic)},
			{Name: "finish", Usage: "close an epic, and land its branch", ArgsUsage: "[ID]", Flags: finishFlags(), Action: s.finishGroup(plan.Epic)},
		},
	}
}

func contextFlags() []cli.Flag {
	return []cli.Flag{
		&cli.GenericFlag{Name: "context", Usage: "what its stories need to know, as `TEXT`", Value: &paragraphs{}},
		&cli.GenericFlag{Name: "m", Usage: "the same `TEXT` as --context", Value: &paragraphs{}},
		&cli.StringFlag{Name: "context-file", Aliases: []string{"file", "F"}, Usage: "read the context from `FILE`, or from stdin if that is -"},
	}
}

func epicFlags(own ...cli.Flag) []cli.Flag {
	return slices.Concat(own, []cli.Flag{
		&cli.StringFlag{Name: "goal", Usage: "what it is for, as `TEXT`"},
		&cli.StringSliceFlag{Name: "requirement", Usage: "a `REQUIREMENT` that it covers; may be repeated"},
		&cli.StringSliceFlag{Name: "criterion", Usage: "a `CRITERION` of its success; may be repeated"},
		&cli.StringSliceFlag{Name: "depends-on", Usage: "the `ID` of an epic that must be finished first; may be repeated"},
		&cli.StringFlag{Name: "tier", Usage: "the `TIER` of model that it needs: reasoning, mid or fast"},
		&cli.StringFlag{Name: "milestone", Usage: "the `VERSION` that it belongs to"},
	}, contextFlags())
}

// epicContext joins all the context that was given.
func (s *session) epicContext(c *cli.Context) (context string, err error) {
	if c.IsSet("context-file") {
		if context, err = s.readText(c.String("context-file")); err != nil || len(context) > project.MaxText {
			return context, err
		}
	}
	parts := slices.DeleteFunc([]string{c.String("context"), c.String("m"), context}, func(part string) bool { return part == "" })
	if len(parts) == 0 && slices.ContainsFunc([]string{"context", "m", "context-file"}, c.IsSet) {
		return "", refusal.BadUsage("the context is empty").WithFix(`--context "what its stories need to know"`)
	}
	return strings.Join(parts, "\n\n"), nil
}

func (s *session) epicChange(c *cli.Context, title *string) (change plan.Change, err error) {
	given := func(name string) *string {
		if !c.IsSet(name) {
			return nil
		}
		return new(c.String(name))
	}
	change = plan.Change{
		Title: cmp.Or(title, given("title")), Goal: given("goal"), Tier: given("tier"), Milestone: given("milestone"),
		Add:  plan.Lists{Requirements: c.StringSlice("requirement"), Criteria: c.StringSlice("criterion"), DependsOn: commaList(c, "depends-on")},
		Drop: plan.Lists{Requirements: c.StringSlice("drop-requirement"), Criteria: c.StringSlice("drop-criterion"), DependsOn: commaList(c, "drop-dependency")},
	}
	change.Context, err = s.epicContext(c)
	return change, err
}

// changeEpic hands the flags to a writer, and prints the epic as it then is.
func (s *session) changeEpic(c *cli.Context, p *project.Project, id string, title *string, done string, write func(*project.Project, string, plan.Change) (plan.Group, error)) error {
	change, err := s.epicChange(c, title)
	if err != nil {
		return err
	}
	epic, err := write(p, id, change)
	if err != nil {
		return err
	}
	return show(s, epic, func() {
		s.Mark(ui.Done, "%s %s", epic, done)
		if epic.LacksContext() {
			s.Next(plan.AdviseContext(epic))
			return
		}
		s.Next(story.Advice{Step: "plan its stories", Command: `git pf story add ID "TITLE" --epic ` + epic.ID,
			Also: []string{"git pf ready --epic " + epic.ID, `git pf start ID "TITLE" --epic ` + epic.ID}})
	})
}

func doAddEpic(s *session, c *cli.Context, p *project.Project) error {
	return s.changeEpic(c, p, c.Args().First(), new(c.Args().Get(1)), "added", plan.AddEpic)
}

func doInsertEpic(s *session, c *cli.Context, p *project.Project) error {
	if c.String("after") == "" {
		return refusal.BadUsage("--after is missing").WithFix("%s %s", c.Command.HelpName, c.Command.ArgsUsage)
	}
	return s.changeEpic(c, p, c.String("after"), new(c.Args().First()), "added", plan.InsertEpic)
}

func doStartEpic(s *session, c *cli.Context, p *project.Project) error {
	return s.changeEpic(c, p, c.Args().First(), nil, "is under way", func(p *project.Project, id string, change plan.Change) (plan.Group, error) {
		return plan.StartEpic(p, id, change.Context)
	})
}

func doEditEpic(s *session, c *cli.Context, p *project.Project) error {
	if c.NumFlags() == 0 {
		return refusal.BadUsage("there is nothing to change").WithFix("%s -h", c.Command.HelpName)
	}
	return s.changeEpic(c, p, c.Args().First(), nil, "changed", plan.EditEpic)
}

type epicsJSON struct {
	Epics []*plan.Section `json:"epics"`
}

func doListEpics(s *session, _ *cli.Context, p *project.Project) error {
	roadmap, err := plan.ReadRoadmap(p)
	if err != nil {
		return err
	}
	added := slices.DeleteFunc(roadmap.Sections, func(epic *plan.Section) bool { return epic.Status == "" })
	return show(s, epicsJSON{added}, func() {
		if len(added) == 0 {
			s.Mark(ui.Pending, "no epics yet")
			s.Next(story.Advice{Step: "add an epic", Command: `git pf epic add ID "TITLE" --context TEXT`})
		}
		rows := make([]ui.Row, len(added))
		for i, epic := range added {
			var notes []string
			if waiting := roadmap.Unfinished(epic.Group); len(waiting) > 0 && epic.Status == story.Open {
				notes = append(notes, "after "+commits.Shorten(strings.Join(waiting, ", "), titleWidth))
			}
			if epic.LacksContext() && epic.Status == story.Open {
				notes = append(notes, "needs context")
			}
			rows[i] = ui.Row{Symbol: ui.StatusSymbol(epic.Status), Cells: []string{
				epic.ID, describeStatus(epic.Status, epic.Imported), commits.Shorten(epic.Title, titleWidth), describeProgress(epic.Progress), strings.Join(notes, "; "),
			}}
		}
		s.Table(rows)
	})
}

type epicJSON struct {
	*plan.Section
	Members []*story.Summary `json:"stories"`
}

func doShowEpic(s *session, c *cli.Context, p *project.Project) error {
	epic, err := plan.ReadEpic(p, c.Args().First())
	if err != nil {
		return err
	}
	return show(s, epicJSON{epic, listOf(epic.Members)}, func() {
		s.Mark(ui.StatusSymbol(epic.Status), "%s %s", epic, epic.Title)
		s.Line("  %s · %s", describeStatus(epic.Status, epic.Imported), describeProgress(epic.Progress))
		fact := func(name string, values ...string) {
			for _, value := range values {
				if value != "" {
					s.Line("  %s: %s", name, value)
				}
			}
		}
		fact("goal", epic.Goal)
		fact("requirement", epic.Requirements...)
		fact("criterion", epic.Criteria...)
		fact("depends on", strings.Join(epic.DependsOn, ", "))
		fact("tier", epic.Tier)
		fact("milestone", epic.Milestone)
		for _, rival := range epic.Rivals {
			s.Mark(ui.Warning, "another clone set the %[1]s to %[2]q; to settle it: git pf epic edit %[3]s --%[1]s TEXT", rival.Field, rival.Value, epic.ID)
		}
		if epic.Context != "" {
			s.Text("\n" + epic.Context + "\n\n")
		}
		s.Table(storyRows(epic.Members, nil))
		if epic.LacksContext() && epic.Status == story.Open {
			s.Next(plan.AdviseContext(epic.Group))
		}
	})
}
