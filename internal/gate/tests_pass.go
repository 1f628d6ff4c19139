package gate

import (
	"context"
	"slices"

	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/internal/testrun"
)

// testsPass passes when the suites do, with the story's own tests among those that ran.
func (c Case) testsPass(ctx context.Context, outcome *Outcome) error {
	if c.waiveTests(outcome) {
		return nil
	}
	run, err := c.runner().Run(ctx)
	if err != nil {
		return err
	}
	outcome.Evidence.Tests = run.Tests()
	outcome.Evidence.NotChecked = append(outcome.Evidence.NotChecked, run.unnamed("that the story's tests ran")...)

	passErr := run.RequirePass()
	if refusal.HasCode(passErr, CodeTestsFailing) {
		return passErr
	}
	if err := c.requireOwnTestsPass(run); err != nil {
		return err
	}
	return passErr
}

func (c Case) requireOwnTestsPass(run Run) error {
	own, err := c.ownTests()
	if err != nil {
		return err
	}
	var skipped, gone []string
	outcomes := map[story.Test]testrun.Outcome{}
	for _, suite := range run {
		for _, test := range suite.Tests {
			outcomes[suite.identify(test)] = test.Outcome
			if test.Outcome == testrun.Skipped && own.added(test) {
				skipped = append(skipped, test.Name())
			}
		}
	}
	for _, test := range c.Story.RedTests() {
		// A suite that named its tests in red and names none now has stopped running them.
		named := slices.ContainsFunc(run, func(suite SuiteResult) bool {
			return suite.Suite == test.Suite && (suite.Named || c.namedInRed())
		})
		switch outcome, ran := outcomes[test]; {
		case outcome == testrun.Skipped && !slices.Contains(skipped, test.Name):
			skipped = append(skipped, test.Name)
		case !ran && named:
			gone = append(gone, test.Name)
		}
	}
	switch {
	case len(skipped) > 0:
		return refusal.New("TEST_SKIPPED", "the story's tests must pass, and these are skipped: %s", listed(skipped)).
			WithFix("remove the skip, make them pass, and commit")
	case len(gone) > 0:
		return refusal.New("TEST_GONE", "tests that failed in red are gone from the run: %s", listed(gone)).
			WithFix(`restore them, or git pf reopen --to %s --reason "why"`, c.Story.Reds[0].Phase)
	}
	return nil
}

func (c Case) namedInRed() bool {
	return !slices.ContainsFunc(c.Story.Reds, func(red story.Event) bool { return red.Evidence.Tests != nil && !red.Evidence.Tests.Named })
}
