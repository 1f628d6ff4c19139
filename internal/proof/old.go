package proof

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"

	"gitpf/internal/story"
	"gitpf/internal/testrun"
	"gitpf/verify"
)

// runOld runs the base's tests on the head's code, to see what the edits to tests hide.
func (p *prover) runOld(ctx context.Context) error {
	if p.base == nil || !p.wants(loosened) && !p.wants(behaviourChanged) && !p.wants(leftTheRun) {
		return nil
	}
	only, needed, err := p.oldFiles()
	if err != nil {
		return err
	}
	old := p.result.Head
	if needed {
		renames, err := verify.Renamed(p.change)
		if err != nil {
			return err
		}
		j := job{files: p.withOldTests(headOf(p.Content), renames), only: only, limit: p.patience(), purpose: "with the old tests"}
		if old, err = p.steadyRun(ctx, j); err != nil {
			return p.unanswered(ctx, "whether the old tests still hold", err)
		}
		// An edited fixture or helper serves tests that the narrowed run left out, and only their run tells loosened from changed.
		if p.without.isNarrowed() && p.failsUntried(old) {
			if _, err := p.tryWithout(ctx, nil); err != nil {
				return p.unanswered(ctx, "whether the edited tests fail without the change", err)
			}
		}
	}
	for i, base := range p.base {
		if err := p.compareOld(base, p.result.Head[i], old[i], p.without.suite(i)); err != nil {
			return err
		}
	}
	return nil
}

// failsUntried reports whether a run fails a test that has not been run without the change.
func (p *prover) failsUntried(run Run) bool {
	return slices.ContainsFunc(run, func(s SuiteResult) bool {
		return slices.ContainsFunc(s.Failures(), func(test testrun.Test) bool { return p.proves[s.Identify(test)] == story.NotRunWithout })
	})
}

// oldFiles says whether the change does more to the test side than add tests, and which old files that touches. nil is all.
func (p *prover) oldFiles() (only []string, needed bool, err error) {
	whole := false
	for _, f := range p.tests {
		if f.Old.Path == "" {
			continue
		}
		edits, err := p.editsOf(f)
		if err != nil {
			return nil, false, err
		}
		stays := map[string]bool{}
		for _, test := range f.newTests {
			stays[test.Fingerprint] = true
		}
		holdsTests := len(f.oldTests) > 0 || p.base.hasFile(f.Old.Path)
		edited := f.Old.Path != f.New.Path || len(f.oldTests) == 0 || slices.ContainsFunc(edits, removes) ||
			slices.ContainsFunc(f.oldTests, func(old verify.Test) bool { return !stays[old.Fingerprint] })
		if needed, whole = needed || edited, whole || !holdsTests; edited {
			only = append(only, f.Old.Path)
		}
	}
	// A new file, such as a conftest, can take old tests out of the run too.
	for i, base := range p.base {
		now := p.result.Head[i].outcomes()
		for _, test := range base.Tests {
			if hasLeft(test, now) && len(p.tests) > 0 && !slices.Contains(only, test.File) {
				needed, whole, only = true, whole || test.File == "", append(only, test.File)
			}
		}
	}
	if whole {
		only = nil
	}
	return only, needed, nil
}

func hasLeft(test testrun.Test, now map[string]testrun.Outcome) bool {
	return test.Outcome == testrun.Passed && (now[test.ID()] == "" || now[test.ID()] == testrun.Skipped)
}

// steadyRun keeps only the failures that come twice. A test that only trips over a new notice of deprecation still holds.
func (p *prover) steadyRun(ctx context.Context, j job) (Run, error) {
	first, err := p.run(ctx, j)
	files := first.failingFiles()
	if err != nil || !slices.ContainsFunc(first, func(s SuiteResult) bool { return !s.Passed() && !s.Hung && !s.neverStarted() }) {
		return first, err
	}
	if j.appeal, j.purpose = true, j.purpose+", again"; files != nil {
		j.only = files
	}
	second, err := p.run(ctx, j)
	for i, suite := range second {
		first[i].acquit(suite)
		if !suite.Named && suite.Passed() {
			first[i] = suite
		}
	}
	return first, err
}

func (p *prover) compareOld(base, head, old, without SuiteResult) error {
	switch {
	case old.Hung:
		p.notChecked("", "whether the old tests still hold: the suite %q hangs with them", old.Suite)
		return nil
	case !base.Named || !head.Named:
		if base.Named && len(base.Tests) > 0 {
			p.report(leftTheRun.At(verify.Block, "", 0, fmt.Sprintf("the suite %q named its tests at the base, and now names none", base.Suite)))
		} else if base.Passed() && !old.Passed() && len(p.code) > 0 {
			whole := testrun.Test{Path: []string{"the suite " + strconv.Quote(base.Suite)}}
			return p.reportEdited(whole, whole, !without.Passed())
		}
		return nil
	}
	now, then := head.outcomes(), old.outcomes()
	heirs, parents := p.successionOf(base, head), old.failingParents()
	var left []departure
	for _, test := range base.Tests {
		if test.Outcome != testrun.Passed || test.Flaky || then[test.ID()] == testrun.Failed && parents[test.ID()] {
			continue
		}
		var err error
		switch successor, renamed := heirs.successor(test); {
		case hasLeft(test, now) && !renamed:
			left = append(left, departure{test, then[test.ID()], then[test.ID()] == "" && old.didNotBuild(test.File)})
		case then[test.ID()] == testrun.Failed && (renamed || now[test.ID()] == testrun.Passed):
			ends := p.proves[head.Identify(successor)]
			err = p.reportEdited(test, successor, ends != story.PassesWithout)
		case then[test.ID()] == "" && old.didNotBuild(test.File) && !head.BuildFailed:
			if f, edited := p.home(test, verify.Before); edited && f.New.Path != "" {
				p.report(behaviourChanged.At(verify.Warn, f.New.Path, 0, "its old tests no longer build on the new code"))
			}
		}
		if err != nil {
			return err
		}
	}
	return p.reportLeft(left)
}

// reportEdited is for a test whose old version fails on the new code, while its new version passes.
func (p *prover) reportEdited(test, successor testrun.Test, newFailsWithout bool) error {
	edit, f, err := p.expectationOf(test)
	if err != nil {
		return err
	}
	path, line := cmp.Or(edit.New.Path, edit.Old.Path, test.File), edit.New.First
	lost, moved, to, err := p.lossOf(f, test)
	if moved != "" && newFailsWithout && p.onlyReaddresses(f) {
		p.report(behaviourChanged.At(verify.Warn, path, line, fmt.Sprintf("%s follows %s to %s, and expects the same", test.Name(), moved, to)))
		return err
	}
	if shown := [2]story.Stretch{edit.Old.Stretch, edit.New.Stretch}; edit.Old.Path != "" && !p.shown[shown] {
		p.shown[shown] = true
		p.result.Tested.Expectations = append(p.result.Tested.Expectations, edit)
	}
	gone := lost != nothingLost
	loose, changed := "was edited to pass on the old and the new", "now expects something else"
	if successor.Name() != test.Name() {
		loose, changed = "gave way to "+successor.Name()+", which passes on the old and the new", "gave way to "+successor.Name()
	}
	message := test.Name() + " fails on the new code as it was, and "
	if !newFailsWithout {
		p.report(loosened.At(verify.BlockIf(!gone), path, line, message+loose))
		return err
	}
	message, afterRed := message+changed, p.editedAfterRed(f, edit)
	if afterRed {
		message += ", by an edit after red"
	}
	p.report(behaviourChanged.At(verify.BlockIf((p.Keeps || afterRed) && !gone), path, line, message))
	return err
}
