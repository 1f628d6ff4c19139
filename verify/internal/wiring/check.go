// Package wiring is the check of that name.
package wiring

import "gitpf/verify/internal/review"

// Check is the check.
type Check struct{}

// New returns a check for one change.
func New(*MustHaves) *Check { return &Check{} }

// Rules lists the check's rules.
func Rules() []review.Rule { return nil }

// Scan looks at one changed file.
func (*Check) Scan(*review.File) {}

// Conclude applies the rules.
func (*Check) Conclude(*review.Repository) []review.Finding { return nil }

// MustHaves is what a plan says must exist when a story is done. It is stored in the ledger as JSON.
type MustHaves struct{}

// Parse reads must-haves from YAML, or from a plan's front matter.
func Parse([]byte) (*MustHaves, error) { return &MustHaves{}, nil }

// Tally counts the must-haves, after Conclude.
type Tally struct {
	// Met of the Checked ones hold.
	Met, Checked int
	// ForPeople are the truths, and a line saying so if no must-have could be checked.
	ForPeople []string
	// Requirements are the plan's, if some must-haves were checked and all of those hold.
	Requirements []string
}

// Tally returns the counts.
func (*Check) Tally() Tally { return Tally{} }
