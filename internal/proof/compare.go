package proof

import (
	"slices"
	"strings"
	"time"

	"gitpf/internal/story"
	"gitpf/internal/testrun"
)

// outcomes maps tests' IDs to how they ended.
func (s SuiteResult) outcomes() map[string]testrun.Outcome {
	outcomes := make(map[string]testrun.Outcome, len(s.Tests))
	for _, test := range s.Tests {
		outcomes[test.ID()] = test.Outcome
	}
	return outcomes
}

// excuse sets aside what is wrong in an earlier run too. mustPass, which may be nil, holds tests that nothing excuses.
func (s *SuiteResult) excuse(earlier SuiteResult, mustPass func(story.Test) bool) {
	before := map[string]bool{}
	for _, test := range earlier.Tests {
		before[test.ID()] = test.Outcome == testrun.Failed || test.Flaky
	}
	s.Known = map[string]bool{}
	for _, test := range s.Failures() {
		if before[test.ID()] && (mustPass == nil || !mustPass(s.Identify(test))) {
			s.Known[test.ID()] = true
		}
	}
	newlyUnbuilt := s.BuildFailed && (s.neverStarted() || len(s.Unbuilt) == 0 ||
		slices.ContainsFunc(s.Unbuilt, func(path string) bool { return !slices.Contains(earlier.Unbuilt, path) }))
	s.Excused = s.Named && !s.Hung && len(s.newFailures()) == 0 && !newlyUnbuilt && (!s.failsAlone() || earlier.failsAlone() && earlier.Named)
}

// failsAlone reports whether the command fails and no test does, as for a coverage threshold, or a load error that the report leaves out.
func (s SuiteResult) failsAlone() bool {
	return s.Unexplained || s.ExitCode != 0 && len(s.Failures()) == 0 && !s.BuildFailed
}

// suite is empty where there was no such run.
func (run Run) suite(at int) SuiteResult {
	if run == nil {
		return SuiteResult{}
	}
	return run[at]
}

func (s SuiteResult) newFailures() []testrun.Test {
	return slices.DeleteFunc(s.Failures(), func(test testrun.Test) bool { return s.Known[test.ID()] })
}

// holds reports whether nothing is wrong, or nothing new.
func (s SuiteResult) holds() bool { return !s.Hung && (s.Excused || s.Passed() || s.ranNothing()) }

func (run Run) holds() bool {
	return !slices.ContainsFunc(run, func(s SuiteResult) bool { return !s.holds() })
}

func (run Run) isWorseThan(earlier Run) bool {
	for i, suite := range run {
		if suite.excuse(earlier[i], nil); !suite.holds() && (suite.Named || earlier[i].Passed() || earlier[i].Named) {
			return true
		}
	}
	return false
}

// failingParents holds the IDs of the tests whose failure would be that of a subtest.
func (s SuiteResult) failingParents() map[string]bool {
	parents := map[string]bool{}
	for _, test := range s.Tests {
		for id := test.ID(); test.Outcome == testrun.Failed && strings.Contains(id, "/"); {
			id = id[:strings.LastIndex(id, "/")]
			parents[id] = true
		}
	}
	return parents
}

// acquit takes for flaky the tests that fail here and passed in another run of the same files.
func (s *SuiteResult) acquit(other SuiteResult) (acquitted []testrun.Test) {
	there := other.outcomes()
	for at, test := range s.Tests {
		if test.Outcome == testrun.Failed && there[test.ID()] == testrun.Passed {
			s.Tests[at].Outcome, s.Tests[at].Flaky, acquitted = testrun.Passed, true, append(acquitted, test)
		}
	}
	if len(acquitted) > 0 && !s.BuildFailed && !s.Unexplained && len(s.newFailures()) == 0 {
		if s.Excused = true; len(s.Failures()) == 0 {
			s.ExitCode = 0
		}
	}
	return acquitted
}

func (s SuiteResult) markFlaky(tests []testrun.Test) {
	flaky := map[string]bool{}
	for _, test := range tests {
		flaky[test.ID()] = true
	}
	for at, test := range s.Tests {
		s.Tests[at].Flaky = test.Flaky || flaky[test.ID()]
	}
}

// failingFiles is nil unless all that is wrong with the run is tests whose files are known.
func (run Run) failingFiles() (files []string) {
	for _, suite := range run {
		failures := suite.newFailures()
		if suite.BuildFailed || suite.Unexplained || len(failures) == 0 && !suite.holds() {
			return nil
		}
		for _, test := range failures {
			files = append(files, test.File)
		}
	}
	if slices.Sort(files); slices.Contains(files, "") {
		return nil
	}
	return slices.Compact(files)
}

func (run Run) hasFile(path string) bool {
	return slices.ContainsFunc(run, func(s SuiteResult) bool {
		return slices.ContainsFunc(s.Tests, func(test testrun.Test) bool { return test.File == path })
	})
}

func (run Run) hung() bool {
	return slices.ContainsFunc(run, func(s SuiteResult) bool { return s.Hung })
}

// failsEmpty reports a suite that failed and ran no test. Narrowed to a file that does not load, it looks like one that found none.
func (run Run) failsEmpty() bool {
	return slices.ContainsFunc(run, func(s SuiteResult) bool { return s.ranNothing() && s.ExitCode != 0 })
}

func (run Run) isNarrowed() bool {
	return slices.ContainsFunc(run, func(s SuiteResult) bool { return s.Narrowed })
}

func (run Run) duration() (sum time.Duration) {
	for _, suite := range run {
		sum += suite.Duration
	}
	return sum
}

// ran holds the probes that any suite reached.
func (run Run) ran() map[int]bool {
	ran := map[int]bool{}
	for _, suite := range run {
		for _, probe := range suite.Trace.Ran {
			ran[probe] = true
		}
	}
	return ran
}
