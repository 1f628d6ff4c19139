package stubs

import (
	"slices"
	"strings"

	"gitpf/verify/internal/review"
	"gitpf/verify/internal/terms"
)

var gutted = rule{
	Rule:   review.Rule{ID: "gutted", Check: checkName, Summary: "A working body was replaced by one that does nothing.", Fix: "Restore the body, or remove the function and its callers."},
	shrunk: subject.mayBeGutted, since: judgeGutted, certain: true,
}

// mayBeGutted reports whether a function now does so little that its earlier body is worth reading.
func (s subject) mayBeGutted() bool {
	b := s.does
	return (s.name != "" || s.isRoute()) && (b.hollow() && !b.result.refuses || b.idle() && b.identity && b.decisions == 0 || s.mutesResult()) &&
		!s.isStandIn() && !s.isDeclaration() && !s.isConstructor()
}

// mutesResult reports whether a constant is returned beside a return that the change commented out.
func (s subject) mutesResult() bool {
	b := s.does
	return b.returns && b.decisions == 0 && b.result.blank() && !s.hasBranches() && slices.ContainsFunc(s.comments(), func(r remark) bool {
		return strings.HasPrefix(r.prose(), "return ") && s.holdsCode(r) && s.added(s.LineAt(r.start))
	})
}

// judgeGutted compares such a function with what it did before.
func judgeGutted(s subject, before body) verdict {
	b := s.does
	if !b.idle() {
		if !before.result.derived() {
			return verdict{}
		}
		return verdict{severity: review.Block, says: "has its result commented out, and returns a constant"}
	}
	worked := !before.idle() || before.guards+before.decisions > 0
	if b.guards > 0 {
		// The checks that are left may be all that the function is for.
		worked = !before.idle() && b.guards <= before.guards && !computeVerbs.Has(s.verb()) || before.result.derived() && b.returns
	}
	// A constant may replace a calculation that never had an input.
	simplified := !b.result.blank() && !b.identity && !s.takesInput() && b.result.rows < 2 && !s.measured(before)
	if !worked || simplified || b.logs > 0 && outputWords.In(s.name) {
		return verdict{}
	}
	v := verdict{severity: review.Block, says: "did real work, and now does nothing"}
	switch {
	case b.unreachable > 0:
		v.says = "now returns before its work"
	case s.isExplained():
		return verdict{}
	case s.hasOwnWords(), s.attribute, !s.takesInput() && !isWorkVerb(s.verb()) && !s.isRoute() && before.work < 2 && !s.measured(before):
		v.severity = review.Warn
	}
	return v
}

// measured reports whether a function that is no setting used to read something, and work its answer out from that.
func (s subject) measured(before body) bool {
	return before.result.works && (before.result.computes && before.work > 0 || computeVerbs.Has(s.verb()) || s.verb() == "count" || s.verb() == "fetch") &&
		s.does.result.numbers > 0 && !settingWords.In(s.name) && !optionsWords.In(s.name)
}

const (
	settingWords terms.List = `max min limit size timeout interval delay port version width height threshold capacity workers threads concurrency retries`
)
