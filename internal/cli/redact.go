package cli

import (
	"strings"

	"github.com/urfave/cli/v2"

	"gitpf/gitstate"
	"gitpf/internal/project"
	"gitpf/internal/redact"
	"gitpf/internal/ui"
)

func redactCommand(s *session) *cli.Command {
	return &cli.Command{
		Name: "redact", Usage: "take an event's text out of a story's ledger for good", ArgsUsage: "ID EVENT",
		Flags: []cli.Flag{reasonFlag()}, Action: s.inProject(2, 2, doRedact),
	}
}

func doRedact(s *session, c *cli.Context, p *project.Project) error {
	result, err := redact.Redact(p, c.Args().Get(0), c.Args().Get(1), c.String("reason"))
	if err != nil {
		return err
	}
	return show(s, result, func() {
		list := func(symbol ui.Symbol, what string, ids []gitstate.OID) {
			var short []string
			for _, id := range ids {
				short = append(short, id.Short())
			}
			if len(ids) > 0 {
				s.Mark(symbol, "%s: %s", what, strings.Join(short, " "))
			}
		}
		s.Mark(ui.Done, "event %s of story %s is redacted", result.Event.Short(), result.Story)
		list(ui.Done, "so are its copies, in the events", result.Copies)
		list(ui.Warning, "these events share a word with it, and may need redacting too", result.Events)
		list(ui.Warning, "still quoted by the commits", result.Commits)
		list(ui.Warning, "still quoted by the notes on", result.Notes)
		if result.Pull != nil {
			s.Mark(ui.Warning, "pull request %d may quote it: %s", result.Pull.Number, result.Pull.URL)
		}
		if result.Imported {
			s.Mark(ui.Warning, "the files that the story was imported from are kept as they were: git pf import show")
		}
		for _, ref := range result.Refs {
			s.Mark(ui.Pending, "%s has the ledger as it was", ref)
		}
		s.Mark(ui.Warning, "the secret must still be rotated: whoever has fetched it keeps it")
		s.Mark(ui.Pending, "to take it out of each remote: git pf sync [REMOTE]")
	})
}
