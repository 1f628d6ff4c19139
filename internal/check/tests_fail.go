package check

import (
	"context"
	"slices"

	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/verify"
)

const writeRedTest = `commit a failing test with git pf commit -t test -m "what it tests" PATH; ` +
	`for docs, config or refactoring, git pf next --bypass "why"`

// testsFail passes when a test that the story added or changed fails.
func (c Subject) testsFail(ctx context.Context, outcome *Outcome) error {
	if c.waiveTests(outcome) {
		return nil
	}
	own, err := c.ownTests()
	if err != nil {
		return err
	}
	if len(own.changedFiles()) == 0 {
		return refusal.New("NO_RED_TEST", "the story has added or changed no test").WithFix(writeRedTest)
	}
	run, err := c.runner().Run(ctx)
	if err != nil {
		return err
	}
	outcome.Evidence.Tests = run.Tests()
	outcome.Evidence.NotChecked = run.unnamed("that the failing test is the story's")

	if outcome.Lock = own.lock(run); len(outcome.Lock.Tests) == 0 {
		// No code can turn this red to green. A grammar may lag behind its language, so the runner has to agree.
		for _, file := range own.changedFiles() {
			if run.Tests().BuildFailed && verify.HasSyntaxError(file.path, []byte(file.new)) {
				return refusal.New("NOT_RED", "%s has a syntax error, and no new or changed test", file.path).WithFix(writeRedTest)
			}
		}
		outcome.Evidence.NotChecked = append(outcome.Evidence.NotChecked, "the lock on red tests: no changed test was found in the source")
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
	return notRed(run, others)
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

func notRed(run Run, others []story.Test) error {
	var names []string
	for _, test := range others {
		names = append(names, test.Name)
	}
	switch tests := run.Tests(); {
	case len(names) > 0:
		return refusal.New("NOT_RED", "no test of the story's fails; those that do are not its own: %s", listed(names)).WithFix(writeRedTest)
	case tests.BuildFailed:
		return refusal.New("NOT_RED", "the build fails, but not in the story's tests").WithFix("mend the build (git pf test run), then git pf next")
	case tests.Named && tests.Passed == 0:
		return refusal.New("NOT_RED", "no test ran, so none is failing").WithFix(writeRedTest)
	}
	return refusal.New("NOT_RED", "the tests pass, and red needs one that is failing").WithFix(writeRedTest)
}

// waiveTests records that the project has declared itself without tests.
func (c Subject) waiveTests(outcome *Outcome) bool {
	if !c.Config.Test.Waived() {
		return false
	}
	waiver := story.Waiver{Kind: story.NoTests, Reason: "test.command is none"}
	outcome.Evidence.NotChecked = append(outcome.Evidence.NotChecked, "tests: "+waiver.Reason)
	if !slices.ContainsFunc(c.Story.Waivers, func(w story.Waiver) bool { return w.Kind == story.NoTests }) {
		outcome.Waivers = append(outcome.Waivers, waiver)
	}
	return true
}
