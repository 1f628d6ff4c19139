package stubs

import "gitpf/verify/internal/review"

var unusedProps = rule{
	Rule:     review.Rule{ID: "unused-props", Check: checkName, Summary: "A component ignores its props.", Fix: "Use the props, or remove them."},
	function: func(s subject) verdict { return s.view().deaf },
	text:     []finder{func(c change) []lineFinding { return c.findInViews(func(v view) verdict { return v.deaf }) }},
}
