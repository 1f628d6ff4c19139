package proof

import (
	"context"
	"path"
	"slices"

	"gitpf/internal/story"
	"gitpf/internal/testrun"
	"gitpf/verify"
)

// Redness is how a change's tests end on the base's code.
type Redness struct {
	// Run is nil where the change has no test.
	Run Run
	// Fails means that one of its tests fails there, or does not build. Own lists those that have names.
	Fails bool
	Own   []story.Test
	// Others are the tests that fail, and are not its own.
	Others []string
	// Unlocked is as in Result, for a story that has passed red before.
	Unlocked []string
}

// Tests sums the run up for the ledger. Only the change's own failures are held against it later.
func (r Redness) Tests() *story.Tests {
	tests := r.Run.Tests()
	if r.Fails {
		tests.Failed, tests.Failing, tests.Known = len(r.Own), r.Own[:min(len(r.Own), maxRecordedNames)], r.Others
		// What fails under no test's name did not load.
		tests.BuildFailed = tests.BuildFailed || tests.Named && len(r.Own) == 0
	}
	return tests
}

// FailsNameless reports whether a suite fails and names no test.
func (r Redness) FailsNameless() bool {
	return slices.ContainsFunc(r.Run, func(s SuiteResult) bool { return !s.Named && !s.Passed() })
}

// TryRed runs a change's tests on the base's code, so its own code may come before them, with them or after.
func (b *Bench) TryRed(ctx context.Context, change Change) (Redness, error) {
	p, err := b.begin(change)
	if err != nil || !slices.ContainsFunc(p.tests, func(f part) bool { return f.New.Path != "" }) {
		return Redness{}, err
	}
	// A new module's inline tests stand in no file of the base.
	for _, f := range p.tests {
		if !f.Test && f.Old.Path == "" {
			head, err := p.run(ctx, job{files: headOf(p.Content)})
			if err != nil {
				return Redness{}, err
			} else if head.hasFile(f.New.Path) || head.spells(f.New.Path, f.after) || head[0].BuildFailed {
				return Redness{Run: Run{{Suite: head[0].Suite, Result: testrun.Result{Named: true, BuildFailed: true}}}, Fails: true}, nil
			}
		}
	}
	only, supported := p.ownFiles(nil)
	red, err := p.redOf(ctx, only)
	if err == nil && !red.Fails && (supported || red.Run.failsEmpty()) && red.Run.isNarrowed() {
		red, err = p.redOf(ctx, nil)
	}
	if err == nil {
		err = p.runLocked(ctx)
	}
	red.Unlocked = p.result.Unlocked
	return red, err
}

func (p *prover) redOf(ctx context.Context, only []string) (red Redness, err error) {
	j := job{files: p.withNewTests(baseOf(p.Content)), only: only}
	if len(p.code) > 0 {
		j.purpose = "without the change"
	}
	red.Run, err = p.run(ctx, j)
	if err == nil && !red.Run.holds() {
		// A test that the source shows to be new needs no comparison with the base.
		if red = p.judgeRed(red.Run); len(red.Own) > 0 {
			return red, nil
		}
		if sound, err := p.onlyOwnUnbuilt(ctx, red.Run); sound || err != nil {
			return Redness{Run: red.Run, Fails: sound}, err
		}
	}
	if ctx.Err() != nil || err == nil && red.Run.holds() || err != nil && !p.mayProvide() {
		return red, err
	}
	if _, err := p.baseRun(ctx); err != nil {
		return red, err
	}
	if !p.provision.IsBare() {
		red.Run, err = p.run(ctx, j)
	}
	if err != nil {
		return red, err
	}
	for i, base := range p.base {
		if red.Run[i].neverStarted() && base.neverStarted() {
			refused := neverBuilt(red.Run[i])
			refused.Message += ", so that is no red"
			return red, refused.WithFix(`%s; if the story is to mend the build, git pf next --bypass "why"`, refused.Fix)
		}
	}
	return p.judgeRed(red.Run), nil
}

// judgeRed compares with the base, if that has been run.
func (p *prover) judgeRed(run Run) Redness {
	red := Redness{Run: run}
	unshown := p.leavesOutAny(run)
	for i, suite := range run {
		base := p.base.suite(i)
		before := base.outcomes()
		for _, test := range suite.Failures() {
			if p.isWritten(test) || p.base != nil && (base.Passed() || base.Named && !base.didNotBuild(test.File) && before[test.ID()] != testrun.Failed) {
				red.Own = append(red.Own, suite.Identify(test))
			} else {
				red.Others = append(red.Others, test.Name())
			}
		}
		switch {
		case suite.BuildFailed:
			red.Fails = red.Fails || p.ownUnbuilt(suite)
		// Where the base names its tests, what fails before any is named is a linter or the like. So it is beside a suite that ran the new tests.
		case !suite.Named && !suite.Passed():
			red.Fails = red.Fails || unshown && (p.baseErr != nil || p.base != nil && !base.Named && (base.Passed() || p.bringsScript(i)))
		// Some reports leave out a file that did not load. Had the new tests run, this would be a linter.
		case suite.failsAlone() && !suite.ranNothing():
			red.Fails = red.Fails || p.base != nil && !base.failsAlone() && p.lacksDeclared(run)
		}
	}
	red.Fails = red.Fails || len(red.Own) > 0
	return red
}

// leavesOutAny reports whether a run has nothing of some changed file of the test side.
func (p *prover) leavesOutAny(run Run) bool {
	return slices.ContainsFunc(p.tests, func(f part) bool { return f.New.Path != "" && !run.hasFile(f.New.Path) && len(f.newTests) == 0 }) ||
		slices.ContainsFunc(p.censusOf(run, p.base, nil), func(a *attendance) bool { return !a.shows() })
}

// lacksDeclared reports whether a run lacks the tests of a changed file, or some of them.
func (p *prover) lacksDeclared(run Run) bool {
	all := p.censusOf(run, p.base, nil)
	if len(all) > 0 {
		return slices.ContainsFunc(all, func(a *attendance) bool { return !a.shows() || a.isShort() })
	}
	// No grammar reads them, so only a run that has gained no test shows it.
	for i, suite := range run {
		before := p.base.suite(i).outcomes()
		if slices.ContainsFunc(suite.Tests, func(test testrun.Test) bool { return before[test.ID()] == "" }) {
			return false
		}
	}
	return p.leavesOutAny(run)
}

// bringsScript reports whether a suite's command names a test file that the base lacks, so that it could not pass there.
func (p *prover) bringsScript(suite int) bool {
	s := p.Config.Test.AllSuites()[suite]
	return slices.ContainsFunc(p.tests, func(f part) bool { return f.Old.Path == "" && s.Names(f.New.Path) })
}

func (p *prover) ownUnbuilt(suite SuiteResult) bool {
	return suite.BuildFailed && (len(suite.Unbuilt) == 0 || slices.ContainsFunc(p.tests, func(f part) bool {
		return f.New.Path != "" && (slices.Contains(suite.Unbuilt, f.New.Path) || slices.Contains(suite.Unbuilt, path.Dir(f.New.Path)))
	}))
}

// onlyOwnUnbuilt reports whether the change's tests do not build, though the toolchain works: some other test ran, or one of the base's does.
func (p *prover) onlyOwnUnbuilt(ctx context.Context, run Run) (bool, error) {
	at := slices.IndexFunc(run, p.ownUnbuilt)
	if at < 0 || !run[at].neverStarted() {
		return at >= 0, nil
	}
	beside, err := p.partOf(p.tests[0].Path(), true)
	if err != nil {
		return false, err
	}
	for _, name := range beside {
		data, _ := p.change.Source.Read(verify.Before, name) // A file that cannot be read is no sample.
		if declared, _ := verify.DeclaredTests(name, data); len(declared) > 0 {
			sample, _ := p.run(ctx, job{files: baseOf(p.Content), only: []string{name}, purpose: "on the base"}) // The whole base is asked next.
			return sample != nil && len(sample[at].Tests) > 0, nil
		}
	}
	return false, nil
}
