package cli

import (
	"strings"

	"github.com/urfave/cli/v2"

	"gitpf/internal/plan"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/report"
	"gitpf/internal/share"
	"gitpf/internal/stats"
	"gitpf/internal/ui"
	"gitpf/internal/ui/page"
)

func reportCommand(s *session) *cli.Command {
	return &cli.Command{
		Name: "report", Usage: "show a story's timeline, evidence and change; with no story active, the board and its figures", ArgsUsage: "[ID]",
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "all", Usage: "the board and its figures, even while a story is active"},
			&cli.StringFlag{Name: "html", Usage: "write it as one web page to `FILE`, or to stdout if that is -", TakesFile: true},
			storyFlag(),
		},
		Action: s.inProject(0, 1, doReport),
	}
}

func statsCommand(s *session) *cli.Command {
	return &cli.Command{
		Name: "stats", Usage: "show the time in each phase, the first-pass approval rate and what the gates caught",
		Action: s.inProject(0, 0, func(s *session, _ *cli.Context, p *project.Project) error {
			figures, err := report.Stats(p)
			if err != nil {
				return err
			}
			return show(s, figures, func() { s.showFigures(p, figures) })
		}),
	}
}

func (s *session) showFigures(p *project.Project, figures stats.Figures) {
	if figures.Stories.Total > 0 {
		s.Figures(figures)
		return
	}
	s.Mark(ui.Pending, "no stories yet")
	s.Next(share.AdviseFirstStory(p))
}

func doReport(s *session, c *cli.Context, p *project.Project) error {
	switch file := c.String("html"); {
	case c.Bool("all") && storyID(c) != "":
		return refusal.BadUsage("--all takes no story").WithFix("git pf report --all, or git pf report ID")
	case c.IsSet("html") && file == "", strings.HasPrefix(file, "--"):
		return refusal.BadUsage("--html names no file").WithFix("git pf report --html report.html")
	case file == "-" && s.json:
		return refusal.BadUsage("--html - and --json both want stdout").WithFix("git pf report --html report.html --json")
	}
	if !c.Bool("all") {
		if one, err := report.Gather(p, storyID(c)); err != nil {
			return err
		} else if one != nil {
			return s.showStoryReport(c, p, *one)
		}
	}
	overview, err := report.Survey(p)
	if err != nil {
		return err
	}
	return s.showOverview(c, p, overview)
}

func (s *session) showStoryReport(c *cli.Context, p *project.Project, one report.Story) error {
	if c.IsSet("html") {
		html, err := page.Story(one)
		if err != nil {
			return err
		}
		return s.writePage(p, c.String("html"), html, "story "+one.Story)
	}
	return show(s, one, func() {
		s.showSummary(one.Summary)
		if one.Stale {
			s.Mark(ui.Warning, "the approval is stale: the files changed after it")
		}
		s.StoryReport(one)
	})
}

func (s *session) showOverview(c *cli.Context, p *project.Project, overview report.Overview) error {
	if c.IsSet("html") {
		html, err := page.Overview(overview)
		if err != nil {
			return err
		}
		return s.writePage(p, c.String("html"), html, "the board")
	}
	epics, err := plan.Epics(p)
	if err != nil {
		return err
	}
	return show(s, overview, func() {
		stories := make([]report.Status, len(overview.Stories))
		for i, summary := range overview.Stories {
			stories[i].Summary = summary
		}
		if len(stories) > 0 {
			s.showSections(stories, epics)
			s.Line("")
		}
		s.showFigures(p, overview.Figures)
	})
}

// writtenJSON names the page that --html wrote.
type writtenJSON struct {
	File string `json:"file"`
}

func (s *session) writePage(p *project.Project, file string, html []byte, subject string) error {
	if file == "-" {
		return s.Verbatim(html)
	}
	path, err := report.SavePage(p, file, html)
	if err != nil {
		return err
	}
	return show(s, writtenJSON{path}, func() { s.Mark(ui.Done, "wrote the report on %s to %s", subject, path) })
}
