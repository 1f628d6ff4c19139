package cli

import (
	"slices"

	"github.com/urfave/cli/v2"

	"gitpf/internal/flow"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/setup"
	"gitpf/internal/story"
	"gitpf/internal/ui"
)

func planNewCommand(s *session) *cli.Command {
	return &cli.Command{
		Name: "new", Usage: "start a story that is scouted, planned with you, and then built", ArgsUsage: "NAME",
		Flags: slices.Concat(messageFlags("what you want"), []cli.Flag{
			&cli.BoolFlag{Name: "project", Usage: "plan a new project: a brief, research and a roadmap, which enters the backlog"},
			&cli.StringFlag{Name: "skip-scout", Usage: "go straight to the planner, as a waiver with this `REASON`"},
		}, runFlags()),
		Action: s.inProject(1, 1, doNewPlan),
	}
}

// newPlanJSON is the new story, where no run follows at once.
type newPlanJSON struct {
	resultJSON
	Folder string `json:"folder"`
}

func doNewPlan(s *session, c *cli.Context, p *project.Project) (err error) {
	request := flow.PlanRequest{Name: c.Args().First(), Project: c.Bool("project")}
	if request.Wish, err = s.text(c); err != nil {
		return err
	}
	if c.IsSet("skip-scout") {
		request.SkipScout = new(c.String("skip-scout"))
	}
	runs := c.IsSet("agent") || c.IsSet("host")
	for _, flag := range runFlags() {
		if name := flag.Names()[0]; !runs && c.IsSet(name) {
			return refusal.BadUsage("--%s is for a run, and none starts without --agent or --host", name).WithFix("add one of them, or give --%s to git pf run", name)
		}
	}
	if runs {
		// A mistyped flag should leave no story behind.
		if _, err := s.runOptions(c, p); err != nil {
			return err
		}
	}
	if err := request.Check(); err != nil {
		return err
	}
	if request.Project {
		if err := setup.InitIfEmpty(p); err != nil {
			return err
		}
	}
	result, err := flow.NewPlan(c.Context, p, request)
	if err != nil {
		return err
	}
	state := result.State
	announce := func() {
		s.Mark(ui.Done, "story %s started on %s, with its files in %s", state.ID, state.Branch, state.Folder)
		s.showWaivers(state.Waivers)
	}
	if runs {
		if !s.json {
			announce()
		}
		return s.runStory(c, p, state.ID)
	}
	advice := story.Advice{Step: "have agents take it from here", Command: "git pf run", Also: []string{"git pf prime " + state.Current().Agent, story.NextCommand}}
	return show(s, newPlanJSON{resultJSON{Summary: state.Summary(), Event: result.Event, Next: advice}, state.Folder}, func() {
		announce()
		s.Banner(state.Phase)
		s.showPhaseBrief(state)
		s.NextUp(advice)
	})
}
