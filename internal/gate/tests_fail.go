package gate

import (
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

const writeRedTest = `commit a failing test with git pf commit -t test -m "what it tests" PATH; ` +
	`for docs, config or refactoring, git pf next --bypass "why"`

// Red says whose the failing tests are.
type Red struct {
	// NoTest means that the story added or changed none.
	NoTest bool
	// Unparsed is a test file that no code can make build.
	Unparsed string
	// NoneOwn means that no failure is the story's. Others names the tests that do fail.
	NoneOwn bool
	Others  []string
	// Nameless means that a suite fails before it names any test.
	Nameless bool
}

// testsFail passes when a test that the story added or changed fails on the base's code.
func testsFail() Gate {
	return Gate{Kind: story.TestsFail, Aliases: []string{"sdd_red_exit"}, Wants: "the test run", Needs: []string{CheckRed}, Judge: judgeRed}
}

func judgeRed(state story.State, e Evidence) Verdict {
	notRed := func(format string, args ...any) Verdict {
		return refuse(refusal.New("NOT_RED", format, args...).WithFix(writeRedTest))
	}
	switch tests := e.Tests; {
	case story.HasWaiver(e.Waivers, story.BypassedRed):
		return Verdict{}
	case e.awaits(CheckRed):
		return Verdict{Waits: true}
	case e.Red.NoTest:
		return refuse(refusal.New("NO_RED_TEST", "the story has added or changed no test").WithFix(writeRedTest))
	case tests == nil && e.waivesTests(state):
		return Verdict{}
	case tests == nil:
		return noTestRun()
	case len(e.Blocking) > 0:
		return refuse(Blocked(e.Blocking))
	case e.Red.Unparsed != "":
		return notRed("%s has a syntax error, and no new or changed test", e.Red.Unparsed)
	case !e.Red.NoneOwn && (tests.Failed > 0 || tests.BuildFailed || !tests.Named):
		return Verdict{}
	case len(e.Red.Others) > 0:
		return notRed("no test of the story's fails; those that do are not its own: %s", listed(e.Red.Others))
	case tests.BuildFailed:
		return refuse(refusal.New("NOT_RED", "the build fails, but not in the story's tests").WithFix("mend the build (git pf test run), then git pf next"))
	case e.Red.Nameless:
		return refuse(refusal.New("NOT_RED", "the test command fails, but nothing shows that a test of the story's is the cause").
			WithFix(`mend what else fails (git pf test run); if the story is to mend that, git pf next --bypass "why"`))
	case tests.Named && tests.Passed == 0:
		return notRed("no test ran, so none is failing")
	}
	return notRed("the tests pass, and red needs one that is failing")
}
