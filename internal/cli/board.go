package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"gitpf/commits"
	"gitpf/internal/plan"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/report"
	"gitpf/internal/share"
	"gitpf/internal/story"
	"gitpf/internal/ui"
)

const titleWidth = 60

func boardCommand(s *session) *cli.Command {
	return &cli.Command{
		Name: "board", Usage: "list the stories, by epic and phase",
		Flags: []cli.Flag{
			&cli.StringSliceFlag{Name: "epic", Usage: "only those of epic `ID`"},
			&cli.StringSliceFlag{Name: "status", Usage: "only those with this `STATUS`: planned, open, done, abandoned, damaged or imported"},
			&cli.StringSliceFlag{Name: "phase", Usage: "only those that are open in `PHASE`"},
			&cli.StringSliceFlag{Name: "owner", Usage: "only those that wait for `AGENT`"},
			&cli.StringSliceFlag{Name: "type", Usage: "only those of this `TYPE`"},
			&cli.StringSliceFlag{Name: "tag", Usage: "only those with this `TAG`"},
			&cli.StringSliceFlag{Name: "priority", Usage: "only those of this `PRIORITY`"},
			&cli.StringSliceFlag{Name: "remote", Usage: "read them from the repository at `URL`, without a clone; may be repeated"},
		},
		Action: func(c *cli.Context) error {
			if err := boardFilter(c).Check(); err != nil {
				return err
			} else if c.IsSet("remote") && c.NArg() == 0 {
				return s.remoteBoard(c)
			}
			return s.inProject(0, 0, doBoard)(c)
		},
	}
}

func boardFilter(c *cli.Context) report.Filter {
	return report.Filter{
		Epics: commaList(c, "epic"), Statuses: commaList(c, "status"), Phases: commaList(c, "phase"), Owners: commaList(c, "owner"),
		Types: commaList(c, "type"), Tags: commaList(c, "tag"), Priorities: commaList(c, "priority"),
	}
}

type boardJSON struct {
	Stories []report.Status `json:"stories"`
	plan.Progress
}

func doBoard(s *session, c *cli.Context, p *project.Project) error {
	stories, err := report.Select(p, boardFilter(c))
	if err != nil {
		return err
	}
	var epics []plan.Group
	if !s.json {
		if epics, err = plan.Epics(p); err != nil {
			return err
		}
	}
	report.WarnOfBrokenRefs(p)
	return s.showBoard(c, stories, epics, func() story.Advice { return share.AdviseFirstStory(p) })
}

func (s *session) remoteBoard(c *cli.Context) error {
	stories := []report.Status{}
	for _, url := range c.StringSlice("remote") {
		if url == "" {
			return refusal.BadUsage("the URL is empty").WithFix("git pf board --remote URL")
		}
		ctx, stop := interruptible(c)
		found, err := report.RemoteBoard(ctx, url)
		stop()
		if err != nil {
			return err
		}
		stories = append(stories, found...)
	}
	return s.showBoard(c, boardFilter(c).Apply(stories, nil), nil, story.AdviseStart)
}

func (s *session) showBoard(c *cli.Context, stories []report.Status, epics []plan.Group, ifEmpty func() story.Advice) error {
	board := boardJSON{Stories: stories}
	for i := range stories {
		board.Count(&stories[i].Summary)
	}
	return show(s, board, func() {
		switch {
		case len(stories) > 0:
			s.showSections(stories, epics)
			s.Line("%s", describeProgress(board.Progress))
		case slices.ContainsFunc(c.LocalFlagNames(), func(name string) bool { return name != "remote" }):
			s.Mark(ui.Pending, "no story matches")
		default:
			s.Mark(ui.Pending, "no stories yet")
			s.Next(ifEmpty())
		}
	})
}

func (s *session) showSections(stories []report.Status, epics []plan.Group) {
	summaries, remotes := make([]story.Summary, len(stories)), map[*story.Summary]string{}
	for i := range stories {
		if summaries[i] = stories[i].Summary; stories[i].Remote != "" {
			remotes[&summaries[i]] = stories[i].Remote
		}
	}
	roadmap := plan.NewRoadmap(epics, summaries)
	var loose []*story.Summary
	for i := range summaries {
		if roadmap.SectionOf(&summaries[i]) == nil {
			loose = append(loose, &summaries[i])
		}
	}
	for _, section := range roadmap.Sections {
		if len(section.Members) > 0 {
			s.Heading(strings.TrimSpace(section.String()+" "+commits.Shorten(section.Title, titleWidth)) + " · " + describeProgress(section.Progress))
			s.Table(storyRows(section.Members, remotes))
			s.Line("")
		}
	}
	if len(loose) > 0 && len(loose) < len(stories) {
		s.Heading("no epic")
	}
	s.Table(storyRows(loose, remotes))
}

// storyRows groups by phase: open stories first, the furthest along on top, then the planned and the closed.
func storyRows(stories []*story.Summary, remotes map[*story.Summary]string) []ui.Row {
	stages := story.Stages(stories, []story.Status{story.Damaged, story.Open, story.Planned, story.Done, story.Abandoned}, true)
	stories = nil
	for _, stage := range stages {
		stories = append(stories, stage.Stories...)
	}
	rows := make([]ui.Row, len(stories))
	for i, s := range stories {
		where, owner, pull := describeStatus(s.Status, s.Imported != ""), "", ""
		if s.Status == story.Open {
			where, owner, pull = s.Phase, s.Owner, s.Pull
		}
		rows[i] = ui.Row{Symbol: ui.StatusSymbol(s.Status), Cells: []string{
			s.Story, where, owner, commits.Shorten(s.Title, titleWidth), strings.Join(tallies(*s), ", "), remotes[s], strings.Join(weights(*s), ", "), pull,
		}}
	}
	return rows
}

// weights are a story's priority and points, where it has them.
func weights(s story.Summary) []string {
	var parts []string
	if s.Priority != "" {
		parts = append(parts, s.Priority)
	}
	if s.Points > 0 {
		parts = append(parts, ui.Counted(s.Points, "point"))
	}
	return parts
}

func describeStatus(status story.Status, imported bool) string {
	if imported {
		return string(status) + " (imported)"
	}
	return string(status)
}

func describeProgress(p plan.Progress) string {
	if p.Points == 0 {
		return fmt.Sprintf("%d/%d stories done", p.StoriesDone, p.Stories)
	}
	return fmt.Sprintf("%d/%d stories, %d/%d points done", p.StoriesDone, p.Stories, p.PointsDone, p.Points)
}
