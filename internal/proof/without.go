package proof

import (
	"context"
	"slices"

	"gitpf/internal/story"
	"gitpf/internal/testrun"
	"gitpf/verify"
)

// runWithout runs the head's tests on the base's code, and reports a change that none of them needs.
func (p *prover) runWithout(ctx context.Context) error {
	if p.Red != nil && len(p.code) == 0 && len(p.tests) > 0 {
		if needed, err := p.needsProse(ctx); err != nil {
			return err
		} else if !needed {
			p.report(unproven.At(verify.Block, p.tests[0].Path(), 0, "the story passed red, and has changed no code"))
		}
	}
	if len(p.tests)+len(p.code) == 0 {
		return nil
	}
	if _, err := p.baseRun(ctx); err != nil {
		return err
	}
	if err := p.doubtMended(ctx); err != nil {
		return err
	}
	files, supported := p.ownFiles(p.result.Head)
	proven, err := p.tryWithout(ctx, files)
	if err == nil && !proven && len(p.code) > 0 && (supported || p.without.failsEmpty()) && p.without.isNarrowed() {
		proven, err = p.tryWithout(ctx, nil)
	}
	if err != nil {
		return p.unanswered(ctx, "whether the tests fail without the change", err)
	}
	if proven || !p.wants(unproven) {
		return nil
	}
	return p.reportUnproven(ctx)
}

// needsProse reports whether the tests fail without the files that are on neither side, as a test of a word list or a manual does.
func (p *prover) needsProse(ctx context.Context) (bool, error) {
	if len(p.Files) == len(p.tests) {
		return false, nil
	}
	run, err := p.steadyRun(ctx, job{files: p.withNewTests(baseOf(p.Content)), limit: p.patience(), purpose: "without the change"})
	if err != nil {
		return true, p.unanswered(ctx, "whether the tests fail without the change", err)
	}
	return run.isWorseThan(p.result.Head), nil
}

// doubtMended runs again the base's failures that pass at the head, since a flaky one must not prove the change.
func (p *prover) doubtMended(ctx context.Context) error {
	var files []string
	for i, base := range p.base {
		now := p.result.Head[i].outcomes()
		for _, test := range base.Failures() {
			if now[test.ID()] == testrun.Passed {
				files = append(files, test.File)
			}
		}
	}
	if len(files) == 0 || len(p.code) == 0 {
		return nil
	}
	j := job{files: baseOf(p.Content), again: true, limit: p.patience(), purpose: "on the base, again"}
	if slices.Sort(files); files[0] != "" {
		j.only = slices.Compact(files)
	}
	second, err := p.run(ctx, j)
	for i, suite := range second {
		p.result.Head[i].markFlaky(p.base[i].acquit(suite))
	}
	return p.unanswered(ctx, "whether the base's failures are flaky", err)
}

func (p *prover) tryWithout(ctx context.Context, only []string) (proven bool, err error) {
	switch {
	case len(p.code) == 0:
		p.without = p.result.Head
	case len(p.tests) == 0:
		p.without = p.base
	default:
		// A test that hangs on the old code needs the change as much as one that fails.
		p.without, err = p.run(ctx, job{files: p.withNewTests(baseOf(p.Content)), only: only, limit: p.patience(), purpose: "without the change"})
	}
	if p.without == nil {
		// The base gave no answer, which is on record. Nothing can be said against the change.
		return true, err
	}
	p.result.Tested.Tests = p.result.Tested.Tests[:0]
	for i, suite := range p.result.Head {
		proven = p.compareWithout(suite, p.base.suite(i), p.without[i]) || proven
	}
	return proven, nil
}

// compareWithout lists a suite's new and edited tests, and reports whether any test needs the change.
func (p *prover) compareWithout(head, base, without SuiteResult) (proven bool) {
	if without.Hung {
		p.notChecked("", "which tests fail without the change: the suite %q hangs there", head.Suite)
		return true
	}
	if !head.Named || !without.Named {
		return len(p.code) > 0 && !without.Passed() && !without.ranNothing()
	}
	before, then, own := base.outcomes(), without.outcomes(), map[string]bool{}
	renamed, anywhere := failuresRenamed(head, base, without)
	for _, test := range head.Tests {
		if test.Outcome != testrun.Passed || test.Flaky {
			continue
		}
		_, wasThere := before[test.ID()]
		_, changedFile := p.home(test, verify.After)
		ends := story.NotRunWithout
		switch outcome := then[test.ID()]; {
		case outcome == testrun.Failed:
			ends = story.FailsWithout
		case outcome == testrun.Passed:
			ends = story.PassesWithout
		case outcome == "" && without.didNotBuild(test.File):
			ends = story.UnbuiltWithout
		case outcome == "" && (renamed[placeOf(test.File, test.Group)] && (!wasThere || changedFile || !without.Narrowed) || anywhere && !wasThere):
			ends = story.FailsWithout
		// A test that crashes its process ends the run of those after it, and some reports leave out a file that did not load.
		case outcome == "" && (!wasThere || changedFile) && without.failsAlone() && !base.failsAlone() && !without.ranNothing(),
			outcome == "" && !wasThere && p.isInNewCode(test):
			ends = story.UnbuiltWithout
		}
		isOwn := p.isWritten(test) || !wasThere && (changedFile || len(before) > 0 && !base.BuildFailed && !base.Unexplained) ||
			ends == story.FailsWithout && before[test.ID()] == testrun.Passed
		// A test that failed at the base, and is mended, proves the change too.
		proven = proven || ends == story.FailsWithout || before[test.ID()] == testrun.Failed && len(p.code) > 0 && ends != story.PassesWithout ||
			ends == story.UnbuiltWithout && (isOwn || !wasThere || p.mayBeWritten(test))
		if p.proves[head.Identify(test)] = ends; isOwn {
			own[test.ID()] = true
		}
	}
	for _, test := range head.Tests {
		// A subtest stands for itself only where its parent is as it was.
		if own[test.ID()] && !own[parentOf(test).ID()] {
			p.result.Tested.Tests = append(p.result.Tested.Tests, story.OwnTest{Name: test.Name(), Path: test.File, WithoutChange: p.proves[head.Identify(test)]})
		}
	}
	return proven
}

// failuresRenamed gives the places where the old code fails something that the head's run does not name: a hook, or a test whose
// name is computed. anywhere means that such a failure has no place at the head, as a load error has none.
func failuresRenamed(head, base, without SuiteResult) (places map[place]bool, anywhere bool) {
	now, before, known := head.outcomes(), base.outcomes(), map[place]bool{}
	for _, test := range head.Tests {
		known[placeOf(test.File, test.Group)] = true
	}
	places = map[place]bool{}
	for _, test := range without.Failures() {
		if at := placeOf(test.File, test.Group); now[test.ID()] == "" && before[test.ID()] != testrun.Failed {
			places[at], anywhere = true, anywhere || !known[at] && test.File == ""
		}
	}
	return places, anywhere
}

// isInNewCode reports whether a test stands inside code that the base lacks, as a doctest or a new module's inline test does.
func (p *prover) isInNewCode(test testrun.Test) bool {
	f, inline := p.home(test, verify.After)
	return inline && !f.Test && f.Old.Path == "" || slices.ContainsFunc(p.code, func(f part) bool { return f.New.Path == test.File && test.File != "" })
}

func (p *prover) reportUnproven(ctx context.Context) error {
	code := slices.DeleteFunc(slices.Clone(p.code), func(f part) bool { return p.exempt(f.Path()) })
	if len(code) == 0 {
		return nil
	}
	var testable []string
	for _, f := range code {
		if !f.Inert && p.Claims {
			testable = append(testable, f.Path())
		}
	}
	tested, err := p.inTestedParts(ctx, testable)
	if err != nil {
		return err
	}
	message := "no test fails without this change"
	if len(p.result.Tested.Tests) > 0 {
		message += ": the new and edited ones pass on the old code too"
	}
	p.report(unproven.At(verify.BlockIf(len(tested) > 0), slices.Concat(tested, testable, []string{code[0].Path()})[0], 0, message))
	return nil
}
