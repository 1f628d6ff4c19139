package cli

import (
	"github.com/urfave/cli/v2"

	"gitpf/internal/agents/brief"
	"gitpf/internal/project"
	"gitpf/internal/sessions"
)

func primeCommand(s *session) *cli.Command {
	return &cli.Command{
		Name: "prime", Usage: "print an agent's brief: its role, the story and how to leave the phase", ArgsUsage: "[AGENT]",
		Flags:  []cli.Flag{&cli.BoolFlag{Name: "full", Usage: "print the long form, with the resume point"}, storyFlag()},
		Action: s.inProject(0, 1, doPrime),
	}
}

func doPrime(s *session, c *cli.Context, p *project.Project) error {
	primed, err := brief.Prime(p, brief.Request{
		Agent: c.Args().First(), Story: c.String("story"), Full: c.Bool("full"), Headless: sessions.Of(p.Repo).IsHeadless(),
	})
	if err != nil {
		return err
	}
	return show(s, primed, func() { s.Text(primed.Text) })
}
