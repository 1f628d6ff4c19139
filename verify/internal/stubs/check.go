// Package stubs is the check of that name.
package stubs

import "gitpf/verify/internal/review"

// Check is the check.
type Check struct{}

// New returns a check for one change.
func New() *Check { return &Check{} }

// Rules lists the check's rules.
func Rules() []review.Rule { return nil }

// Scan looks at one changed file.
func (*Check) Scan(*review.File) {}

// Conclude applies the rules.
func (*Check) Conclude(*review.Repository) []review.Finding { return nil }
