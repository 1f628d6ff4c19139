package cli

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"gitpf/internal/plan"
	"gitpf/internal/project"
	"gitpf/internal/story"
	"gitpf/internal/ui"
)

func planCommand(s *session) *cli.Command {
	return &cli.Command{
		Name: "plan", Usage: "make, read and check plans",
		Subcommands: []*cli.Command{
			planNewCommand(s),
			{
				Name: "add", Usage: "read a PAN or GSD plan into a story", ArgsUsage: "FILE",
				Flags:  []cli.Flag{&cli.StringFlag{Name: "story", Usage: "read it into story `ID`"}},
				Action: s.inProject(1, 1, doAddPlan),
			},
			planCheckCommand(s),
		},
	}
}

func doAddPlan(s *session, c *cli.Context, p *project.Project) error {
	result, err := plan.AddPlan(p, c.String("story"), c.Args().First())
	if err != nil {
		return err
	}
	state := result.State
	if result.Event.Kind != story.Replanned {
		return show(s, resultJSON{Summary: state.Summary(), Event: state.Last(), Next: state.Advise(false)}, func() {
			s.Mark(ui.Done, "story %s has this plan already", state.ID)
		})
	}
	return s.showResult(result, fmt.Sprintf("story %s: %s, with %s, %s and %s", state.ID, result.Event.Headline(),
		ui.Counted(len(state.Plan.Files), "file"), ui.Counted(len(result.Event.Tasks), "task"), ui.Counted(len(result.Event.Checkpoints), "checkpoint")))
}
