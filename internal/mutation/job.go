// Package mutation measures a change's tests: it breaks the changed lines one at
// a time, in a private checkout, and reports each break that no test notices.
package mutation

import (
	"time"

	"gitpf/gitstate"
	"gitpf/internal/policy"
	"gitpf/verify"
)

// Job says what to mutate, and how to test it.
type Job struct {
	Repo *gitstate.Repo
	// Change leads from BaseTree to Tree.
	BaseTree, Tree gitstate.OID
	// Commit is HEAD for tests that ask git. It may be "".
	Commit gitstate.OID
	Change verify.Change
	Tests  policy.Test
	// Checks may have the build that the tests need.
	Checks []policy.Check
	// Budget limits the whole job, with the unmutated run. Zero is no limit.
	Budget time.Duration
	// Progress, if set, is called on Run's goroutine.
	Progress func(done, total int)
}

// Outcome is what became of the mutants. Each is in exactly one of the counts.
type Outcome struct {
	// Findings are the survivors, as warnings.
	Findings                           []verify.Finding
	NotChecked                         []verify.Gap
	Killed, Survived, Unbuilt, Untried int
}
