package check

import (
	"context"
	"slices"

	"gitpf/internal/gate"
	"gitpf/internal/policy"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// tests runs the suites, holds the story's own tests to their names and their lock, and runs verify.
func (c Subject) tests(ctx context.Context, e *gate.Evidence) error {
	own, err := c.ownTests()
	if err != nil {
		return err
	}
	if c.Story.Lock.Lifted {
		if e.Lock, err = c.relock(own); err != nil {
			return err
		}
		c.Story.Lock.Released = slices.Concat(c.Story.Lock.Released, e.Lock.Released)
	}
	findings, err := c.lockFindings(own, c.Content.Tree)
	if err != nil {
		return err
	}

	testGate, testsErr := story.TestsSkipped, error(nil)
	if !c.waiveTests(e) {
		run, err := c.runner().Run(ctx)
		if err != nil {
			return err
		}
		e.Tests = run.Tests()
		e.NotChecked = append(e.NotChecked, run.unnamed("that the story's tests ran")...)
		if testGate, testsErr = story.TestsPassed, run.RequirePass(); testsErr != nil {
			testGate = story.TestsFailed
			c.adviseOnOthersFailures(own, run, testsErr)
		}
		if !refusal.HasCode(testsErr, gate.CodeTestsFailing) {
			doubts, err := c.greenByTestsAlone()
			if err != nil {
				return err
			}
			findings = slices.Concat(findings, c.unpassedTests(own, run), doubts)
		}
	}

	report, err := c.verify(nil, findings)
	if err != nil {
		return err
	}
	report.TestGate = testGate
	e.Report = report.ForLedger()
	e.Failure, e.Blocking = testsErr, report.Gaps
	return nil
}

// adviseOnOthersFailures names the way out for a project whose tests failed before the story began.
func (c Subject) adviseOnOthersFailures(own ownTests, run Run, failure error) {
	othersFail := false
	for _, suite := range run {
		if suite.BuildFailed || slices.ContainsFunc(suite.Failures(), own.touches) {
			return
		}
		othersFail = othersFail || len(suite.Failures()) > 0
	}
	if refused := refusal.From(failure); othersFail && refused != nil {
		refused.Fix += ". The story did not write them; if they failed before it too, a person can excuse them: " +
			c.Story.ChangePolicy("list them under test.quarantine in "+policy.ConfigPath+" and commit")
	}
}
