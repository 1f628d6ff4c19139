package cli

import (
	"cmp"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/text"
)

func storyFlag() *cli.StringFlag {
	return &cli.StringFlag{Name: "story", Usage: "act on story `ID`, not the active one"}
}

// storyID takes the story from the first argument or from --story.
func storyID(c *cli.Context) string {
	return cmp.Or(c.Args().First(), c.String("story"))
}

// namesStory reports whether a command's one argument is a story's id.
func namesStory(command *cli.Command) bool {
	return strings.HasPrefix(command.ArgsUsage, "[ID]") || strings.HasPrefix(command.ArgsUsage, "[STORY]")
}

// paragraphs collects each -m, as git commit does.
type paragraphs []string

func (p *paragraphs) Set(text string) error {
	*p = append(*p, text)
	return nil
}

func (p *paragraphs) String() string { return strings.Join(*p, "\n\n") }

// textFlags are -m and -F, and --story.
func textFlags(what string) []cli.Flag { return append(messageFlags(what), storyFlag()) }

func messageFlags(what string) []cli.Flag {
	return []cli.Flag{
		// An alias would be set a second time, by copying, so -m has none.
		&cli.GenericFlag{Name: "m", Usage: what + ", as `TEXT`", Value: &paragraphs{}},
		&cli.StringFlag{Name: "file", Aliases: []string{"F"}, Usage: "read it from `FILE`, or from stdin if that is -"},
	}
}

// optionalText returns what -m or -F gave, or nil.
func (s *session) optionalText(c *cli.Context) (*string, error) {
	switch {
	case c.IsSet("m") && c.IsSet("file"):
		return nil, refusal.BadUsage("-m and -F cannot be used together").WithFix("%s -h", c.Command.HelpName)
	case c.IsSet("m"):
		return new(c.String("m")), nil
	case c.IsSet("file"):
		text, err := s.readText(c.String("file"))
		return &text, err
	}
	return nil, nil
}

func (s *session) text(c *cli.Context) (string, error) {
	text, err := s.optionalText(c)
	if text == nil {
		return "", err
	}
	return *text, err
}

// readText reads a little past the limit at most, which the flow then refuses.
func (s *session) readText(name string) (string, error) {
	source := s.Stdin
	if name != "-" {
		file, err := os.Open(name)
		if err != nil {
			return "", refusal.BadUsage("%v", err).WithFix("name a file that can be read")
		}
		defer file.Close()
		source = file
	}
	data, err := io.ReadAll(io.LimitReader(text.NewReader(source), project.MaxText+1))
	if err != nil {
		return "", refusal.BadUsage("%v", err).WithFix("name a file that can be read")
	}
	if len(data) > project.MaxText {
		return string(data), nil
	}
	return text.Decode(data), nil
}

// oneOf returns which of several boolean flags was given, or the first by default.
func oneOf(c *cli.Context, names ...string) (string, error) {
	chosen := ""
	for _, name := range names {
		if c.Bool(name) && chosen != "" {
			return "", refusal.BadUsage("--%s and --%s cannot be used together", chosen, name).WithFix("%s --%s", c.Command.HelpName, chosen)
		} else if c.Bool(name) {
			chosen = name
		}
	}
	return cmp.Or(chosen, names[0]), nil
}

// commaList collects the distinct values of a flag that may be repeated, or hold several between commas.
func commaList(c *cli.Context, flag string) []string {
	var all []string
	for value := range strings.SplitSeq(strings.Join(c.StringSlice(flag), ","), ",") {
		if value = strings.TrimSpace(value); value != "" && !slices.Contains(all, value) {
			all = append(all, value)
		}
	}
	return all
}
