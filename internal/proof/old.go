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
	}
	for i, base := range p.base {
		if err := p.compareOld(base.indexed(), p.result.Head[i].indexed(), old[i].indexed(), p.withoutOf(i)); err != nil {
			return err
		}
	}
	return nil
}

func (p *prover) withoutOf(suite int) SuiteResult {
	if p.without == nil {
		return SuiteResult{}
	}
	return p.without[suite]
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
		holdsTests := len(f.oldTests) > 0 || p.base.hasFile(f.Old.Path)
		edited := f.Old.Path != f.New.Path || len(f.oldTests) == 0 || slices.ContainsFunc(edits, removes) ||
			slices.ContainsFunc(f.oldTests, func(old verify.Test) bool {
				return !slices.ContainsFunc(f.newTests, func(now verify.Test) bool { return now.Fingerprint == old.Fingerprint })
			})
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

// steadyRun keeps only the failures that come twice.
func (p *prover) steadyRun(ctx context.Context, j job) (Run, error) {
	first, err := p.run(ctx, j)
	files := first.failingFiles()
	if err != nil || !slices.ContainsFunc(first, func(s SuiteResult) bool { return !s.Reused && !s.Passed() && !s.Hung && !s.neverStarted() }) {
		return first, err
	}
	if j.again, j.purpose = true, j.purpose+", again"; files != nil {
		j.only = files
	}
	second, err := p.run(ctx, j)
	for i, suite := range second {
		now := suite.outcomes()
		for at, test := range first[i].Tests {
			if test.Outcome == testrun.Failed && now[test.ID()] == testrun.Passed {
				first[i].Tests[at].Outcome, first[i].Tests[at].Flaky = testrun.Passed, true
			}
		}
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
			return p.reportEdited(testrun.Test{Path: []string{"the suite " + strconv.Quote(base.Suite)}}, !without.Passed())
		}
		return nil
	}
	now, then := head.outcomes(), old.outcomes()
	var left []departure
	for _, test := range base.Tests {
		if test.Outcome != testrun.Passed || test.Flaky || old.failsThroughChild(test) {
			continue
		}
		var err error
		switch successor, renamed := p.successor(test, base, head); {
		case hasLeft(test, now) && !renamed:
			left = append(left, departure{test, then[test.ID()], then[test.ID()] == "" && old.didNotBuild(test.File)})
		case then[test.ID()] == testrun.Failed && (renamed || now[test.ID()] == testrun.Passed):
			ends := p.proves[head.Identify(successor)]
			err = p.reportEdited(test, ends != story.PassesWithout)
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

// successor finds the test that took the place of one which is gone from the run: runners put a case's data in its name,
// and people rename tests. One whose source still stands under its name, and does not run, has none.
func (p *prover) successor(test testrun.Test, base, head SuiteResult) (testrun.Test, bool) {
	if _, stays := head.outcomes()[test.ID()]; stays {
		return test, false
	}
	f, edited := p.home(test, verify.Before)
	declared, stands := declaration(f.newTests, test)
	if !edited && test.File != "" {
		data, _ := p.change.Source.Read(verify.After, test.File) // Without its text, any new test of the file will do.
		all, _ := verify.DeclaredTests(test.File, data)
		declared, stands = declaration(all, test)
	}
	before := base.outcomes()
	var found []testrun.Test
	for _, other := range head.Tests {
		_, isOld := before[other.ID()]
		moved := !isOld && slices.Equal(other.Path, test.Path)
		beside := other.File == cmp.Or(f.New.Path, test.File) && (other.File != "" || other.Group == test.Group)
		// Another case of the same test is enough where no edit took this one away: its cases come from the code.
		if other.Outcome == testrun.Passed && (moved || beside && (!isOld || !edited) && (!stands || Likeness(declared.Path, other) == WholeName)) {
			found = append(found, other)
		}
	}
	if len(found) == 0 {
		return test, false
	}
	needsChange := func(t testrun.Test) bool { return p.proves[head.Identify(t)] != story.PassesWithout }
	return found[max(0, slices.IndexFunc(found, needsChange))], true
}

// reportEdited is for a test whose old version fails on the new code, while its new version passes.
func (p *prover) reportEdited(test testrun.Test, newFailsWithout bool) error {
	edit, f, err := p.expectationOf(test)
	if err != nil {
		return err
	}
	if edit.Old.Path != "" && !slices.ContainsFunc(p.result.Tested.Expectations, func(e story.Expectation) bool {
		return e.Old.Stretch == edit.Old.Stretch && e.New.Stretch == edit.New.Stretch
	}) {
		p.result.Tested.Expectations = append(p.result.Tested.Expectations, edit)
	}
	path, line := cmp.Or(edit.New.Path, edit.Old.Path, test.File), edit.New.First
	gone, err := p.testsWhatIsGone(f, test)
	if !newFailsWithout {
		p.report(loosened.At(blockIf(!gone), path, line, test.Name()+" fails on the new code as it was, and was edited to pass on the old and the new"))
		return err
	}
	message, afterRed := test.Name()+" fails on the new code as it was, and now expects something else", p.editedAfterRed(f, edit)
	if afterRed {
		message += ", by an edit after red"
	}
	p.report(behaviourChanged.At(blockIf((p.Keeps || afterRed) && !gone), path, line, message))
	return err
}
