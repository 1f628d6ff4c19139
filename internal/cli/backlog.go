package cli

import (
	"cmp"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"gitpf/internal/plan"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/internal/ui"
)

func backlogCommands(s *session) []*cli.Command {
	return []*cli.Command{
		{
			Name: "story", Usage: "keep the backlog",
			Subcommands: []*cli.Command{
				{Name: "add", Usage: "plan a story; it has no branch until start", ArgsUsage: `[ID] "TITLE"`, Flags: cardFlags(), Action: s.recording(1, 2, addStory)},
				{
					Name: "edit", Usage: "change a story; a list that is given replaces the old one", ArgsUsage: "[ID]",
					Flags: append(cardFlags(), storyFlag(),
						&cli.StringSliceFlag{Name: "add-acceptance", Usage: "one more `CRITERION`; may be repeated"},
						&cli.StringSliceFlag{Name: "add-depends-on", Usage: "one more story `ID` to wait for; may be repeated"}),
					Action: s.recording(0, 1, editStory),
				},
				{Name: "show", Usage: "show what a story asks for", ArgsUsage: "[ID]", Flags: []cli.Flag{storyFlag()}, Action: s.inProject(0, 1, doShowStory)},
			},
		},
		planCommand(s),
	}
}

func cardFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "title", Usage: "its `TITLE`"},
		&cli.StringFlag{Name: "description", Usage: "more about it, as `TEXT`"},
		&cli.IntFlag{Name: "points", Usage: "its size in points, `N`, which helps choose the workflow", Base: 10},
		&cli.StringFlag{Name: "type", Usage: "its `TYPE`, such as feature, fix, docs or refactor"},
		&cli.StringSliceFlag{Name: "tag", Usage: "a `TAG`; may be repeated"},
		&cli.StringFlag{Name: "priority", Usage: "its `PRIORITY`, from P0, the most urgent, to P3"},
		acceptanceFlag(),
		&cli.StringSliceFlag{Name: "depends-on", Usage: "the `ID` of a story that comes first; may be repeated"},
		&cli.StringFlag{Name: "key", Usage: "its `KEY` in an outside tracker"},
		&cli.StringFlag{Name: "epic", Usage: "the `ID` of its epic"},
		&cli.StringFlag{Name: "workflow", Usage: "follow workflow `NAME`"},
		scopeFlag(),
	}
}

// givenCard returns the card that the flags describe, and the fields that they set.
func givenCard(c *cli.Context) (card story.Card, fields []story.Field, err error) {
	card = story.Card{
		Title: c.String("title"), Description: c.String("description"), Points: c.Int("points"), Type: c.String("type"),
		Tags: commaList(c, "tag"), Priority: story.ParsePriority(c.String("priority")), Acceptance: texts(c, "acceptance"),
		DependsOn: commaList(c, "depends-on"), Key: c.String("key"), Epic: c.String("epic"), Workflow: c.String("workflow"), Scope: texts(c, "scope"),
	}
	if card.Priority == "" && c.String("priority") != "" {
		return card, nil, refusal.BadUsage("%.40q is no priority", c.String("priority")).WithFix("--priority P1, with P0, P1, P2 or P3")
	}
	for _, flag := range cardFlags() {
		if name := flag.Names()[0]; c.IsSet(name) {
			fields = append(fields, story.Field(strings.NewReplacer("tag", "tags", "-", "_").Replace(name)))
		}
	}
	return card, fields, nil
}

// texts leaves out the empty values, with which a list is cleared.
func texts(c *cli.Context, flag string) []string {
	return slices.DeleteFunc(slices.Clone(c.StringSlice(flag)), func(text string) bool { return strings.TrimSpace(text) == "" })
}

func addStory(c *cli.Context, p *project.Project) (project.Result, error) {
	card, _, err := givenCard(c)
	if err != nil {
		return project.Result{}, err
	}
	id, title := c.Args().Get(0), c.Args().Get(1)
	if c.NArg() == 1 && card.Title == "" {
		id, title = "", id
	}
	card.Title = cmp.Or(card.Title, title)
	return plan.AddStory(p, id, card)
}

func editStory(c *cli.Context, p *project.Project) (project.Result, error) {
	given, fields, err := givenCard(c)
	if err != nil {
		return project.Result{}, err
	}
	return plan.EditStory(p, storyID(c), func(card story.Card) (story.Card, []story.Field) {
		card = card.With(given, fields)
		if more := texts(c, "add-acceptance"); len(more) > 0 {
			card.Acceptance, fields = extended(card.Acceptance, more), append(fields, story.AcceptanceField)
		}
		if more := commaList(c, "add-depends-on"); len(more) > 0 {
			card.DependsOn, fields = extended(card.DependsOn, more), append(fields, story.DependsOnField)
		}
		return card, fields
	})
}

func extended(list, more []string) []string {
	return slices.Concat(list, story.Without(more, list))
}

// storyJSON is a story, with all that is asked of it.
type storyJSON struct {
	story.Summary
	Description string             `json:"description,omitempty"`
	Acceptance  []string           `json:"acceptance"`
	Scope       []string           `json:"scope"`
	Plan        *story.Plan        `json:"plan,omitempty"`
	Tasks       []story.Task       `json:"tasks"`
	Checkpoints []story.Checkpoint `json:"checkpoints"`
	Decisions   []string           `json:"decisions"`
	Import      *story.Import      `json:"import,omitempty"`
}

// listOf keeps an empty list from being null in JSON.
func listOf[T any](items []T) []T { return append([]T{}, items...) }

func describeStory(state story.State) storyJSON {
	return storyJSON{
		state.Summary(), state.Card.Description, listOf(state.Card.Acceptance), listOf(state.Scope), state.Plan,
		listOf(state.Tasks), listOf(state.Checkpoints), listOf(state.Decisions()), state.Import,
	}
}

func doShowStory(s *session, c *cli.Context, p *project.Project) error {
	state, err := p.Story(storyID(c))
	if err != nil {
		return err
	}
	return show(s, describeStory(state), func() {
		s.showSummary(state.Summary())
		s.Request(state)
		s.Section("Tasks", ui.TaskRows(state.Tasks))
		var checkpoints []ui.Row
		for _, checkpoint := range state.Checkpoints {
			checkpoints = append(checkpoints, ui.ItemRow(checkpoint.Item, string(checkpoint.Type)))
		}
		s.Section("Checkpoints", checkpoints)
	})
}
