package check

import (
	"cmp"
	"context"

	"gitpf/internal/gate"
	"gitpf/internal/story"
	"gitpf/verify"
)

// red runs the story's tests on the base's code, and locks them.
func (c Subject) red(ctx context.Context, e *gate.Evidence) error {
	if c.waiveTests(e) {
		return nil
	}
	own, err := c.ownTests()
	if e.Red.NoTest = len(own.changedFiles()) == 0; e.Red.NoTest || err != nil {
		return err
	}
	change, err := c.change()
	if err := cmp.Or(err, c.RequireSuites()); err != nil {
		return err
	}
	bench := c.Bench()
	defer bench.Close()
	red, err := bench.TryRed(ctx, change)
	if e.Red.NoTest = red.Run == nil; e.Red.NoTest || err != nil {
		return err
	}
	// An earlier red's lock holds through this one.
	broken, err := c.lockFindings(own, c.Content.Tree, red.Unlocked)
	e.Blocking = story.NewReport(verify.EmptyReport().With(broken), "", "", c.Story.Waivers).Gaps
	if len(e.Blocking) > 0 {
		e.Report = story.NewReport(verify.EmptyReport().With(broken), c.Content.Commit, c.Story.Phase, c.Story.Waivers).ForLedger()
	}
	e.Tests, e.NotChecked = red.Tests(), red.Run.Unnamed("that the failing test is the story's")
	e.Red.NoneOwn, e.Red.Others, e.Red.Nameless = !red.Fails, red.Others, red.FailsNameless()
	if e.Lock = own.lock(red.Run); len(e.Lock.Tests) == 0 {
		// No code can turn this red to green. A grammar may lag behind its language, so the runner has to agree.
		for _, file := range own.changedFiles() {
			if e.Tests.BuildFailed && verify.HasSyntaxError(file.path, []byte(file.new)) {
				e.Red.Unparsed = file.path
			}
		}
	}
	return err
}
