// Package scope holds a change against the paths that its story declared.
package scope

import (
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/bmatcuk/doublestar/v4"

	"gitpf/verify/internal/review"
)

const checkName = "scope"

var rules = []*rule{&unrequested, &untouched, &changesChecks, &tooLarge}

// Rules lists the check's rules.
func Rules() []review.Rule { return review.Listed(rules) }

type rule struct {
	review.Rule
	find func(review.Rule, *Check) []review.Finding
}

// Check is the scope check.
type Check struct {
	paths, globs, testCommands []string
	severity                   review.Severity
	files, lines               atomic.Int64
	outside                    []string
}

// New takes every path that the change touches, with both sides of a rename.
func New(paths, globs []string, blocks bool, testCommands []string) *Check {
	paths = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(paths))), func(name string) bool { return name == "" })
	return &Check{paths: paths, globs: globs, testCommands: testCommands, severity: review.BlockIf(blocks)}
}

// Scan measures the change. Generated files are never shown to it, so they do not count.
func (c *Check) Scan(file *review.File) {
	if review.InAgentsFolder(file.Path) {
		return // git pf agent install alone writes over 15 there.
	}
	added, removed := file.Counts()
	c.files.Add(1)
	c.lines.Add(int64(added + removed))
}

// Unrequested lists the paths outside the scope, after Conclude.
func (c *Check) Unrequested() []string { return c.outside }

// Conclude applies the rules.
func (c *Check) Conclude(*review.Repository) (findings []review.Finding) {
	for _, r := range rules {
		findings = append(findings, r.find(r.Rule, c)...)
	}
	return findings
}

// Matches takes a pattern as a path, a folder with all that is in it, or a glob.
func Matches(pattern, name string) bool {
	pattern = path.Clean(strings.TrimPrefix(pattern, "/"))
	return pattern == "." || pattern == name || strings.HasPrefix(name, pattern+"/") ||
		doublestar.MatchUnvalidated(pattern, name) || doublestar.MatchUnvalidated(pattern+"/**", name)
}
