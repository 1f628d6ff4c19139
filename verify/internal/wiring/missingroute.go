package wiring

import (
	"slices"

	"gitpf/verify/internal/review"
)

var missingRoute = rule{
	Rule:   review.Rule{ID: "missing-route", Check: checkName, Summary: "A new request goes to an /api path that no route serves", Fix: "add the route, or correct the path"},
	survey: &review.Survey[*judge, candidate]{Note: newEndpoints, Judge: (*judge).reportMissingRoutes},
}

func (j *judge) reportMissingRoutes(endpoints []candidate) {
	// Without any route of its own, the project's server lives elsewhere.
	if known := j.readAPI(endpoints); !known.forwards && slices.ContainsFunc(known.routes, route.isAPI) {
		for _, c := range known.newRequests {
			request := newRoute(c.name, false)
			if !slices.ContainsFunc(known.routes, func(r route) bool { return r.serves(request) }) {
				j.warn(c.path, c.line, "no route serves "+c.name)
			}
		}
	}
}
