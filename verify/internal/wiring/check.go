// Package wiring checks that what a change built is connected: against a plan's
// must-haves, which block, or without a plan by rules that only warn.
package wiring

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

const name = "wiring"

// Each text to look for slows the search of the repository.
const maxCandidates = 200

// Check is the wiring check.
type Check struct {
	plan  *MustHaves
	tally Tally

	mu                          sync.Mutex
	findings                    []review.Finding
	functions, routes, requests []candidate
	schema                      schemaChange
	// changed are the files in which a new function is most likely used.
	changed []string
}

// candidate is something new that the rest of the repository may yet explain.
type candidate struct {
	path string
	line int
	// name is a function's name, or a URL's path.
	name string
	// exported is true of a function that another project could import.
	exported bool
}

// New returns a check for one change. The plan may be nil.
func New(plan *MustHaves) *Check { return &Check{plan: plan} }

// Rules lists the check's rules.
func Rules() []review.Rule {
	return []review.Rule{
		missingArtifact, incompleteArtifact, missingLink, unusedCode, unusedRoute, missingRoute, ignoredFetch, droppedQuery, missingMigration,
	}
}

// Scan looks at one changed file.
func (c *Check) Scan(file *review.File) {
	if file.New != nil {
		c.mu.Lock()
		c.changed = append(c.changed, file.Path)
		c.mu.Unlock()
	}
	if c.plan != nil || review.IsTestPath(file.Path) {
		return
	}
	var functions, routes, requests []candidate
	var findings []review.Finding
	if file.New != nil && !isSample(file.Path) {
		added := addedCode(file)
		functions = newFunctions(file, added)
		routes, requests = newEndpoints(file, added)
		findings = slices.Concat(ignoredFetches(file, added), droppedQueries(file, added))
	}
	columns := changedColumns(file)
	c.mu.Lock()
	defer c.mu.Unlock()
	c.functions, c.routes, c.requests = append(c.functions, functions...), append(c.routes, routes...), append(c.requests, requests...)
	c.findings = append(c.findings, findings...)
	c.schema.add(file.Path, columns)
}

// addedCode lets a rule see, without parsing, whether a file can concern it.
func addedCode(file *review.File) string {
	if !file.New.Has(syntax.Grammar | syntax.HoldsScripts) {
		return ""
	}
	var added strings.Builder
	for number, line := range codeLines(file.New) {
		if file.Added(number) {
			added.WriteString(line + "\n")
		}
	}
	return added.String()
}

func isSample(name string) bool {
	return strings.Contains(name, ".stories.") || terms.InFolder(name, "example examples sample samples demo docs doc bench benches benchmarks templates")
}

// Conclude applies the rules.
func (c *Check) Conclude(repo *review.Repository) (findings []review.Finding) {
	if c.plan != nil {
		findings, c.tally = c.plan.check(repo)
		return findings
	}
	functions := capped(repo, withoutLibraryAPI(repo, c.functions))
	return slices.Concat(c.findings, unusedFunctions(repo, functions, c.changed),
		unmatchedEndpoints(repo, capped(repo, c.routes), capped(repo, c.requests)), c.schema.conclude(repo))
}

func capped(repo *review.Repository, candidates []candidate) []candidate {
	slices.SortFunc(candidates, func(a, b candidate) int {
		return cmp.Or(strings.Compare(a.path, b.path), a.line-b.line, strings.Compare(a.name, b.name))
	})
	if len(candidates) > maxCandidates {
		repo.NotChecked("", "the change adds too many functions or routes to look for the uses of all")
	}
	return candidates[:min(len(candidates), maxCandidates)]
}

// Tally returns the counts.
func (c *Check) Tally() Tally { return c.tally }
