package cli

import (
	"github.com/urfave/cli/v2"

	"gitpf/internal/flow"
	"gitpf/internal/story"
	"gitpf/internal/ui"
)

func (s *session) testCommands() []*cli.Command {
	return []*cli.Command{{
		Name: "run", Usage: "run the suites as a gate would, and record nothing",
		Flags:  []cli.Flag{&cli.BoolFlag{Name: "fresh", Usage: "run them even if they are known to pass on these files"}},
		Action: s.inProject(0, 0, s.runTests),
	}}
}

func (s *session) runTests(c *cli.Context, project *flow.Project) error {
	ctx, stop := interruptible(c)
	defer stop()
	run, err := project.RunTests(ctx, c.Bool("fresh"))
	if err != nil {
		return err
	}
	tests := run.Tests()
	return show(s, tests, func() {
		s.Mark(ui.Done, "tests pass: %s", tests)
		s.showEvidence(story.Evidence{Tests: tests})
	})
}
