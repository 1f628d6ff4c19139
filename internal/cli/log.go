package cli

import (
	"github.com/urfave/cli/v2"

	"gitpf/commits"
	"gitpf/internal/agents/role"
	"gitpf/internal/project"
	"gitpf/internal/report"
	"gitpf/internal/story"
	"gitpf/internal/ui"
)

func logFlags() []cli.Flag {
	return []cli.Flag{
		&cli.BoolFlag{Name: "all", Usage: "search every story"},
		&cli.StringSliceFlag{Name: "event", Usage: "only events of this `KIND`, such as verdict or attempt; may be repeated"},
		&cli.StringSliceFlag{Name: "verdict", Usage: "only this `VERDICT`: approved or rejected; may be repeated"},
		&cli.StringSliceFlag{Name: "agent", Usage: "only events by this `AGENT`, such as dev; may be repeated"},
		&cli.StringFlag{Name: "since", Aliases: []string{"after"}, Usage: "only events from `DATE` on, such as 2026-03-01 or '2 weeks ago'"},
		&cli.StringFlag{Name: "until", Aliases: []string{"before"}, Usage: "only events up to `DATE`"},
		storyFlag(),
	}
}

type logJSON struct {
	// Events are oldest first.
	Events []story.Event `json:"events"`
}

func doLog(s *session, c *cli.Context, p *project.Project) error {
	request := report.LogRequest{Story: storyID(c), All: c.Bool("all"), Kinds: commaList(c, "event"), Verdicts: commaList(c, "verdict"), Agents: commaList(c, "agent"), Roles: role.Names()}
	if c.IsSet("since") {
		request.Since = new(c.String("since"))
	}
	if c.IsSet("until") {
		request.Until = new(c.String("until"))
	}
	events, err := report.Log(p, request)
	if err != nil {
		return err
	}
	return show(s, logJSON{events}, func() {
		rows := make([]ui.Row, len(events))
		for i, event := range events {
			what := ui.Outcome(event)
			if event.Text != "" {
				what += ": " + commits.Shorten(event.Text, excerptLength)
			}
			for _, waiver := range event.Waivers {
				if waiver.Reason != event.Text {
					what += " · waiver " + commits.Shorten(waiver.String(), excerptLength)
				}
			}
			rows[i] = ui.Row{Symbol: ui.EventSymbol(event), Cells: []string{event.ID.Short(), event.At.Local().Format("2006-01-02 15:04"), event.Story, event.Agent, what}}
		}
		s.Table(rows)
	})
}
