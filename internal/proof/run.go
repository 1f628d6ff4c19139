package proof

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gitpf/internal/coverage"
	"gitpf/internal/gate"
	"gitpf/internal/policy"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/internal/testrun"
	"gitpf/verify"
)

const (
	maxRecordedNames = 1000
	failuresShown    = 5
	outputLines      = 20

	fixEnvironment = "install what is missing, or activate the project's environment"
)

// SuiteResult is one suite's part of a Run.
type SuiteResult struct {
	Suite string `json:"suite"`
	testrun.Result
	Trace verify.Trace `json:"trace"`
	// Coverage is from the reports that a run of all tests wrote.
	Coverage coverage.Found `json:"coverage,omitzero"`
	// Hung means that it was ended for taking far longer than it should.
	Hung   bool `json:"hung,omitempty"`
	Reused bool `json:"-"`
	// Known holds the IDs of the failures that the base has too. Excused means that nothing else is wrong.
	Known   map[string]bool `json:"-"`
	Excused bool            `json:"-"`

	dir string
}

// Run is the result of all suites.
type Run []SuiteResult

// Identify names a test across runs.
func (s SuiteResult) Identify(test testrun.Test) story.Test {
	return story.Test{Suite: s.Suite, Group: test.Group, Name: test.Name()}
}

// ranNothing is so also where the runner exits non-zero for having no tests.
func (s SuiteResult) ranNothing() bool {
	return s.Named && !s.BuildFailed && !s.Unexplained && len(s.Tests) == 0
}

func (s SuiteResult) neverStarted() bool { return s.BuildFailed && len(s.Tests) == 0 }

// Tests sums the run up for the ledger.
func (run Run) Tests() *story.Tests {
	tests := &story.Tests{Named: true, Reused: true}
	for _, suite := range run {
		tests.Named = tests.Named && suite.Named
		tests.Reused = tests.Reused && suite.Reused
		tests.BuildFailed = tests.BuildFailed || suite.BuildFailed && !suite.Excused
		for _, test := range suite.Tests {
			switch {
			case test.Outcome == testrun.Failed && test.Quarantined:
				tests.Quarantined = append(tests.Quarantined, test.Name())
			case test.Outcome == testrun.Failed && suite.Known[test.ID()]:
				tests.Known = append(tests.Known, test.Name())
			case test.Outcome == testrun.Failed:
				if tests.Failed++; tests.Failed <= maxRecordedNames {
					tests.Failing = append(tests.Failing, suite.Identify(test))
				}
			case test.Outcome == testrun.Skipped:
				tests.Skipped++
			default:
				tests.Passed++
			}
			if test.Flaky {
				tests.Flaky = append(tests.Flaky, test.Name())
			}
		}
	}
	return tests
}

// RequirePass refuses a run in which a suite failed, or no test ran.
func (run Run) RequirePass() error {
	for _, suite := range run {
		if !suite.holds() {
			return suite.failure()
		}
	}
	if tests := run.Tests(); !tests.Named || tests.Passed > 0 {
		return nil
	}
	for _, suite := range run {
		if failures := suite.Failures(); len(failures) > 0 {
			return refusal.New("NO_TESTS_RAN", "no test passes, here or at the base").WithFix(fixEnvironment).WithDetails(Excerpt(failures[0].Output)...)
		}
	}
	return refusal.New("NO_TESTS_RAN", "no test ran and passed").WithFix("add a test, or check that test.command finds the tests")
}

func (s SuiteResult) failure() *refusal.Error {
	var names, details []string
	for i, test := range s.newFailures() {
		names = append(names, test.Name())
		if i < failuresShown {
			details = append(details, test.Name())
			for _, line := range Excerpt(test.Output) {
				details = append(details, "  "+line)
			}
		}
	}
	cause, fix := "tests are failing: "+listed(names), "make them pass (git pf test run), and commit"
	switch counts := (Run{s}).Tests(); {
	case s.BuildFailed:
		cause = "the tests do not build"
	case len(names) > 0:
	case len(counts.Quarantined) > 0 && s.Unexplained:
		cause = "tests are failing: besides the quarantined " + listed(counts.Quarantined) + ", the run crashed or failed outside any test"
		fix = "mend that, or have test.command leave out a test that crashes: quarantine cannot excuse it"
	case s.Unexplained:
		cause = "tests are failing: " + cmp.Or(s.Cause, "the run crashed or failed outside any test")
		fix = "mend that (git pf test run), and commit"
	case counts.Passed > 0:
		cause = fmt.Sprintf("the test command exited %d, though no test failed", s.ExitCode)
		fix = "mend what else it checks, such as lint or coverage (git pf test run), and commit"
	default:
		cause = fmt.Sprintf("tests are failing: the command exited %d", s.ExitCode)
	}
	if s.BuildFailed || s.Unexplained || len(names) == 0 {
		details = append(details, Excerpt(s.Output)...)
	}
	if s.Suite != policy.DefaultSuite {
		details = append(details, "in the suite "+s.Suite)
	}
	return refusal.New(gate.CodeTestsFailing, "%s", cause).WithFix("%s", fix).
		WithDetails(details...).WithDetails("full output: " + s.Log)
}

// Unnamed lists the per-test checks that suites without test names cannot have.
func (run Run) Unnamed(check string) []string {
	var notChecked []string
	for _, suite := range run {
		if !suite.Named {
			notChecked = append(notChecked, fmt.Sprintf("%s: the suite %q gives no test names", check, suite.Suite))
		}
	}
	return notChecked
}

// Excerpt is the start and the end of a command's output.
func Excerpt(output string) []string {
	all := slices.DeleteFunc(strings.Split(output, "\n"), func(line string) bool { return strings.TrimSpace(line) == "" })
	if len(all) > outputLines {
		// The cause is usually at the start, and the summary at the end.
		return slices.Concat(all[:outputLines/2], []string{"…"}, all[len(all)-outputLines/2:])
	}
	return all
}
