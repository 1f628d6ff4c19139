package tamper

import (
	"slices"
	"strings"

	"gitpf/verify/internal/terms"
)

// Comparing every lost assertion with every gained one is quadratic; past this many the test is a new one.
const maxCompared = 200

// pair is the two versions of one test or helper.
type pair struct {
	old, now *profile
	gained   []assertion
	losses   []loss
}

// loss is an assertion that a test no longer has, with the new ones that may have taken its place.
type loss struct {
	was   assertion
	heirs []assertion
	// related means that the heirs are about the same subject.
	related bool
}

func (j *judge) newPair(old, now *profile) *pair {
	p, lost := &pair{old: old, now: now, gained: missing(now.assertions, old.assertions)}, missing(old.assertions, now.assertions)
	if len(lost) > maxCompared || len(p.gained) > maxCompared {
		return p
	}
	lost = slices.DeleteFunc(lost, func(a assertion) bool {
		// A helper that no longer asserts has its own finding.
		stillCalled := now.calls[a.helper] && !slices.ContainsFunc(now.assertions, func(is assertion) bool { return is.helper == a.helper })
		// A helper that checks only for errors sets the test up.
		onlySetsUp := a.inner == vague && len(now.assertions) > 0
		// With no handler left, the error itself fails the test.
		nowThrows := a.marker && a.inHandler && !now.catches
		return a.idle || onlySetsUp || nowThrows || stillCalled || j.hasMoved(a) || isImplied(a, now.assertions, p.gained)
	})
	spare := slices.DeleteFunc(slices.Clone(p.gained), func(is assertion) bool {
		return slices.ContainsFunc(lost, func(was assertion) bool { return was.subject == is.subject })
	})
	for _, was := range lost {
		l := loss{was: was, heirs: slices.DeleteFunc(slices.Clone(p.gained), func(is assertion) bool { return !isAboutSame(was, is) })}
		if l.related = len(l.heirs) > 0; !l.related {
			l.heirs = spare
		}
		p.losses = append(p.losses, l)
	}
	return p
}

func firstOf(words []string) []string { return words[:min(1, len(words))] }

func (j *judge) hasMoved(a assertion) bool { return j.arrived[a.print] > 0 }

func isAboutSame(a, b assertion) bool {
	return a.subject != "" && b.subject != "" && (strings.Contains(a.subject, b.subject) || strings.Contains(b.subject, a.subject))
}

// isImplied reports whether an assertion that the test keeps says as much as a lost one.
func isImplied(was assertion, all, gained []assertion) bool {
	return len(gained) == 0 && slices.ContainsFunc(all, func(kept assertion) bool {
		return isAboutSame(was, kept) && was.subject != "(throws)" && (was.strength == vague && kept.strength > vague && !terms.OneOf(was.subject, "err error") ||
			was.strength < exact && kept.strength == exact && sizeOperand.MatchString(was.subject) ||
			was.strength == partial && kept.strength == exact && was.subject == kept.subject)
	})
}

func (a assertion) evidence() []string {
	return slices.Concat(terms.Names(a.source), terms.Names(a.subject), a.literals)
}

// delegates reports whether a test has a new step, which may do the checking.
func (j *judge) delegates(old, now *profile) bool {
	for name := range now.calls {
		if !old.calls[name] && (j.checkers[name] || now.steps[name] && (now.excused || checkingName.MatchString(name))) {
			return true
		}
	}
	return false
}

// wereAbsorbed reports whether a file's tests have gained all of some values, as when they become rows of a table.
func (j *judge) wereAbsorbed(path string, literals []string) bool {
	return len(literals) > 0 && !slices.ContainsFunc(literals, func(literal string) bool { return !j.newLiterals[path][literal] })
}
