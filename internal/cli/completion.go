package cli

import (
	"io"
	"strings"
	"sync"

	"github.com/urfave/cli/v2"

	"gitpf/commits"
	"gitpf/completions"
	"gitpf/internal/completion"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/ui"
)

func completionCommands(s *session) []*cli.Command {
	return []*cli.Command{
		{Name: "completion", Usage: "print a shell's completion script", ArgsUsage: "bash|zsh|fish", Action: s.completionScript},
		{Name: "__complete", Hidden: true, SkipFlagParsing: true, Action: s.complete},
	}
}

type scriptJSON struct {
	Script string `json:"script"`
}

func (s *session) completionScript(c *cli.Context) error {
	if err := requireArguments(c, 1, 1); err != nil {
		return err
	}
	var script string
	switch shell := c.Args().First(); shell {
	case "bash":
		script = completions.Bash
	case "zsh":
		script = completions.Zsh + "\n_git_pf() {\n" + completions.ZshBridge + "}\n"
	case "fish":
		script = completions.Fish
	default:
		return refusal.BadUsage("there is no completion for %.40q", shell).WithFix("%s %s", c.Command.HelpName, c.Command.ArgsUsage)
	}
	return show(s, scriptJSON{script}, func() { s.Text(script) })
}

// complete is what the scripts call, with "--" and the words up to the cursor. It prints "files" if
// a path will do and else "words", then a line for each offer, with its note after a tab.
func (s *session) complete(c *cli.Context) error {
	answer := completion.Complete(Manual(), c.Args().Tail(), sync.OnceValues(func() (_ *project.Project, err error) {
		s.project, err = project.Open(s.Dir, ui.New(io.Discard, io.Discard), s.Version)
		return s.project, err
	}))
	lines := []string{"words"}
	if answer.Files {
		lines[0] = "files"
	}
	for _, offer := range answer.Offers {
		if ui.Clean(offer.Word) != offer.Word || strings.ContainsAny(offer.Word, "\t\n") {
			continue
		}
		note := commits.Shorten(offer.Note, excerptLength)
		lines = append(lines, strings.TrimSuffix(offer.Word+"\t"+note, "\t"))
	}
	s.Text(strings.Join(lines, "\n") + "\n")
	return nil
}
