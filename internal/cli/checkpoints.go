package cli

import (
	"cmp"
	"strings"

	"github.com/urfave/cli/v2"

	"gitpf/commits"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/internal/tasks"
	"gitpf/internal/ui"
)

func checkpointCommands(s *session) []*cli.Command {
	return []*cli.Command{{
		Name: "checkpoint", Usage: "make the story wait for a person",
		Subcommands: []*cli.Command{
			{
				Name: "add", Usage: "add a checkpoint, which blocks the gate", ArgsUsage: `--type TYPE "TEXT"`,
				Flags: append(textFlags("what was built, or is to be decided or done"),
					&cli.StringFlag{Name: "type", Usage: "its `TYPE`: human-verify, decision or human-action"},
					&cli.StringFlag{Name: "detail", Usage: "how to verify, the context or the instructions, as `TEXT`"},
					&cli.StringSliceFlag{Name: "option", Usage: "an option of a decision, as `ID` or ID=NAME; may be repeated"},
					&cli.StringFlag{Name: "auto-select", Usage: "the option `ID` that workflow.auto_advance takes"},
					&cli.StringSliceFlag{Name: "command", Usage: "a `COMMAND` that must succeed before a person looks; may be repeated"},
					&cli.StringFlag{Name: "url", Usage: "a `URL` that must answer before a person looks"}),
				Action: s.inProject(0, unlimited, doAddCheckpoint),
			},
			{
				Name: "list", Usage: "list the checkpoints, and show those that are due", ArgsUsage: "[STORY]",
				Flags: []cli.Flag{storyFlag()}, Action: s.inProject(0, 1, doListCheckpoints),
			},
			{
				Name: "resolve", Usage: "answer a checkpoint", ArgsUsage: "[ID] [ANSWER | -m TEXT | --select OPTION]",
				Flags:  append(textFlags("the answer"), &cli.StringFlag{Name: "select", Usage: "take a decision's `OPTION`"}),
				Action: s.inProject(0, 2, doResolveCheckpoint),
			},
		},
	}, execCommand(s)}
}

// person shows checkpoints on a printer, and takes answers on the terminal if asks is set.
func (s *session) person(on *ui.Printer, asks bool) project.Person {
	person := project.Person{Streams: s.streams()}
	if asks {
		person.Consent = s.consent()
	}
	if !s.json {
		person.Offer = func(checkpoint story.Checkpoint, waiting string) string {
			on.Checkpoint(checkpoint)
			if waiting != "" {
				on.Mark(ui.Pending, "then runs again: %s", waiting)
			}
			if !asks {
				return ""
			}
			return s.prompt("Answer, or Enter to leave it open:")
		}
	}
	return person
}

func doAddCheckpoint(s *session, c *cli.Context, p *project.Project) error {
	text, err := s.optionalText(c)
	if err != nil {
		return err
	} else if c.NArg() > 1 || text != nil && c.NArg() > 0 {
		return refusal.BadUsage("the text is one argument in quotes, or -m").WithFix("%s %s", c.Command.HelpName, c.Command.ArgsUsage)
	}
	checkpoint := story.Checkpoint{
		Item: story.Item{Text: *cmp.Or(text, new(c.Args().First()))}, Type: story.CheckpointType(strings.ToLower(c.String("type"))),
		Detail: c.String("detail"), AutoSelect: c.String("auto-select"), Commands: c.StringSlice("command"), URL: c.String("url"),
	}
	for _, written := range c.StringSlice("option") {
		id, name, _ := strings.Cut(written, "=")
		checkpoint.Options = append(checkpoint.Options, story.Option{ID: strings.TrimSpace(id), Name: strings.TrimSpace(name)})
	}
	added, err := tasks.AddCheckpoint(p, c.String("story"), checkpoint)
	if err != nil {
		return err
	}
	checkpoint = added.State.Checkpoints[len(added.State.Checkpoints)-1]
	if s.json {
		return ui.JSON(s.Printer, checkpointJSON{added.State.ID, checkpoint, nil})
	}
	s.Mark(ui.Done, "checkpoint %s added", checkpoint.ID)
	p.Person = s.person(s.Printer, added.State.HasBegun() && !p.RunByAgent())
	ctx, stop := interruptible(c)
	defer stop()
	answered, err := tasks.OfferCheckpoint(ctx, p, added.State, checkpoint)
	if answered.Recorded() {
		return s.showAnswer(p, answered)
	} else if err != nil {
		s.warnNotOffered(explain(err))
	}
	s.Next(story.Advise(added.State.Summary(), false))
	return nil
}

func (s *session) warnNotOffered(refused *refusal.Error) {
	s.Warn("%s. Fix: %s", refused.Message, refused.Fix)
	s.Relay(refused.Details)
}

type checkpointJSON struct {
	Story      string           `json:"story"`
	Checkpoint story.Checkpoint `json:"checkpoint"`
	RanAgain   *tasks.Execution `json:"ran_again,omitempty"`
}

type listedCheckpoint struct {
	story.Checkpoint
	Due bool `json:"due"`
	// NotReady says why one that is due is not offered.
	NotReady *refusal.Error `json:"not_ready,omitempty"`
}

type checkpointsJSON struct {
	Story       string             `json:"story"`
	Checkpoints []listedCheckpoint `json:"checkpoints"`
}

func doListCheckpoints(s *session, c *cli.Context, p *project.Project) error {
	state, err := p.Story(storyID(c))
	if err != nil {
		return err
	}
	due := map[string]bool{}
	for _, checkpoint := range state.DueCheckpoints() {
		due[checkpoint.Key] = state.Status == story.Open || state.Status == story.Planned
	}
	if !s.json {
		s.showCheckpoints(state, due)
	}
	p.Person = s.person(s.Printer, false)
	ctx, stop := interruptible(c)
	defer stop()
	listed := []listedCheckpoint{}
	for _, checkpoint := range state.Checkpoints {
		entry := listedCheckpoint{Checkpoint: checkpoint, Due: due[checkpoint.Key]}
		if entry.Due {
			if _, err := tasks.OfferCheckpoint(ctx, p, state, checkpoint); ctx.Err() != nil {
				return err
			} else if err != nil {
				entry.NotReady = explain(err)
				s.warnNotOffered(entry.NotReady)
			}
		}
		listed = append(listed, entry)
	}
	return show(s, checkpointsJSON{state.ID, listed}, func() {})
}

func (s *session) showCheckpoints(state story.State, due map[string]bool) {
	var rows []ui.Row
	for _, checkpoint := range state.Checkpoints {
		symbol, note := ui.Pending, string(checkpoint.Status)
		switch {
		case due[checkpoint.Key]:
			symbol, note = ui.InProgress, "due"
		case checkpoint.Status == story.Dropped:
			symbol = ui.Failed
		case checkpoint.Automatic:
			symbol, note = ui.Automatic, checkpoint.Answer
		case checkpoint.Status == story.Done:
			symbol, note = ui.Done, cmp.Or(checkpoint.Answer, note)
		}
		rows = append(rows, ui.Row{Symbol: symbol, Cells: []string{checkpoint.ID, string(checkpoint.Type), commits.Shorten(checkpoint.Text, 60), note}})
	}
	if s.Table(rows); len(rows) == 0 {
		s.Line("story %s has no checkpoints", state.ID)
	}
}

func doResolveCheckpoint(s *session, c *cli.Context, p *project.Project) error {
	text, err := s.optionalText(c)
	if err != nil {
		return err
	}
	request := tasks.ResolveRequest{Story: c.String("story"), ID: c.Args().First(), Answer: text, Selects: c.IsSet("select")}
	switch second := c.NArg() == 2; {
	case second && text != nil, request.Selects && (second || text != nil):
		return refusal.BadUsage("more than one answer is given").WithFix("%s %s", c.Command.HelpName, c.Command.ArgsUsage)
	case second:
		request.Answer = new(c.Args().Get(1))
	case request.Selects:
		request.Answer = new(c.String("select"))
	}
	p.Person = s.person(s.Printer, true)
	ctx, stop := interruptible(c)
	defer stop()
	result, err := tasks.ResolveCheckpoint(ctx, p, request)
	if err != nil {
		return err
	}
	return s.showAnswer(p, result)
}

// showAnswer also runs the command that waited, and passes on its exit status.
func (s *session) showAnswer(p *project.Project, result project.Result) error {
	checkpoint := result.State.Checkpoint(result.Event.Outcomes[0].Key)
	if !s.json {
		verdict := checkpoint.Answer
		if checkpoint.IsOpen() {
			verdict = "due again once these tasks are closed"
		}
		s.Mark(ui.Done, "checkpoint %s: %s", checkpoint.ID, verdict)
		for _, task := range result.Event.Tasks {
			s.Mark(ui.Pending, "task %s: %s", task.ID, commits.Shorten(task.Text, excerptLength))
		}
	}
	again, err := tasks.RunAgain(p, result)
	if err != nil {
		return err
	}
	failed := again != nil && again.Status != 0
	err = show(s, checkpointJSON{result.State.ID, checkpoint, again}, func() {
		if !failed {
			s.Next(story.Advise(result.State.Summary(), false))
		}
	})
	if err == nil && failed {
		return reported(again.Status)
	}
	return err
}
