package cli

import (
	"path/filepath"

	"github.com/urfave/cli/v2"

	"gitpf/internal/project"
	"gitpf/internal/signin"
	"gitpf/internal/tasks"
	"gitpf/internal/ui"
)

// execName is the one command whose flags end at its first argument.
const execName = "exec"

func execCommand(s *session) *cli.Command {
	return &cli.Command{
		Name: execName, Usage: "run a command, and wait for a person if it wants a sign-in", ArgsUsage: "-- COMMAND [ARGUMENT...]",
		Flags: []cli.Flag{storyFlag()}, Action: s.inProject(1, unlimited, doExec),
	}
}

func doExec(s *session, c *cli.Context, p *project.Project) error {
	dir, err := filepath.Abs(s.Dir)
	if err != nil {
		return err
	}
	execution, err := tasks.Exec(p, c.String("story"), signin.Command{Args: c.Args().Slice(), Dir: dir})
	if err == nil {
		err = show(s, execution, func() {})
	}
	if err == nil && execution.Status != 0 {
		return reported(execution.Status)
	}
	return err
}

// streams are for a command that is run. Under --json, stdout is the one object's.
func (s *session) streams() signin.Streams {
	if s.json {
		return signin.Streams{In: s.Stdin, Out: s.Stderr, Err: s.Stderr}
	}
	return signin.Streams{In: s.Stdin, Out: s.Stdout, Err: s.Stderr, OutIsTerminal: s.OnTerminal()}
}

// aside is the person at a gate or an exec, whose stdout may be piped. An agent
// may have a terminal too, and must not answer its own checkpoint there.
func (s *session) aside(p *project.Project) project.Person {
	return s.person(ui.New(s.Stderr, s.Stderr), s.interactive() && !p.RunByAgent())
}
