package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"gitpf/commits"
	"gitpf/internal/flow"
	"gitpf/internal/project"
	"gitpf/internal/story"
	"gitpf/internal/tasks"
	"gitpf/internal/ui"
)

func taskCommands(s *session) []*cli.Command {
	return []*cli.Command{
		{
			Name: "task", Usage: "split a story into commits",
			Subcommands: []*cli.Command{
				{
					Name: "add", Usage: "add a task", ArgsUsage: `"TEXT"`,
					Flags: []cli.Flag{
						&cli.StringFlag{Name: "check", Usage: "the `COMMAND` that must pass for it to be done"},
						&cli.StringFlag{Name: "action", Usage: "how to go about it, as `TEXT`"},
						&cli.BoolFlag{Name: "tdd", Usage: "ask for its test commit before its code"},
						storyFlag(),
					},
					Action: s.onTask(func(c *cli.Context, p *project.Project) (project.Result, error) {
						task := story.Task{Item: story.Item{Text: c.Args().First()}, Check: c.String("check"), Action: c.String("action"), TDD: c.Bool("tdd")}
						return tasks.Add(p, c.String("story"), task)
					}),
				},
				{
					Name: "done", Usage: "close a task that has its commit, and run its check", ArgsUsage: "ID",
					Flags: []cli.Flag{&cli.StringFlag{Name: "commit", Usage: "its `COMMIT`, if that was made without --task"}, storyFlag()},
					Action: s.onTask(func(c *cli.Context, p *project.Project) (project.Result, error) {
						ctx, stop := interruptible(c)
						defer stop()
						return tasks.Complete(ctx, p, tasks.Request{Story: c.String("story"), Task: c.Args().First(), Commit: c.String("commit"), Consent: p.Person.Consent})
					}),
				},
				{Name: "list", Usage: "list the tasks", ArgsUsage: "[STORY]", Flags: []cli.Flag{storyFlag()}, Action: s.inProject(0, 1, doListTasks)},
				{
					Name: "drop", Usage: "close a task without doing it", ArgsUsage: "ID --reason TEXT", Flags: []cli.Flag{reasonFlag(), storyFlag()},
					Action: s.onTask(func(c *cli.Context, p *project.Project) (project.Result, error) {
						return tasks.Drop(p, c.String("story"), c.Args().First(), c.String("reason"))
					}),
				},
				{
					Name: "revert", Usage: "take a task's commits back, and open it again", ArgsUsage: "ID", Flags: []cli.Flag{storyFlag()},
					Action: s.onTask(func(c *cli.Context, p *project.Project) (project.Result, error) {
						return tasks.Revert(p, c.String("story"), c.Args().First())
					}),
				},
				{
					Name: "trust", Usage: "let the commands of an imported or fetched plan run", ArgsUsage: "[STORY]",
					Flags: []cli.Flag{storyFlag()}, Action: s.inProject(0, 1, doTrust),
				},
			},
		},
		{
			Name: "decide", Usage: "record a decision for the phases that follow", ArgsUsage: `"TEXT"`, Flags: textFlags("the decision"),
			Action: s.recording(0, 1, func(c *cli.Context, p *project.Project) (project.Result, error) {
				text, err := s.text(c)
				if err != nil {
					return project.Result{}, err
				}
				return flow.RecordDecision(p, c.String("story"), cmp.Or(c.Args().First(), text))
			}),
		},
	}
}

type taskJSON struct {
	Story string `json:"story"`
	story.Task
	Next story.Advice `json:"next"`
}

// onTask is the action of a command that adds or changes one task.
func (s *session) onTask(record func(*cli.Context, *project.Project) (project.Result, error)) cli.ActionFunc {
	return s.inProject(1, 1, func(s *session, c *cli.Context, p *project.Project) error {
		result, err := record(c, p)
		if err != nil {
			return err
		}
		task, advice := result.State.TaskOf(result.Event), result.State.Advise(true)
		return show(s, taskJSON{result.State.ID, task, advice}, func() {
			s.Mark(ui.EventSymbol(result.Event), "task %s %s: %s", task.ID, strings.TrimPrefix(result.Event.Headline(), "task "), commits.Shorten(task.Text, excerptLength))
			switch {
			case task.Status != story.Done:
			case task.Checked:
				s.Mark(ui.Done, "its check passed: %s", commits.Shorten(task.Check, excerptLength))
			case task.Check != "":
				s.Mark(ui.Warning, "not checked, since this command cannot fail: %s", commits.Shorten(task.Check, excerptLength))
			case task.Verify != "":
				s.Mark(ui.Warning, "not checked, since it is no command: %s", commits.Shorten(task.Verify, excerptLength))
			}
			s.Next(advice)
		})
	})
}

type tasksJSON struct {
	Story string       `json:"story"`
	Tasks []story.Task `json:"tasks"`
}

func doListTasks(s *session, c *cli.Context, p *project.Project) error {
	state, err := p.Story(storyID(c))
	if err != nil {
		return err
	}
	return show(s, tasksJSON{state.ID, listOf(state.Tasks)}, func() {
		if len(state.Tasks) == 0 {
			s.Mark(ui.Pending, `story %s has no tasks; add one with git pf task add "TEXT"`, state.ID)
		}
		s.Table(ui.TaskRows(state.Tasks))
	})
}

type trustJSON struct {
	Trusted []string `json:"trusted"`
}

func doTrust(s *session, c *cli.Context, p *project.Project) error {
	// Without a terminal, running this command is the consent; the agent hook asks a person about it.
	trusted, err := tasks.Trust(p, storyID(c), func(commands []string) bool { return !s.interactive() || s.consent()(commands) })
	if err != nil {
		return err
	}
	return show(s, trustJSON{trusted}, func() {
		s.Mark(ui.Done, "%s may now run in this clone", ui.Counted(len(trusted), "more command"))
		for _, command := range trusted {
			s.Text(fmt.Sprintf("  %s\n", command))
		}
	})
}
