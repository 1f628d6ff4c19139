package testrun

import (
	"slices"
	"strings"
	"time"
)

// Outcome is how one test ended.
type Outcome string

// The ways a test can end. A test that is expected to fail (TODO, xfail) is Skipped.
const (
	Passed  Outcome = "passed"
	Failed  Outcome = "failed"
	Skipped Outcome = "skipped"
)

// Test is one named test and how it ended.
type Test struct {
	// Group is the package, class or module. It is the same in every checkout.
	Group string `json:"group,omitempty"`
	// Path is outermost first: a test and its subtest, or a describe block and its test.
	Path []string `json:"path"`
	// File is relative to the root, with slashes, and empty where it is not known.
	File string `json:"file,omitempty"`
	// Dir is the folder below the root in which a runner that gives no file ran, where that is known.
	Dir         string  `json:"dir,omitempty"`
	Outcome     Outcome `json:"outcome"`
	Flaky       bool    `json:"flaky,omitempty"`
	Quarantined bool    `json:"quarantined,omitempty"`
	// Output is kept for failing tests only.
	Output string `json:"-"`

	passedLater bool // it failed, and the same report then has it passing
}

// Name is the test's name for people.
func (t Test) Name() string { return strings.Join(t.Path, "/") }

// ID is the same for a test in every run, whatever its outcome.
func (t Test) ID() string {
	if t.Group == "" {
		return t.Name()
	}
	return t.Group + "::" + t.Name()
}

// Result is what one run of a suite showed.
type Result struct {
	Tests []Test `json:"tests"`
	// Named says that the runner was understood, so no Tests means that none ran.
	Named bool `json:"named"`
	// BuildFailed reports a compile, import or collection error.
	BuildFailed bool `json:"build_failed,omitempty"`
	// Unbuilt lists the files and package folders known not to have built or loaded.
	Unbuilt []string `json:"unbuilt,omitempty"`
	// Unexplained reports a failure outside any test, such as a crash in tear-down.
	Unexplained bool `json:"unexplained,omitempty"`
	// Cause says what that failure was, where the runner tells.
	Cause string `json:"cause,omitempty"`
	// Narrowed says that Options.Only left tests out.
	Narrowed bool `json:"narrowed,omitempty"`
	// LintSkipped says that Options.SkipLint passed something over.
	LintSkipped bool `json:"lint_skipped,omitempty"`
	// Untraced says that the runner may have kept the code from Options.Trace.
	Untraced bool `json:"untraced,omitempty"`
	// Sandboxed says that some tests ran code where it cannot reach Options.Trace, as in a browser.
	Sandboxed bool `json:"sandboxed,omitempty"`
	// Foreign lists the files of Options.Outside that the run loaded as code, relative to it.
	Foreign  []string `json:"foreign,omitempty"`
	ExitCode int      `json:"exit_code"`
	// Output is the build errors, or else the end of what the command printed.
	Output string `json:"-"`
	// Log is the path of the command's output.
	Log      string        `json:"log,omitempty"`
	Duration time.Duration `json:"duration"`

	crashed []goCrash
}

// Passed reports whether nothing failed but quarantined tests.
func (r Result) Passed() bool {
	if r.BuildFailed || r.Unexplained || len(r.Failures()) > 0 {
		return false
	}
	// Mocha, Meson and Perl exit with their count of failures.
	failed := count(r.Tests).Failed
	return r.ExitCode == 0 || failed > 0 && (r.ExitCode == failed || meansFailedTests(r.ExitCode))
}

// meansFailedTests tells a runner's verdict from a crash, or from another step of the command.
func meansFailedTests(exitCode int) bool {
	const most, makeAndMix, bazelAndJasmine, ctest, catch2, xcodebuild, nextest, cargo = 1, 2, 3, 8, 42, 65, 100, 101
	return slices.Contains([]int{most, makeAndMix, bazelAndJasmine, ctest, catch2, xcodebuild, nextest, cargo}, exitCode)
}

// Failures lists the tests that failed and are not quarantined.
func (r Result) Failures() []Test {
	var failures []Test
	for _, test := range r.Tests {
		if test.failed() && !test.Quarantined {
			failures = append(failures, test)
		}
	}
	return failures
}

func (t Test) failed() bool { return t.Outcome == Failed }

func count(tests []Test) (counts Progress) {
	for _, test := range tests {
		counts.add(test.Outcome)
	}
	return counts
}
