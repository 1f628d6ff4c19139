// Package verify judges a change: it finds stubs, test tampering, scope creep
// and missing wiring in what the change introduced. It runs no git, and reads
// files only through a Source.
package verify

import (
	"cmp"
	"fmt"
	"slices"
	"sync/atomic"

	"gitpf/verify/internal/mutate"
	"gitpf/verify/internal/review"
	"gitpf/verify/internal/scope"
	"gitpf/verify/internal/stubs"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/tamper"
	"gitpf/verify/internal/upkeep"
	"gitpf/verify/internal/wiring"
)

// The names of the checks.
const (
	Stubs  = "stubs"
	Tests  = "tests"
	Scope  = "scope"
	Wiring = "wiring"
)

// Change is the difference between two versions of a repository.
type Change struct {
	Files  []FileChange
	Source Source
}

// FileChange names a changed file. OldPath is empty if it was added, and NewPath if it was deleted.
type FileChange struct {
	OldPath, NewPath string
	// NotAFile says what the path is instead, such as "a symbolic link".
	NotAFile string
}

// Options say what to check, and what was asked for.
type Options struct {
	// Checks is empty for all of them. Unused functions are looked for only if it names Wiring.
	Checks []string
	// Scope holds the globs of the paths that may change. With none, any may.
	Scope       []string
	ScopeBlocks bool
	// TestCommands tell which files decide how the tests run.
	TestCommands []string
	MustHaves    *MustHaves
}

func (o Options) wants(check string) bool {
	return len(o.Checks) == 0 || slices.Contains(o.Checks, check)
}

// Rules lists every rule that Run can apply.
func Rules() []Rule {
	return slices.Concat(stubs.Rules(), tamper.Rules(), upkeep.Rules(), scope.Rules(), wiring.Rules(), mutate.Rules())
}

// Run judges a change. An error means that the source failed, so nothing was judged.
func Run(change Change, options Options) (Report, error) {
	var paths []string
	for _, file := range change.Files {
		paths = append(paths, file.OldPath, file.NewPath)
	}
	scoping := scope.New(paths, options.Scope, options.ScopeBlocks, options.TestCommands)
	wired := wiring.New(options.MustHaves, slices.Contains(options.Checks, Wiring))
	checks := []review.Check{upkeep.New(options.wants)}
	for name, check := range map[string]review.Check{Stubs: stubs.New(), Tests: tamper.New(), Scope: scoping, Wiring: wired} {
		if options.wants(name) {
			checks = append(checks, check)
		}
	}

	repo := review.NewRepository(change.Source)
	if err := scan(change, repo, func(file *review.File) {
		for _, check := range checks {
			check.Scan(file)
		}
		if file.New.Has(syntax.Code) {
			repo.NotChecked(file.Path, "no grammar reads it, so only text rules apply")
		}
	}); err != nil {
		return Report{}, err
	}
	var findings []Finding
	for _, check := range checks {
		findings = append(findings, check.Conclude(repo)...)
	}
	report := newReport(quote(repo, findings), repo.Gaps(), scoping.Unrequested(), wired.Tally())
	return report, repo.Err()
}

// scan shows each changed text file to visit, on all cores.
func scan(change Change, repo *review.Repository, visit func(*review.File)) error {
	loader := newLoader(repo)
	isLoaded := loadedByProduct(repo, change.Files)
	show := func(file *review.File) {
		file.Loaded = isLoaded(file)
		visit(file)
	}
	var failure atomic.Pointer[error]
	review.InParallel(change.Files, func(changed FileChange) {
		if err := loader.visit(changed, show); err != nil {
			failure.CompareAndSwap(nil, &err)
		}
	})
	if err := failure.Load(); err != nil {
		return *err
	}
	return repo.Err()
}

func (l loader) visit(changed FileChange, visit func(*review.File)) (err error) {
	// A panic's report names the file.
	defer func() {
		if failure := recover(); failure != nil {
			err = fmt.Errorf("checking %s: %v", cmp.Or(changed.NewPath, changed.OldPath), failure)
		}
	}()
	if file := l.load(changed); file != nil {
		visit(file)
		l.noteUnparsed(file)
	}
	return nil
}
