package cli

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"gitpf/internal/agents/host"
	"gitpf/internal/agents/launch"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/run"
	"gitpf/internal/story"
	"gitpf/internal/ui"
)

func runCommand(s *session) *cli.Command {
	return &cli.Command{
		Name: "run", Usage: "have agents take a story, or an epic, to its merge", ArgsUsage: "[ID]",
		Flags: append(runFlags(), storyFlag(),
			&cli.StringFlag{Name: "epic", Usage: "take the ready stories of epic `ID`, in waves"},
			&cli.IntFlag{Name: "jobs", Usage: "run at most `N` of an epic's stories at once", Value: 3, Base: 10},
			&cli.BoolFlag{Name: "here", Usage: "take an epic's stories in this checkout, one at a time"}),
		Action: s.inProject(0, 1, func(s *session, c *cli.Context, p *project.Project) error {
			if c.IsSet("epic") {
				return doRunEpic(s, c, p)
			}
			return s.runStory(c, p, storyID(c))
		}),
	}
}

// programFlags choose the agent program.
func programFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "host", Usage: "start this `HOST`: " + strings.Join(host.Names(), ", ")},
		&cli.StringFlag{Name: "agent", Usage: "start this shell `COMMAND`, with the brief on stdin"},
		&cli.StringSliceFlag{Name: "agent-arg", Usage: "one more `ARGUMENT` for it, such as a permission flag; may be repeated"},
		&cli.DurationFlag{Name: "timeout", Usage: "stop an agent after this `TIME`", Value: 30 * time.Minute},
	}
}

func runFlags() []cli.Flag {
	return append(programFlags(),
		&cli.DurationFlag{Name: "max-time", Usage: "stop the run after this `TIME`", DefaultText: "no limit"},
		&cli.IntFlag{Name: "max-rejections", Usage: "stop a story at `N` rejections", Value: 3, Base: 10},
		&cli.BoolFlag{Name: "squash", Usage: "land each story as one commit"},
		&cli.BoolFlag{Name: "pr", Usage: "push each story for a pull request"},
		&cli.StringFlag{Name: "parent-session", Usage: "start pi from the session in `FILE`, and report back to it"},
		&cli.BoolFlag{Name: "fork", Usage: "give each agent that session's conversation"})
}

func chosenProgram(c *cli.Context, p *project.Project) (launch.Program, error) {
	named := c.String("agent")
	if c.IsSet("host") {
		program, err := host.Named(c.String("host"))
		if err != nil {
			return launch.Program{}, err
		} else if named != "" {
			return launch.Program{}, refusal.BadUsage("--host and --agent cannot be used together").WithFix("%s --host %s", c.Command.HelpName, program.Name())
		}
		named = program.Name()
	}
	return launch.Choose(p.Repo, named, c.StringSlice("agent-arg"))
}

func (s *session) runOptions(c *cli.Context, p *project.Project) (options run.Options, err error) {
	options = run.Options{
		Timeout: c.Duration("timeout"), MaxTime: c.Duration("max-time"), MaxRejections: c.Int("max-rejections"),
		Parent: run.Parent{File: c.String("parent-session"), Fork: c.Bool("fork")}, Interactive: s.interactive() && !s.json, Reporter: s.reporter(),
	}
	if options.Timeout < 0 || options.MaxTime < 0 || options.MaxRejections < 1 {
		return options, refusal.BadUsage("a limit is too low").WithFix("--timeout 30m --max-rejections 3")
	}
	mode, err := oneOf(c, string(story.Merge), string(story.Squash), string(story.PullRequest))
	if options.Mode = story.Mode(mode); err != nil {
		return options, err
	}
	if options.Program, err = chosenProgram(c, p); err != nil {
		return options, err
	}
	return options, options.Parent.Check(options.Program)
}

func (s *session) runStory(c *cli.Context, p *project.Project, id string) error {
	options, err := s.runOptions(c, p)
	if err != nil {
		return err
	}
	ctx, stop := interruptible(c)
	defer stop()
	outcome, err := run.Story(ctx, p, id, options)
	if err != nil {
		return err
	}
	return show(s, outcome, func() {
		if outcome.Status != story.Done {
			s.Mark(ui.Done, "story %s is pushed to %s, for a pull request", outcome.Story, outcome.Branch)
			s.Next(story.Advice{Step: "get the request's text", Command: "git pf finish --pr " + outcome.Story})
			return
		}
		s.Mark(ui.Done, "story %s is done, after %s", outcome.Story, ui.Counted(outcome.Turns, "turn"))
		s.Next(story.Advice{Step: "see what can start now", Command: "git pf ready", Also: []string{"git pf log " + outcome.Story}})
	})
}

// epicRunJSON is the outcome of --epic.
type epicRunJSON struct {
	Stories []run.Outcome `json:"stories"`
	// Error is the first of the reasons for which stories stopped.
	Error *refusal.Error `json:"error,omitempty"`
}

func doRunEpic(s *session, c *cli.Context, p *project.Project) error {
	epic := c.String("epic")
	if storyID(c) != "" || c.Int("jobs") < 1 || epic == "" {
		return refusal.BadUsage("--epic takes an epic, no story, and at least one job").WithFix("git pf run --epic ID")
	}
	options, err := s.runOptions(c, p)
	if err != nil {
		return err
	}
	ctx, stop := interruptible(c)
	defer stop()
	outcomes, err := run.Epic(ctx, p, epic, run.EpicOptions{Options: options, Jobs: c.Int("jobs"), Here: c.Bool("here")})
	result := epicRunJSON{Stories: outcomes}
	if at := slices.IndexFunc(outcomes, func(o run.Outcome) bool { return o.Stopped != nil }); at >= 0 {
		result.Error = outcomes[at].Stopped
	} else if err != nil {
		return err
	}
	err = show(s, result, func() {
		var rows []ui.Row
		for _, outcome := range outcomes {
			why := ui.Counted(outcome.Turns, "turn")
			if outcome.Stopped != nil {
				why = outcome.Stopped.Message
			}
			rows = append(rows, ui.Row{Symbol: ui.StatusSymbol(outcome.Status), Cells: []string{outcome.Story, string(outcome.Status), why}})
		}
		s.Section("Epic "+epic, rows)
		if result.Error == nil {
			s.Next(story.Advice{Step: "see where the epic stands", Command: "git pf epic show " + epic, Also: []string{"git pf epic finish " + epic}})
		}
	})
	if result.Error != nil {
		return cmp.Or[error](err, reported(result.Error.Kind))
	}
	return err
}
