package check

import (
	"context"
	"slices"

	"gitpf/internal/gate"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/verify"
)

// red runs the suites, and finds out whose the failing tests are.
func (c Subject) red(ctx context.Context, e *gate.Evidence) error {
	if c.waiveTests(e) {
		return nil
	}
	own, err := c.ownTests()
	if err != nil {
		return err
	}
	if len(own.changedFiles()) == 0 {
		e.Red.NoTest = true
		return nil
	}
	run, err := c.runner().Run(ctx)
	if err != nil {
		return err
	}
	e.Tests = run.Tests()
	e.NotChecked = run.unnamed("that the failing test is the story's")

	if e.Lock = own.lock(run); len(e.Lock.Tests) == 0 {
		// No code can turn this red to green. A grammar may lag behind its language, so the runner has to agree.
		for _, file := range own.changedFiles() {
			if run.Tests().BuildFailed && verify.HasSyntaxError(file.path, []byte(file.new)) {
				e.Red.Unparsed = file.path
				return nil
			}
		}
		e.NotChecked = append(e.NotChecked, "the lock on red tests: no changed test was found in the source")
	}

	if err := c.requireBuiltBefore(ctx, own, run); err != nil {
		return err
	}
	var others []story.Test
	for _, suite := range run {
		if suite.BuildFailed && own.amongUnbuilt(suite.Unbuilt) || !suite.Named && !suite.Passed() {
			return nil
		}
		for _, test := range suite.Failures() {
			if own.touches(test) {
				return nil
			}
			others = append(others, suite.identify(test))
		}
	}
	if len(others) > 0 && !own.production {
		// A table, helper or fixture changed. Only the base can tell whether that made them fail.
		if brokeOne, err := c.passedAtBase(ctx, others); brokeOne || err != nil {
			return err
		}
	}
	e.Red.NoneOwn = true
	for _, test := range others {
		e.Red.Others = append(e.Red.Others, test.Name)
	}
	return nil
}

// requireBuiltBefore keeps a missing dependency from passing for a red. It runs the
// base only where no test ran, and files that the story did not change failed to build.
func (c Subject) requireBuiltBefore(ctx context.Context, own ownTests, run Run) error {
	isOthers := func(unbuilt string) bool { return !own.amongUnbuilt([]string{unbuilt}) }
	at := slices.IndexFunc(run, func(suite SuiteResult) bool {
		return suite.neverStarted() && slices.ContainsFunc(suite.Unbuilt, isOthers)
	})
	if at < 0 || slices.ContainsFunc(run, func(suite SuiteResult) bool { return slices.ContainsFunc(suite.Failures(), own.touches) }) {
		return nil
	}
	base, err := c.runner().RunAt(ctx, c.Content.Base)
	if err != nil || !base[at].neverStarted() {
		return err
	}
	return refusal.CannotCheck("NEVER_BUILT", "the tests do not build, and did not before the story, so that is no red").
		WithFix(`install what is missing, or activate the project's environment; if the story is to mend the build, git pf next --bypass "why"`).
		WithDetails(excerpt(run[at].Output)...)
}

func (c Subject) passedAtBase(ctx context.Context, failing []story.Test) (bool, error) {
	base, err := c.runner().RunAt(ctx, c.Content.Base)
	if err != nil {
		return false, err
	}
	before := base.Tests()
	return !before.BuildFailed && slices.ContainsFunc(failing, func(test story.Test) bool { return !slices.Contains(before.Failing, test) }), nil
}

// waiveTests records that the project has declared itself without tests.
func (c Subject) waiveTests(e *gate.Evidence) bool {
	if !c.Config.Test.Waived() {
		return false
	}
	waiver := story.Waiver{Kind: story.NoTests, Reason: "test.command is none"}
	e.NotChecked = append(e.NotChecked, "tests: "+waiver.Reason)
	if !story.HasWaiver(c.Story.Waivers, story.NoTests) {
		e.Waivers = append(e.Waivers, waiver)
	}
	return true
}
