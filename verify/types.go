package verify

import (
	"slices"

	"gitpf/verify/internal/review"
	"gitpf/verify/internal/scope"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/tamper"
	"gitpf/verify/internal/wiring"
)

type (
	// Source gives a repository's files, before and after the change.
	Source = review.Source
	// Side is Before or After.
	Side = review.Side
	// Rule is one kind of finding.
	Rule = review.Rule
	// Finding is one thing that a rule saw.
	Finding = review.Finding
	// Severity is Block or Warn.
	Severity = review.Severity
	// Gap is something that was not checked, and why.
	Gap = review.Gap
	// MustHaves is what a plan says must exist when a story is done.
	MustHaves = wiring.MustHaves
	// Test is a test as its source declares it.
	Test = tamper.Declared
)

// The two sides of a change, the two severities, and the largest file that is read.
const (
	Before      = review.Before
	After       = review.After
	Block       = review.Block
	Warn        = review.Warn
	MaxFileSize = review.MaxFileSize
)

// ErrTooLarge is what a Source gives for a file over MaxFileSize.
var ErrTooLarge = review.ErrTooLarge

// ParseMustHaves reads must-haves from YAML, or from a plan's front matter.
func ParseMustHaves(data []byte) (*MustHaves, error) { return wiring.Parse(data) }

// IsTestPath reports whether a path holds tests, or their helpers, doubles or fixtures.
func IsTestPath(path string) bool { return review.IsTestPath(path) }

// DeclaredTests lists the tests in a file. readable is false where no grammar reads it,
// or where its tests cannot be matched with those that a runner reports.
func DeclaredTests(path string, data []byte) (tests []Test, readable bool) {
	file, _ := review.Decode(path, data)
	if file.Has(syntax.Unmatched) || file.Root() == nil {
		return nil, false
	}
	return tamper.Declarations(file), true
}

// ShowsTests reports whether a file that is not readable, such as one for bats or ExUnit, seems to declare a test.
func ShowsTests(path string, data []byte) bool {
	file, _ := review.Decode(path, data)
	return tamper.ShowsTests(file)
}

// HasSyntaxError is false where no grammar reads the file, or only one that lags behind its language.
func HasSyntaxError(path string, data []byte) bool {
	file, _ := review.Decode(path, data)
	return !file.Has(syntax.Unmatched) && file.Root().Broken()
}

// InScope reports whether a path is, lies in, or matches as a glob one of the patterns.
func InScope(patterns []string, path string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return scope.Matches(pattern, path) })
}

// IsLockFile reports whether a package manager writes the file.
func IsLockFile(path string) bool { return review.IsLockFile(path) }

// BlockIf is Block where a rule is certain, and else Warn.
func BlockIf(certain bool) Severity { return review.BlockIf(certain) }
