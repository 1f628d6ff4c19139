package testrun

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"gitpf/internal/process"
	"gitpf/internal/refusal"
)

const (
	codeNotFound = "TEST_COMMAND_NOT_FOUND"
	codeTimeout  = "TEST_TIMEOUT"
	codeKilled   = "TEST_KILLED"
	codeReport   = "TEST_REPORT"
	codeNotRun   = "TESTS_NOT_RUN"

	fixCommand = "install what is missing, or correct the command: test.command in .pf/config.yaml, or git pf check --test"
	fixByHand  = "see how it ends by hand: %s"
)

// maxClue spares the runners' patterns from lines that no tool's message fills.
const maxClue = 2000

// clues are the lines that explain why a command ran no tests.
type clues struct {
	place         place
	said          [meanings]string // the first line with each meaning
	missingIsLast bool
	objector      *runner
	build         findings
}

// line reads a line. Text that was wrapped may be a test's own, so it can tell only of a missing project.
func (c *clues) line(line string, wrapped bool) {
	if line == "" || len(line) > maxClue {
		return
	}
	c.missingIsLast = c.missingIsLast && wrapped
	for _, r := range runners {
		for _, m := range r.says {
			match := matchIf((!wrapped || m.means == noProject) && strings.Contains(line, m.text), m.pattern, line)
			// What is missing after a build error is missing because of it.
			if match == nil || m.means == missing && c.said[unbuilt] != "" {
				continue
			}
			c.said[m.means] = cmp.Or(c.said[m.means], strings.TrimSpace(line))
			switch m.means {
			case missing:
				c.missingIsLast = true
			case noProject:
				c.said[noProject] = strings.TrimSpace(line) // the last one is shown
			case unbuilt:
				c.build.failBuild(c.place.relative(strings.Join(match[1:], "")), "")
			case objected:
				c.objector = r
			}
		}
	}
}

// diagnose tells a command that could not do its job from tests that failed.
func (a *attempt) diagnose(exitCode int, found *findings, output *output) *refusal.Error {
	seen := &output.clues
	failures := count(found.tests).Failed
	// A shell reports a signal as 128 plus its number. Some runners exit with their count of failures.
	signalled := exitCode < 0 || exitCode > 128 && exitCode < 160 && exitCode != failures
	if signalled || found.killed || exitCode != 0 && seen.said[killed] != "" && failures == 0 {
		return refusal.CannotCheck(codeKilled, "the test command %q was killed by a signal", a.suite.Command).WithFix(fixByHand, a.suite.Command)
	}
	if seen.said[noProject] != "" && len(found.tests) == 0 {
		return a.couldNotRun(seen.said[noProject])
	}
	for _, r := range output.readers {
		if task := r.state().replayed; task != "" && failures == 0 {
			return refusal.CannotCheck(codeNotRun, "the test command %q replayed old results, which is no run: %s", a.suite.Command, task).
				WithFix("have test.command call the tool itself, or make the task run each time")
		}
	}
	// Failing tests may print any of the clues themselves.
	if failures > 0 || found.buildFailed && seen.said[missing] == "" || found.buildFailed && found.named {
		return nil
	}
	masked := seen.missingIsLast && !found.named // as by `|| true` or a pipe
	switch {
	case seen.said[missing] != "" && (exitCode != 0 || masked):
		return a.couldNotRun(seen.said[missing])
	case slices.Contains([]int{126, 127}, exitCode):
		return a.couldNotRun("a program is missing or not executable")
	}
	return nil
}

func (a *attempt) couldNotRun(cause string) *refusal.Error {
	return refusal.CannotCheck(codeNotFound, "the test command %q could not run: %s", a.suite.Command, cause).WithFix(fixCommand)
}

func (a *attempt) notFinished(err error) *refusal.Error {
	switch {
	case errors.Is(err, process.ErrTimeout):
		return refusal.CannotCheck(codeTimeout, "the test command %q did not finish in %s", a.suite.Command, a.options.Timeout).
			WithFix("mend the test that hangs, take a watch mode out of the command, or raise test.timeout in .pf/config.yaml")
	case errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return refusal.CannotCheck(codeKilled, "the test run was interrupted").WithFix("run the command again")
	}
	return refusal.CannotCheck(codeNotRun, "cannot start the test command: %v", err).WithFix("put a POSIX sh on PATH")
}
