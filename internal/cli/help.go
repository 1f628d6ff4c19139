package cli

import (
	"encoding/json"

	"github.com/urfave/cli/v2"

	"gitpf/internal/manual"
	"gitpf/internal/policy"
)

// Manual describes every command.
func Manual() *manual.Page { return manual.New(new(session).app()) }

func helpCommands(s *session) []*cli.Command {
	return []*cli.Command{
		{
			Name: "help", Usage: "list the main commands, or explain one", ArgsUsage: "[--all | COMMAND...]",
			Flags: []cli.Flag{&cli.BoolFlag{Name: "all", Aliases: []string{"a"}, Usage: "list every command"}},
			Action: func(c *cli.Context) error {
				line, err := permute(c.App.Commands, c.Args().Slice())
				if err != nil {
					return err
				}
				return s.help(c.Bool("all") || len(line.words) > 0, line.words...)
			},
		},
		{Name: "schema", Usage: "print the JSON Schema of " + policy.ConfigPath, Action: s.schema},
		{Name: "version", Usage: "print the version", Action: s.version},
	}
}

func (s *session) help(whole bool, words ...string) error {
	page := Manual().Find(words...)
	return show(s, page, func() {
		if whole {
			s.Text(page.Help())
		} else {
			s.Text(page.Brief())
		}
	})
}

func (s *session) schema(c *cli.Context) error {
	if err := requireArguments(c, 0, 0); err != nil {
		return err
	}
	data, err := json.MarshalIndent(policy.ConfigSchema(), "", "  ")
	if err != nil {
		return err
	}
	return s.Verbatim(append(data, '\n'))
}

type versionJSON struct {
	Version string `json:"version"`
}

func (s *session) version(c *cli.Context) error {
	if err := requireArguments(c, 0, 0); err != nil {
		return err
	}
	return show(s, versionJSON{s.Version}, func() { s.Line("git pf version %s", s.Version) })
}
