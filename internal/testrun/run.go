// Package testrun runs a project's test command and reads which tests passed,
// failed or were skipped.
package testrun

import (
	"context"
	"time"

	"gitpf/internal/refusal"
)

// Suite is one test command.
type Suite struct{ Name, Dir, Command, Report string }

// Options say where and how a suite runs.
type Options struct {
	Root       string
	Env        []string
	Timeout    time.Duration
	Retries    int
	Quarantine []string
	ScratchDir string
	Progress   func(Progress)
}

// Progress is the count so far.
type Progress struct {
	Passed, Failed, Skipped int
	Elapsed                 time.Duration
	Attempt                 int
}

// Run runs a suite. An error means that it could not be checked.
func Run(_ context.Context, s Suite, _ Options) (Result, error) {
	return Result{}, refusal.CannotCheck("TESTS_NOT_RUN", "this build cannot run %q", s.Command)
}
