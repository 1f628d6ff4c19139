package cli

import (
	"github.com/urfave/cli/v2"

	"gitpf/internal/plan"
	"gitpf/internal/project"
	"gitpf/internal/release"
	"gitpf/internal/story"
	"gitpf/internal/ui"
)

func groupCommands(s *session) []*cli.Command {
	return []*cli.Command{
		epicCommand(s),
		{
			Name: "milestone", Usage: "group epics into a release",
			Subcommands: []*cli.Command{
				{Name: "start", Usage: "start a milestone; with no version, the suggested one", ArgsUsage: `[VERSION] ["TITLE"]`, Action: s.inProject(0, 2, doStartMilestone)},
				{Name: "list", Usage: "list the milestones, and suggest the next version", Action: s.inProject(0, 0, doListMilestones)},
				{Name: "finish", Usage: "close a milestone, land its branch, and tag it", ArgsUsage: "[VERSION]", Flags: finishFlags(), Action: s.finishGroup(plan.Milestone)},
			},
		},
	}
}

func doStartMilestone(s *session, c *cli.Context, p *project.Project) error {
	milestone, err := plan.StartMilestone(p, c.Args().Get(0), c.Args().Get(1))
	if err != nil {
		return err
	}
	return show(s, milestone, func() {
		s.Mark(ui.Done, "%s started", milestone)
		s.Next(story.AdviseStart())
	})
}

type milestonesJSON struct {
	Milestones []plan.Group `json:"milestones"`
	// Next is the version that a new milestone would get.
	Next string `json:"next"`
}

func doListMilestones(s *session, _ *cli.Context, p *project.Project) error {
	all, next, err := plan.Milestones(p)
	if err != nil {
		return err
	}
	return show(s, milestonesJSON{all, next}, func() {
		var rows []ui.Row
		for _, milestone := range all {
			rows = append(rows, ui.Row{Symbol: ui.StatusSymbol(milestone.Status), Cells: []string{milestone.ID, string(milestone.Status), milestone.Title}})
		}
		s.Table(rows)
		s.Line("next, by the commits since the last tag: %s", next)
	})
}

func (s *session) finishGroup(kind plan.Kind) cli.ActionFunc {
	return s.inProject(0, 1, func(s *session, c *cli.Context, p *project.Project) error {
		mode, err := finishMode(c)
		if err != nil {
			return err
		}
		ctx, stop := interruptible(c)
		defer stop()
		g, err := release.Finish(ctx, p, release.Request{Kind: kind, ID: c.Args().First(), Mode: mode, Confirm: s.confirm(c)})
		if err != nil {
			return err
		}
		return show(s, g, func() {
			advice := story.AdviseStart()
			switch {
			case mode == story.PullRequest:
				s.showProposal(g.Branch, g.Target, ui.GroupPage(g.String(), g.Title, g.Notes), "git pull, and "+c.Command.HelpName+" "+g.ID)
				return
			case mode == story.Discard:
				s.Mark(ui.Failed, "%s discarded; to get the work back: %s", g.Group, restoreCommand(g.Branch, g.Tip))
			case g.Tag != "":
				s.Line("🎉 %s is done, and tagged on %s", g.Group, g.Landing.Commit.Short())
				s.Text(g.Notes)
				advice = story.Advice{Step: "publish it", Command: "git push --follow-tags", Also: []string{"git pf sync", "git pf milestone start"}}
			default:
				s.Mark(ui.Done, "%s is done, at %s", g.Group, g.Landing.Commit.Short())
			}
			s.Next(advice)
		})
	})
}
