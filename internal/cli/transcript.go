package cli

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"gitpf/internal/agents/launch"
	"gitpf/internal/agents/transcript"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/ui"
)

const lineageOnly, forkMode = "lineage-only", "fork"

func transcriptCommands(s *session) []*cli.Command {
	return []*cli.Command{{
		Name: "transcript", Usage: "read and write pi's session files",
		Subcommands: []*cli.Command{
			{
				Name: "seed", Usage: "start a session that descends from another", ArgsUsage: "PARENT CHILD",
				Flags: []cli.Flag{
					&cli.StringFlag{Name: "mode", Usage: "the `MODE`: " + lineageOnly + " or " + forkMode + "; the second copies all before the last user message", Value: lineageOnly},
					&cli.StringFlag{Name: "cwd", Usage: "the `FOLDER` that the child works in", DefaultText: "this one"},
				},
				Action: s.onTranscript(2, 2, s.seedTranscript),
			},
			{Name: "leaf", Usage: "print the last entry's id", ArgsUsage: "FILE", Action: s.onTranscript(1, 1, s.transcriptLeaf)},
			{Name: "since", Usage: "print the entries after N lines", ArgsUsage: "FILE N", Action: s.onTranscript(2, 2, s.transcriptSince)},
			{
				Name: "last", Usage: "print the assistant's last text", ArgsUsage: "FILE",
				Flags:  []cli.Flag{&cli.StringFlag{Name: "since", Usage: "look only after `N` lines", Value: "0"}},
				Action: s.onTranscript(1, 1, s.transcriptLast),
			},
			{
				Name: "summarize", Usage: "append a branch summary", ArgsUsage: "FILE -m TEXT",
				Flags: append(messageFlags("the summary"),
					&cli.StringFlag{Name: "parent", Usage: "the `ID` of the entry that it follows", DefaultText: "the leaf"},
					&cli.StringFlag{Name: "from", Usage: "the `ID` of the entry that it sums up", DefaultText: "the parent"}),
				Action: s.onTranscript(1, 1, s.summarizeTranscript),
			},
			{Name: "copy", Usage: "copy a session under a new name", ArgsUsage: "FILE [FOLDER]", Action: s.onTranscript(1, 2, s.copyTranscript)},
			{Name: "merge", Usage: "append the entries after N lines to another session", ArgsUsage: "FILE TARGET N", Action: s.onTranscript(3, 3, s.mergeTranscript)},
		},
	}}
}

// onTranscript opens the first argument, and needs no repository.
func (s *session) onTranscript(least, most int, body func(*cli.Context, *transcript.Session) error) cli.ActionFunc {
	return func(c *cli.Context) error {
		if err := requireArguments(c, least, most); err != nil {
			return err
		}
		file, err := s.openTranscript(c.Args().First())
		if err != nil {
			return err
		}
		return body(c, file)
	}
}

func (s *session) openTranscript(path string) (*transcript.Session, error) {
	file, err := transcript.Open(path)
	if err != nil {
		return nil, err
	}
	for _, number := range file.CutOff {
		s.Warn("%s:%d is cut off, and was skipped", path, number)
	}
	return file, nil
}

func lineCount(c *cli.Context, text string) (int, error) {
	count, err := strconv.Atoi(text)
	if err != nil || count < 0 {
		return 0, refusal.BadUsage("%.40q is not a number of lines", text).WithFix("%s %s", c.Command.HelpName, c.Command.ArgsUsage)
	}
	return count, nil
}

type newTranscriptJSON struct {
	Path  string `json:"path"`
	Lines int    `json:"lines"`
}

func (s *session) seedTranscript(c *cli.Context, parent *transcript.Session) error {
	mode := c.String("mode")
	if mode != lineageOnly && mode != forkMode {
		return refusal.BadUsage("there is no mode %.40q", mode).WithFix("--mode %s|%s", lineageOnly, forkMode)
	}
	cwd, err := filepath.Abs(cmp.Or(c.String("cwd"), s.Dir))
	if err != nil {
		return err
	}
	child := transcript.Child{Path: c.Args().Get(1), ID: launch.NewSession(), Cwd: cwd, Fork: mode == forkMode}
	lines, err := parent.Seed(child)
	if err != nil {
		return err
	}
	return show(s, newTranscriptJSON{child.Path, lines}, func() { s.Line("%s", child.Path) })
}

func (s *session) copyTranscript(c *cli.Context, file *transcript.Session) error {
	path, err := file.Copy(cmp.Or(c.Args().Get(1), filepath.Dir(file.Path)))
	if err != nil {
		return err
	}
	return show(s, newTranscriptJSON{path, file.Lines}, func() { s.Line("%s", path) })
}

func (s *session) transcriptLeaf(_ *cli.Context, file *transcript.Session) error {
	return show(s, struct {
		ID    string `json:"id"`
		Lines int    `json:"lines"`
	}{file.Leaf, file.Lines}, func() {
		if file.Leaf != "" {
			s.Line("%s", file.Leaf)
		}
	})
}

func (s *session) transcriptSince(c *cli.Context, file *transcript.Session) error {
	after, err := lineCount(c, c.Args().Get(1))
	if err != nil {
		return err
	}
	entries := []json.RawMessage{}
	err = file.Since(after, func(entry []byte) error {
		if !s.json {
			return s.Verbatim(slices.Concat(entry, []byte("\n")))
		}
		entries = append(entries, slices.Clone(entry))
		return nil
	})
	if err != nil || !s.json {
		return err
	}
	return ui.JSON(s.Printer, struct {
		Entries []json.RawMessage `json:"entries"`
		Lines   int               `json:"lines"`
	}{entries, file.Lines})
}

func (s *session) transcriptLast(c *cli.Context, file *transcript.Session) error {
	after, err := lineCount(c, c.String("since"))
	if err != nil {
		return err
	}
	text := file.LastText(after)
	if s.json {
		return ui.JSON(s.Printer, struct {
			Text string `json:"text"`
		}{text})
	} else if text == "" {
		return nil
	}
	return s.Verbatim([]byte(text + "\n"))
}

func (s *session) summarizeTranscript(c *cli.Context, file *transcript.Session) error {
	text, err := s.text(c)
	switch {
	case err != nil:
		return err
	case strings.TrimSpace(text) == "":
		return refusal.BadUsage("the summary is empty").WithFix("%s %s", c.Command.HelpName, c.Command.ArgsUsage)
	case len(text) > project.MaxText:
		return refusal.BadUsage("the summary is longer than %d MiB", project.MaxText>>20).WithFix("shorten it")
	}
	added, err := file.Summarize(transcript.Summary{Text: text, Parent: c.String("parent"), From: c.String("from")})
	if err != nil {
		return err
	}
	return show(s, added, func() { s.Line("%s", added.ID) })
}

func (s *session) mergeTranscript(c *cli.Context, source *transcript.Session) error {
	after, err := lineCount(c, c.Args().Get(2))
	if err != nil {
		return err
	}
	target, err := s.openTranscript(c.Args().Get(1))
	if err != nil {
		return err
	}
	merged, err := target.Merge(source, after)
	if err != nil {
		return err
	}
	return show(s, struct {
		Merged int `json:"merged"`
	}{merged}, func() { s.Mark(ui.Done, "appended %s to %s", ui.Counted(merged, "line"), target.Path) })
}
