// Package upkeep holds the rules on what keeps a project sound beside its tests: its linters, its manifests and
// its merges. They read tools' files and words, and each reports under the check whose aim it shares.
package upkeep

import (
	"slices"

	"gitpf/verify/internal/review"
)

var rules = []*rule{&silenced, &undeclaredImport, &mergeLeftover}

// Rules lists the package's rules.
func Rules() []review.Rule { return review.Listed(rules) }

type rule struct {
	review.Rule
	survey review.Surveyor[*judge]
}

// judge is what a rule has once every file is read.
type judge struct {
	repo  *review.Repository
	rule  review.Rule
	found []review.Finding
}

// place is a line of a changed file.
type place struct {
	path string
	line int
}

func (j *judge) report(certain bool, at place, message string) {
	j.found = append(j.found, j.rule.At(review.BlockIf(certain), at.path, at.line, message))
}

// Check judges one change.
type Check struct {
	rules    []review.Rule
	sittings []review.Sitting[*judge]
}

// New returns the rules of the checks that are wanted.
func New(wants func(check string) bool) *Check {
	c := &Check{}
	for _, r := range rules {
		if wants(r.Check) {
			c.rules, c.sittings = append(c.rules, r.Rule), append(c.sittings, r.survey.Begin())
		}
	}
	return c
}

// Scan looks at one changed file.
func (c *Check) Scan(file *review.File) {
	if file.New == nil || file.OnlyMoved() {
		return
	}
	for _, sitting := range c.sittings {
		sitting.Scan(file)
	}
}

// Conclude applies the rules.
func (c *Check) Conclude(repo *review.Repository) []review.Finding {
	j := &judge{repo: repo}
	for i, sitting := range c.sittings {
		j.rule = c.rules[i]
		sitting.Conclude(j)
	}
	return slices.Compact(j.found)
}
