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
	if s.index != nil {
		return s.index
	}
	outcomes := make(map[string]testrun.Outcome, len(s.Tests))
	for _, test := range s.Tests {
		outcomes[test.ID()] = test.Outcome
	}
	return outcomes
}

// indexed is for a result whose outcomes are asked for again and again.
func (s SuiteResult) indexed() SuiteResult {
	s.index = s.outcomes()
	return s
}

// excuse sets aside what is wrong in an earlier run too. mustPass, which may be nil, holds tests that nothing excuses.
func (s *SuiteResult) excuse(earlier SuiteResult, mustPass func(story.Test) bool) {
	before := map[string]bool{}
	for _, test := range earlier.Tests {
		before[test.ID()] = test.Outcome == testrun.Failed || test.Flaky
	}
	s.Known = nil
	for _, test := range s.Failures() {
		if before[test.ID()] && (mustPass == nil || !mustPass(s.Identify(test))) {
			s.Known = append(s.Known, test.ID())
		}
	}
	newlyUnbuilt := s.BuildFailed && (s.neverStarted() || len(s.Unbuilt) == 0 ||
		slices.ContainsFunc(s.Unbuilt, func(path string) bool { return !slices.Contains(earlier.Unbuilt, path) }))
	// Such as a coverage threshold, which fails the command and no test.
	failsAlone := func(r SuiteResult) bool {
		return r.Unexplained || r.ExitCode != 0 && len(r.Failures()) == 0 && !r.BuildFailed
	}
	s.Excused = s.Named && !s.Hung && len(s.newFailures()) == 0 && !newlyUnbuilt && (!failsAlone(*s) || failsAlone(earlier) && earlier.Named)
}

func (s SuiteResult) newFailures() []testrun.Test {
	return slices.DeleteFunc(s.Failures(), func(test testrun.Test) bool { return slices.Contains(s.Known, test.ID()) })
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

// failsThroughChild reports whether a test's failure is that of one of its subtests.
func (s SuiteResult) failsThroughChild(test testrun.Test) bool {
	return s.outcomes()[test.ID()] == testrun.Failed && slices.ContainsFunc(s.Tests, func(other testrun.Test) bool {
		return other.Outcome == testrun.Failed && strings.HasPrefix(other.ID(), test.ID()+"/")
	})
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
