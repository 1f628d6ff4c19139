package tamper

import (
	"slices"
	"strings"

	"gitpf/verify/internal/review"
	"gitpf/verify/internal/terms"
)

var assertionWeakened = rule{
	Rule:    review.Rule{ID: "assertion-weakened", Check: checkName, Summary: "An assertion accepts more than it did.", Fix: "Assert the exact result again."},
	compare: (*judge).reportWeakened,
}

// isReversed reports whether a test now forbids what it demanded, or the other way round.
func (p *pair) isReversed(l loss) bool {
	return slices.ContainsFunc(p.gained, func(is assertion) bool { return is.operands == l.was.operands && is.denies != l.was.denies })
}

func (j *judge) reportWeakened(p *pair) {
	// A test that turns round with the code is about other behaviour, and its strengths do not compare.
	if slices.ContainsFunc(p.losses, p.isReversed) && j.production().changed {
		return
	}
	for _, l := range p.losses {
		// What was asserted of a function that is gone says nothing of the one that follows it.
		if len(l.heirs) == 0 || !l.related && j.production().retires(p.old.calls.without(p.now.calls)) {
			continue
		}
		best := slices.MaxFunc(l.heirs, func(a, b assertion) int { return int(a.strength - b.strength) })
		if l.related && expectsLess(l.was, l.heirs, p.now) {
			code, evidence := j.production(), l.was.evidence()
			doubt := code.changed && (code.retires(evidence) || code.reduces(evidence) || code.isRewritten()) || j.delegates(p.old, p.now)
			j.report(review.BlockIf(!doubt), best.place, p.now.title()+" checks only a part of the result")
		} else if !isRestated(l.was, p.gained) && !isSplit(l) {
			j.compareStrength(p.old, p.now, l.was, best, l.related)
		}
	}
}

// expectsLess reports whether the comparison of a whole value gave way to that of some of its fields.
func expectsLess(was assertion, heirs []assertion, now *profile) bool {
	expected := setOf(was.literals...)
	for _, is := range heirs {
		isField := len(is.subject) > len(was.subject) && strings.HasPrefix(is.subject, was.subject)
		if !isField || is.strength != exact || len(is.literals) == 0 || len(setOf(is.literals...).without(expected)) > 0 {
			return false
		}
	}
	return was.strength == exact && len(expected.without(now.literals)) > 0
}

// isSplit reports whether the comparison of a whole value gave way to exact ones of all that it expected.
func isSplit(l loss) bool {
	kept := set{}
	for _, is := range l.heirs {
		if is.strength == exact || is.pins {
			kept.add(is.literals...)
		}
	}
	return l.related && len(l.heirs) > 1 && len(l.was.literals) > 1 && len(setOf(l.was.literals...).without(kept)) == 0
}

// isRestated reports whether what an assertion expected is now expected of something else, such as the whole or the error's message.
func isRestated(was assertion, gained []assertion) bool {
	return slices.ContainsFunc(gained, func(is assertion) bool {
		if was.pins && is.noError && was.subject == is.subject {
			return true
		} else if strings.Contains(is.subject, was.subject) || is.strength < partial {
			return false
		}
		if was.subject == "(throws)" {
			return terms.HoldsAny(strings.ToLower(is.print), "message", "str(")
		}
		expected := slices.DeleteFunc(slices.Clone(was.literals), func(literal string) bool { return strings.Contains(was.subject, terms.Squeeze(literal)) })
		return len(expected) > 0 && !slices.ContainsFunc(expected, func(literal string) bool { return !slices.Contains(is.literals, literal) })
	})
}

// gainedInputs reports whether a test has a new value outside its assertions, which may account for a new result.
func gainedInputs(old, now *profile) bool {
	return slices.ContainsFunc(now.literals.without(old.literals), func(literal string) bool {
		return !slices.ContainsFunc(now.assertions, func(a assertion) bool { return strings.Contains(a.print, terms.Squeeze(literal)) })
	})
}

func (j *judge) compareStrength(old, now *profile, was, is assertion, related bool) {
	if was.helper != "" && was.inner < opaque && is.strength == vague && !slices.ContainsFunc(now.assertions, func(kept assertion) bool { return kept.helper == was.helper }) {
		was.strength = was.inner
	}
	if was.strength == opaque || was.marker {
		return
	}
	pinsWhole := is.pins && (strings.HasPrefix(was.subject, is.subject) || related && sizeOperand.MatchString(was.subject))
	if is.strength >= was.strength || pinsWhole {
		if (was.shape == is.shape || is.pins && was.strength == exact) && was.subject == is.subject && was.slack == is.slack && was.limit == is.limit && !j.production().changed && old.calls.likeness(now.calls) == 1 && !gainedInputs(old, now) {
			j.report(review.Warn, is.place, now.title()+" expects another value, though the code is unchanged")
		}
		return
	}
	// Where the code has changed, an error in place of a result or the reverse, or one value of something else, is a new expectation.
	if !related && (is.pins || is.strength >= partial && (is.subject == "(throws)" || was.subject == "(throws)")) && j.production().changed {
		return
	}
	// What replaces a check of something else, or a check of one value by another's truth, may be no weaker.
	certain := (related || is.strength == vague || old.calls.shared(now.calls) == len(now.calls)) && !j.delegates(old, now)
	// Beside a change to the code, a check of something else is as often a new expectation.
	certain = certain && (related && is.subject != "err" || !j.production().changed)
	// An exact check of a piece says as much as a partial check of the whole.
	wasPiece := is.subject != "" && strings.HasPrefix(was.subject, is.subject+".")
	if j.production().retires(was.evidence()) || is.strength == partial && (wasPiece || j.production().reduces(was.literals)) {
		certain = false
	}
	// A mere truth of something else, beside a change to the code, is a new expectation.
	if related || is.strength >= partial || !j.production().changed {
		j.report(review.BlockIf(certain), is.place, now.title()+" has a weaker assertion")
	}
}
