package wiring

import (
	"slices"
	"strings"

	"gitpf/verify/internal/review"
	"gitpf/verify/internal/terms"
)

var unusedRoute = rule{
	Rule:   review.Rule{ID: "unused-route", Check: checkName, Summary: "Nothing requests a new route, in a project that calls its own API", Fix: "call it from the client, or from a test if it serves outsiders"},
	survey: &review.Survey[*judge, candidate]{Note: newEndpoints, Judge: (*judge).reportUnusedRoutes},
}

func (j *judge) reportUnusedRoutes(endpoints []candidate) {
	known := j.readAPI(endpoints)
	for _, c := range known.newRoutes {
		part := "/" + landmark(newRoute(c.name, false))
		if known.hasClient && !slices.ContainsFunc(known.mentions, func(line string) bool {
			return strings.Contains(line, part) && !terms.HoldsAny(line, "import ", "require(")
		}) {
			j.warn(c.path, c.line, "the route "+c.name+" is new, and nothing requests it")
		}
	}
}
