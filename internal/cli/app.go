// Package cli turns command lines into calls of the flow, and results into text or JSON.
package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/urfave/cli/v2"

	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/setup"
	"gitpf/internal/ui"
	"gitpf/internal/worktrees"
)

// Env is what a run of the program is given.
type Env struct {
	// Dir is the working directory.
	Dir            string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Version        string
}

// session is one run of one command.
type session struct {
	Env
	*ui.Printer
	args    []string
	json    bool
	project *project.Project
}

// Run runs a command line, without the program's name, and returns the exit status.
func Run(env Env, args []string) (status int) {
	s := &session{Env: env, args: args, Printer: ui.New(env.Stdout, env.Stderr)}
	defer func() {
		if failure := recover(); failure != nil {
			status = s.fail(refusal.Internal(failure))
		}
		if s.project != nil {
			s.project.Close()
		}
	}()

	app := s.app()
	line, err := permute(app.Commands, args)
	s.json = line.json
	if err == nil && line.help {
		err = s.help(slices.Contains(line.args, "--all"), line.words...)
	} else if err == nil {
		err = app.Run(append([]string{"git pf"}, line.args...))
	}
	if err != nil {
		return s.fail(err)
	}
	return 0
}

// commandsFor leaves out the other groups where the line names one that runs on every commit or tool call.
func (s *session) commandsFor(args []string) []*cli.Command {
	if len(args) > 0 {
		switch args[0] {
		case "status":
			return dailyCommands(s)
		case "agent":
			return agentCommands(s)
		case "hook":
			return setupCommands(s)
		}
	}
	return slices.Concat(dailyCommands(s), storyCommands(s), verifyCommands(s), queryCommands(s),
		teamCommands(s), groupCommands(s), backlogCommands(s), taskCommands(s), []*cli.Command{runCommand(s)}, checkpointCommands(s),
		agentCommands(s), roleCommands(s), transcriptCommands(s), adviceCommands(s), grantCommands(s), protocolCommands(s), importCommands(s), setupCommands(s), completionCommands(s), helpCommands(s))
}

func (s *session) app() *cli.App {
	commands := s.commandsFor(s.args)
	prepare(commands, "git pf")
	return &cli.App{
		Name: "git pf", HelpName: "git pf", HideHelp: true, HideVersion: true, Commands: commands, Action: s.suggest,
		Usage:     "keep coding agents honest, with tests that are run, not claimed",
		UsageText: "git pf COMMAND [ARGUMENTS] [--json]",
		Reader:    s.Stdin, Writer: s.Stdout, ErrWriter: s.Stderr,
		DisableSliceFlagSeparator: true,
		OnUsageError:              usageError("git pf"),
		ExitErrHandler:            func(*cli.Context, error) {},
	}
}

// prepare gives every command the same way of refusing a command line.
func prepare(commands []*cli.Command, parent string) {
	for _, command := range commands {
		name := parent + " " + command.Name
		command.OnUsageError, command.HideHelp = usageError(name), true
		prepare(command.Subcommands, name)
		if command.Action == nil {
			command.Action = func(*cli.Context) error { return needsSubcommand(name, command.Subcommands) }
		}
	}
}

func usageError(command string) cli.OnUsageErrorFunc {
	return func(_ *cli.Context, err error, _ bool) error {
		return refusal.BadUsage("%v", err).WithFix("%s -h", command)
	}
}

// action is a command's body, run in the open project.
type action func(s *session, c *cli.Context, p *project.Project) error

const unlimited = -1

// inProject checks the number of arguments, opens the project, and completes
// what a killed command left.
func (s *session) inProject(least, most int, body action) cli.ActionFunc {
	return s.inRepository(least, most, func(s *session, c *cli.Context, p *project.Project) error {
		if named := c.String("story"); most == 1 && namesStory(c.Command) && named != "" && storyID(c) != named {
			return refusal.BadUsage("two stories are named: %.70q and %.70q", storyID(c), named).WithFix("%s ID", c.Command.HelpName)
		}
		incomplete := p.Recover()
		if incomplete == nil {
			if p.Command != "start" { // It may be the remedy, and warns if it is not.
				worktrees.WarnOfUnready(p)
			}
			return body(s, c, p)
		}
		err := body(s, c, p)
		if refused := refusal.From(err); refused != nil && refused.Kind != refusal.Usage {
			// It was judged on a half-written state, so its remedy would mislead.
			return incomplete
		}
		refused := explain(incomplete)
		s.Warn("an interrupted command is not complete: %s. Fix: %s", refused.Message, refused.Fix)
		return err
	})
}

func (s *session) inRepository(least, most int, body action) cli.ActionFunc {
	return func(c *cli.Context) error {
		if err := requireArguments(c, least, most); err != nil {
			return err
		}
		open := project.Open
		if c.Command.Name == "status" {
			open = project.OpenQuickly
		}
		var err error
		if s.project, err = open(s.Dir, s.Printer, s.Version); err != nil {
			return err
		}
		if err := setup.CheckOutPolicy(s.project); err != nil {
			return err
		}
		s.project.Person = s.aside(s.project)
		if words := strings.Fields(c.Command.HelpName); len(words) > 2 {
			s.project.Command = words[2]
			s.project.FindReviewer(s.args)
			if err := s.project.AdmitAdviser(strings.Join(words[3:], " ")); err != nil {
				return err
			}
		}
		return body(s, c, s.project)
	}
}

func requireArguments(c *cli.Context, least, most int) error {
	if c.NArg() < least || most != unlimited && c.NArg() > most {
		problem := "an argument is missing"
		if c.NArg() >= least {
			problem = fmt.Sprintf("unexpected argument %.40q", c.Args().Get(most))
		}
		return refusal.BadUsage("%s", problem).WithFix("%s %s", c.Command.HelpName, c.Command.ArgsUsage)
	}
	return nil
}

// interruptible is for commands that run tests, which must be ended with us.
func interruptible(c *cli.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(c.Context, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
}

// show prints value under --json, and otherwise calls human.
func show[T any](s *session, value T, human func()) error {
	if s.json {
		return ui.JSON(s.Printer, value)
	}
	human()
	return nil
}
