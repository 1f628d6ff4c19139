package scope

import (
	"fmt"

	"gitpf/verify/internal/review"
)

var tooLarge = rule{
	Rule: review.Rule{ID: "too-large", Check: checkName, Summary: "The change is over 15 files or 2,000 lines", Fix: "split it into smaller changes"},
	find: func(r review.Rule, c *Check) (found []review.Finding) {
		const maxFiles, maxLines = 15, 2000
		if files, lines := c.files.Load(), c.lines.Load(); files > maxFiles || lines > maxLines {
			found = append(found, r.At(review.Warn, "", 0, fmt.Sprintf("the change has %d files and %d lines: split it up", files, lines)))
		}
		return found
	},
}
