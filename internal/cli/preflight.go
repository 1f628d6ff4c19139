package cli

import (
	"slices"

	"github.com/urfave/cli/v2"

	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/report"
	"gitpf/internal/story"
)

// preflightJSON is the preflight, where no verdict is given. No list in it is cut, and it holds every round.
type preflightJSON struct {
	Story  string       `json:"story"`
	Status story.Status `json:"status"`
	Phase  string       `json:"phase"`
	Asked  storyJSON    `json:"asked"`
	story.Preflight
	Next story.Advice `json:"next"`
}

func doPreflight(s *session, c *cli.Context, p *project.Project) error {
	// Who gives a verdict's text must not take exit 0 for a verdict that was recorded.
	if slices.ContainsFunc([]string{"m", "file", "finding", "met", "unmet", "on"}, c.IsSet) {
		return needsSubcommand("git pf review", c.Command.Subcommands)
	}
	flight, err := report.Preflight(p, storyID(c))
	if err != nil {
		return err
	}
	state := flight.State
	return show(s, preflightJSON{state.ID, state.Status, state.Phase, describeStory(state), flight, flight.Advise()}, func() {
		s.showSummary(state.Summary())
		s.Preflight(flight, c.Bool("full"))
		s.Next(flight.Advise())
	})
}

// orMistypedVerdict answers "review aprove" with the command that was meant, not with "no such story".
func orMistypedVerdict(c *cli.Context, err error) error {
	if c.NArg() == 1 && refusal.HasCode(err, "UNKNOWN_STORY") && nearestCommand(c.Args().First(), c.Command.Subcommands) != "" {
		return unknownCommand([]string{"review"}, c.Args().First(), c.Command.Subcommands)
	}
	return err
}
