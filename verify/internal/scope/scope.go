// Package scope holds a change against the paths that its story declared.
package scope

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"gitpf/internal/refusal"
	"gitpf/verify/internal/review"
)

const maxFiles, maxLines = 15, 2000

var (
	unrequested = review.Rule{
		ID: "unrequested", Check: "scope", Summary: "A path outside the story's scope changed",
		Fix: `undo it, or git pf scope add GLOB --reason "why"`,
	}
	untouched = review.Rule{
		ID: "untouched", Check: "scope", Summary: "Nothing changed in a part of the story's scope", Fix: "check that no work is missing",
	}
	sensitive = review.Rule{
		ID: "changes-the-checks", Check: "scope", Summary: "The policy, CI or the test command's own files changed",
		Fix: "have the reviewer read this change",
	}
	tooLarge = review.Rule{
		ID: "too-large", Check: "scope", Summary: "The change is over 15 files or 2,000 lines", Fix: "split the story",
	}
)

// Rules lists the check's rules.
func Rules() []review.Rule { return []review.Rule{unrequested, untouched, sensitive, tooLarge} }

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
	c := &Check{paths: paths, globs: globs, testCommands: testCommands, severity: review.Warn}
	if blocks {
		c.severity = review.Block
	}
	return c
}

// Scan measures the change. Generated files are never shown to it, so they do not count.
func (c *Check) Scan(file *review.File) {
	added, removed := file.Counts()
	c.files.Add(1)
	c.lines.Add(int64(added + removed))
}

// Unrequested lists the paths outside the scope, after Conclude.
func (c *Check) Unrequested() []string { return c.outside }

// Conclude applies the rules.
func (c *Check) Conclude(*review.Repository) []review.Finding {
	var findings []review.Finding
	for _, name := range c.paths {
		if what := steers(name, c.testCommands); what != "" {
			findings = append(findings, sensitive.At(review.Warn, name, 0, "this file is part of "+what))
		}
	}
	if files, lines := c.files.Load(), c.lines.Load(); files > maxFiles || lines > maxLines {
		findings = append(findings, tooLarge.At(review.Warn, "", 0, fmt.Sprintf("the change has %d files and %d lines: split the story", files, lines)))
	}
	if len(c.globs) == 0 {
		return findings
	}

	declared := newDeclared(c.globs, c.paths)
	for _, name := range c.paths {
		if !declared.covers(name) {
			c.outside = append(c.outside, name)
			finding := unrequested.At(c.severity, name, 0, "it is outside the story's scope")
			finding.Fix = strings.Replace(finding.Fix, "GLOB", refusal.ShellWord(literalGlob(name)), 1)
			findings = append(findings, finding)
		}
	}
	for _, glob := range c.globs {
		if !slices.ContainsFunc(c.paths, func(name string) bool { return Matches(glob, name) }) {
			findings = append(findings, untouched.At(review.Warn, glob, 0, "it is in the story's scope, and nothing in it changed"))
		}
	}
	return findings
}

func literalGlob(name string) string {
	return strings.NewReplacer("*", `\*`, "?", `\?`, "{", `\{`).Replace(name)
}
