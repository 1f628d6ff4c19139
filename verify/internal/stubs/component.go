package stubs

import "gitpf/verify/internal/review"

var emptyComponent = rule{
	Rule:     review.Rule{ID: "empty-component", Check: checkName, Summary: "A component renders nothing.", Fix: "Render its content, or remove the component."},
	function: func(s subject) verdict { return s.view().empty },
	text:     []finder{func(c change) []lineFinding { return c.findInViews(func(v view) verdict { return v.empty }) }},
}
