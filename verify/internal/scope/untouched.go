package scope

import (
	"slices"

	"gitpf/verify/internal/review"
)

var untouched = rule{
	Rule: review.Rule{ID: "untouched", Check: checkName, Summary: "Nothing changed in a part of the story's scope", Fix: "check that no work is missing"},
	find: func(r review.Rule, c *Check) (found []review.Finding) {
		for _, glob := range c.globs {
			if !slices.ContainsFunc(c.paths, func(name string) bool { return Matches(glob, name) }) {
				found = append(found, r.At(review.Warn, glob, 0, "it is in the story's scope, and nothing in it changed"))
			}
		}
		return found
	},
}
