package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"gitpf/commits"
	"gitpf/gitstate"
	"gitpf/internal/plan"
	"gitpf/internal/project"
	"gitpf/internal/report"
	"gitpf/internal/setup"
	"gitpf/internal/story"
	"gitpf/internal/ui"
)

func readyCommand(s *session) *cli.Command {
	return &cli.Command{
		Name: "ready", Usage: "list the planned stories that can start now, and the later waves",
		Flags:  []cli.Flag{&cli.StringFlag{Name: "epic", Usage: "only those of epic `ID`"}},
		Action: s.inProject(0, 0, doReady),
	}
}

func doReady(s *session, c *cli.Context, p *project.Project) error {
	schedule, err := plan.Ready(p, c.String("epic"))
	if err != nil {
		return err
	}
	return show(s, schedule, func() {
		if len(schedule.Waves)+len(schedule.Blocked) == 0 {
			s.Mark(ui.Pending, "no story is planned")
			s.Next(story.Advice{Step: "plan a story", Command: `git pf story add ID "TITLE"`, Also: []string{"git pf board"}})
			return
		} else if len(schedule.Stories) == 0 {
			s.Mark(ui.Pending, "no story can start now")
		}
		for _, wave := range schedule.Waves {
			heading := fmt.Sprintf("wave %d", wave.Number)
			if wave.Number == 1 {
				heading += " · can start now"
			}
			s.Heading(heading)
			s.Table(candidateRows(wave.Stories, ui.Pending))
		}
		if len(schedule.Blocked) > 0 {
			s.Heading("blocked")
			s.Table(candidateRows(schedule.Blocked, ui.Failed))
		}
		for _, cycle := range schedule.Cycles {
			s.Mark(ui.Warning, "dependency cycle: %s", strings.Join(cycle, " → "))
		}
		if len(schedule.Stories) > 0 {
			s.Next(plan.AdviseReady(schedule))
		} else if len(schedule.Blocked) > 0 {
			s.Next(story.Advice{Step: "mend the dependencies", Command: "git pf story edit " + schedule.Blocked[0].Story + " --depends-on ID", Also: []string{"git pf epic edit -h"}})
		}
	})
}

func candidateRows(candidates []plan.Candidate, symbol ui.Symbol) []ui.Row {
	rows := make([]ui.Row, len(candidates))
	for i, c := range candidates {
		note := c.Reason
		if note == "" && len(c.WaitsFor) > 0 {
			note = "after " + commits.Shorten(strings.Join(c.WaitsFor, ", "), titleWidth)
		} else if note == "" && c.NeedsContext {
			note = "epic " + c.Epic + " needs context"
		}
		rows[i] = ui.Row{Symbol: symbol, Cells: []string{c.Story, commits.Shorten(c.Title, titleWidth), strings.Join(weights(c.Summary), ", "), note}}
	}
	return rows
}

// suggest answers a bare git pf.
func (s *session) suggest(c *cli.Context) error {
	err := s.inProject(0, 0, func(s *session, _ *cli.Context, p *project.Project) error {
		suggestion, err := report.Suggest(p)
		if err != nil {
			return err
		}
		return show(s, suggestion, func() {
			if suggestion.Summary != nil {
				s.showSummary(*suggestion.Summary)
			} else if setup.BeforeInit(p) {
				suggestion.Next = s.standingBeforeInit(p)
			}
			s.Options(suggestion.Next)
		})
	})(c)
	if errors.Is(err, gitstate.ErrNoRepository) {
		return s.help(false)
	}
	return err
}
