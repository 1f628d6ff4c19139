package testrun

import (
	"cmp"
	"slices"
	"strings"

	"gitpf/internal/process"
)

// Bounds on the text that is held in memory.
const (
	maxTestOutput = 8 << 10
	maxAllOutput  = 8 << 20
	maxTail       = 32 << 10
	maxLine       = 1 << 20
)

// findings is what one source of results has shown so far.
type findings struct {
	tests       []Test
	index       map[string]int
	counts      Progress
	outputBytes int

	named       bool
	partial     bool // some tests ran without being named
	unexplained bool
	cause       string // of the first failure outside any test
	replayed    string // a task whose old results stood in for a run
	killed      bool
	buildFailed bool
	unbuilt     []string
	crashed     []goCrash // each keeps the run unexplained, until the rest of its package has run
	buildErrors excerpt
}

// add records a test. Of tests with one ID, a failure outweighs a pass, and a pass a skip.
func (f *findings) add(test Test) {
	if !test.failed() {
		test.Output = ""
	}
	test.Output = shorten(test.Output)
	if f.outputBytes += len(test.Output); f.outputBytes > maxAllOutput && test.Output != "" {
		test.Output = "(see the log)"
	}
	if f.index == nil {
		f.index = map[string]int{}
	}
	at, seen := f.index[test.ID()]
	switch {
	case !seen:
		f.index[test.ID()] = len(f.tests)
		f.tests = append(f.tests, test)
		f.counts.add(test.Outcome)
	case f.tests[at].failed():
		f.tests[at].passedLater = f.tests[at].passedLater && (test.passedLater || !test.failed())
		if f.tests[at].Output == "" {
			f.tests[at].Output = test.Output
		}
	case test.Outcome != Skipped:
		test.Flaky = test.Flaky || f.tests[at].Flaky && !test.failed()
		f.tests[at] = test
	}
}

// failOutside records a failure that is no test's, if there is a cause.
func (f *findings) failOutside(cause string) {
	f.unexplained, f.cause = f.unexplained || cause != "", cmp.Or(f.cause, cause)
}

// failBuild records something that did not build or load. Either argument may be empty.
func (f *findings) failBuild(path, message string) {
	f.buildFailed = true
	if path != "" && !slices.Contains(f.unbuilt, path) {
		f.unbuilt = append(f.unbuilt, path)
	}
	if message != "" {
		f.buildErrors.addLine(message)
	}
}

func (f *findings) mergeBuild(other *findings) {
	if !other.buildFailed {
		return
	}
	f.failBuild("", other.buildErrors.String())
	for _, path := range other.unbuilt {
		f.failBuild(path, "")
	}
}

func (f *findings) merge(other *findings) {
	for _, test := range other.tests {
		f.add(test)
	}
	f.named = f.named || other.named
	f.partial = f.partial || other.partial
	f.unexplained = f.unexplained || other.unexplained
	f.cause = cmp.Or(f.cause, other.cause)
	f.killed = f.killed || other.killed
	f.crashed = append(f.crashed, other.crashed...)
	f.mergeBuild(other)
}

func (f *findings) result() Result {
	slices.Sort(f.unbuilt)
	return Result{
		Tests: f.tests, Named: f.named && !f.partial, Unexplained: f.unexplained, Cause: f.cause, crashed: f.crashed,
		BuildFailed: f.buildFailed, Unbuilt: f.unbuilt, Output: f.buildErrors.String(),
	}
}

// excerpt keeps the start and the end of a text: an error's cause may be at either.
type excerpt struct {
	head []byte
	tail process.Tail
	cut  bool
}

func (e *excerpt) addLine(line string) {
	line += "\n"
	room := min(maxTestOutput/2-len(e.head), len(line))
	e.head = append(e.head, line[:room]...)
	e.cut = e.tail.Add(line[room:], maxTestOutput/2-16) || e.cut
}

func (e *excerpt) String() string {
	gap := ""
	if e.cut {
		gap = "\n[...]\n"
	}
	return strings.TrimRight(strings.ToValidUTF8(string(e.head)+gap+string(e.tail), ""), "\n")
}

func shorten(text string) string {
	var short excerpt
	short.addLine(text)
	return short.String()
}
