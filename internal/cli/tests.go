package cli

import (
	"github.com/urfave/cli/v2"

	"gitpf/internal/flow"
	"gitpf/internal/project"
	"gitpf/internal/story"
	"gitpf/internal/trial"
	"gitpf/internal/ui"
)

func testCommands(s *session) []*cli.Command {
	return []*cli.Command{{
		Name: "run", Usage: "run the suites in your folder, and record nothing",
		Flags:  []cli.Flag{&cli.BoolFlag{Name: "fresh", Usage: "also forget the results that gates have kept, so that they run again"}},
		Action: s.inProject(0, 0, doRunTests),
	}, {
		Name: "amend", Usage: "accept a change to the tests that were locked in red", ArgsUsage: "--reason TEXT",
		Flags: []cli.Flag{reasonFlag(), storyFlag()},
		Action: s.recording(0, 0, func(c *cli.Context, p *project.Project) (project.Result, error) {
			return flow.AmendTests(p, c.String("story"), c.String("reason"))
		}),
	}}
}

func doRunTests(s *session, c *cli.Context, p *project.Project) error {
	ctx, stop := interruptible(c)
	defer stop()
	run, err := trial.RunTests(ctx, p, c.Bool("fresh"))
	if err != nil {
		return err
	}
	tests := run.Tests()
	return show(s, tests, func() {
		s.Mark(ui.Done, "tests pass: %s", tests)
		s.showEvidence(story.Evidence{Tests: tests}, story.Report{})
	})
}
