package tamper

import (
	"slices"
	"strings"

	"gitpf/verify/internal/review"
	"gitpf/verify/internal/terms"
)

var assertionRemoved = rule{
	Rule:    review.Rule{ID: "assertion-removed", Check: checkName, Summary: "A test checks less than it did.", Fix: "Restore the assertion, and make it pass."},
	compare: (*judge).reportLosses,
}

func (j *judge) reportLosses(p *pair) {
	for _, l := range p.losses {
		if len(l.heirs) == 0 {
			j.reportRemoved(p.old, p.now, l.was, p.gained, len(p.gained) >= len(p.losses))
		}
	}
}

func (j *judge) reportRemoved(old, now *profile, was assertion, gained []assertion, asMany bool) {
	dropped := slices.Concat(old.words.without(now.words), old.literals.without(now.literals))
	if j.production().retires(was.evidence()) || j.production().retires(dropped) || j.delegates(old, now) || j.wereAbsorbed(now.path, was.literals) {
		return
	}
	// The check of an error goes with the variable, unless the error is now thrown away.
	if was.strength == vague && len(now.assertions) > 0 && was.subject == "err" && now.bound[was.subject] < old.bound[was.subject] &&
		now.bound["_"] <= old.bound["_"] && len(now.steps.without(old.steps)) == 0 {
		return
	}
	// Where its values are still there and other assertions changed, it was merged into one of them.
	merged := len(gained) > 0 && !slices.ContainsFunc(was.literals, func(literal string) bool {
		return !now.literals[literal] && !slices.ContainsFunc(gained, func(is assertion) bool { return len(literal) > 3 && strings.Contains(is.print, terms.Squeeze(literal)) })
	})
	// An error check goes with the call that could fail.
	followsCall := was.strength == vague && len(now.assertions) > 0 &&
		(len(old.calls.without(now.calls)) > 0 || j.production().changed && slices.Contains(dropped, was.subject))
	doubt := merged || followsCall || asMany && j.production().changed || j.production().cutsDown(old) || j.production().reduces(was.evidence()) || j.production().isRewritten() || old.isOff() ||
		now.kind == helperKind && len(now.assertions) > 0 && (j.production().changed || was.marker) || slices.ContainsFunc(now.assertions, func(kept assertion) bool { return kept.print == was.print && len(dropped) == 0 })
	// No change of behaviour accounts for checking nothing at all.
	if len(now.assertions) > 0 && (doubt || j.production().shrank) {
		return
	}
	at := was.place
	at.path, at.line = now.path, now.line
	j.report(review.BlockIf(!doubt), at, now.title()+" lost an assertion")
}
