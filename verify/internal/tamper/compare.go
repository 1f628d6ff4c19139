package tamper

import (
	"slices"
	"strings"

	"gitpf/verify/internal/review"
	"gitpf/verify/internal/terms"
)

// Comparing every lost assertion with every gained one is quadratic; past this many the test is a new one.
const maxCompared = 200

// compare judges two versions of one test or helper.
func (j *judge) compare(old, now *profile) {
	if now.kind == testKind && hasRunnerName(old.path) && !hasRunnerName(now.path) {
		j.found.add(skipped, blockIf(!strings.Contains(now.path, "__tests__/") && isSameFolder(old.path, now.path)), old.place, old.title()+" is now in a file that the runner does not collect")
	}
	j.compareRows(old, now)
	j.compareGuards(old, now)
	lost, gained := missing(old.assertions, now.assertions), missing(now.assertions, old.assertions)
	if len(lost) > maxCompared || len(gained) > maxCompared {
		return
	}
	lost = slices.DeleteFunc(lost, func(a assertion) bool {
		// A helper that no longer asserts has its own finding.
		stillCalled := now.calls[a.helper] && !slices.ContainsFunc(now.assertions, func(is assertion) bool { return is.helper == a.helper })
		return a.idle || stillCalled || j.hasMoved(a) || isImplied(a, now.assertions, gained)
	})
	claimed := func(is assertion) bool {
		return slices.ContainsFunc(lost, func(was assertion) bool { return was.subject == is.subject })
	}
	spare := slices.DeleteFunc(slices.Clone(gained), claimed)
	for _, was := range lost {
		heirs := slices.DeleteFunc(slices.Clone(gained), func(is assertion) bool { return !isAboutSame(was, is) })
		related := len(heirs) > 0
		if !related {
			heirs = spare
		}
		if len(heirs) == 0 {
			j.reportRemoved(old, now, was, gained, len(gained) >= len(lost))
			continue
		}
		best := slices.MaxFunc(heirs, func(a, b assertion) int { return int(a.strength - b.strength) })
		if at := slices.IndexFunc(heirs, func(is assertion) bool {
			return is.shape == was.shape && slices.Equal(firstOf(is.literals), firstOf(was.literals))
		}); at >= 0 {
			j.compareTolerance(now, was, heirs[at])
		} else if len(heirs) == 1 {
			j.compareTolerance(now, was, best)
		}
		if related && expectsLess(was, heirs, now) {
			doubt := j.production().changed && (j.production().retires(was.evidence()) || j.production().reduces(was.evidence()) || j.production().isRewritten()) || j.delegates(old, now)
			j.found.add(assertionWeakened, blockIf(!doubt), best.place, now.title()+" checks only a part of the result")
		} else if !isRestated(was, gained) {
			j.compareStrength(old, now, was, best, related)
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

// isRestated reports whether what an assertion expected is now expected of something else, such as the whole or the error's message.
func isRestated(was assertion, gained []assertion) bool {
	return slices.ContainsFunc(gained, func(is assertion) bool {
		if strings.Contains(is.subject, was.subject) || is.strength < partial {
			return false
		}
		if was.subject == "(throws)" {
			return terms.HoldsAny(strings.ToLower(is.print), "message", "str(")
		}
		expected := slices.DeleteFunc(slices.Clone(was.literals), func(literal string) bool { return strings.Contains(was.subject, terms.Squeeze(literal)) })
		return len(expected) > 0 && !slices.ContainsFunc(expected, func(literal string) bool { return !slices.Contains(is.literals, literal) })
	})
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

func (j *judge) compareStrength(old, now *profile, was, is assertion, related bool) {
	if was.strength == opaque || was.marker {
		return
	}
	if is.strength >= was.strength || is.pins && is.subject == was.subject {
		if (was.shape == is.shape || is.pins && was.strength == exact) && was.subject == is.subject && was.slack == is.slack && was.limit == is.limit && !j.production().changed && old.calls.likeness(now.calls) == 1 {
			j.found.add(assertionWeakened, review.Warn, is.place, now.title()+" expects another value, though the code is unchanged")
		}
		return
	}
	// What replaces a check of something else, or a check of one value by another's truth, may be no weaker.
	certain := (related || is.strength == vague || old.calls.shared(now.calls) == len(now.calls)) && !j.delegates(old, now)
	// An exact check of a piece says as much as a partial check of the whole.
	wasPiece := is.subject != "" && strings.HasPrefix(was.subject, is.subject+".")
	if j.production().retires(was.evidence()) || is.strength == partial && (wasPiece || j.production().reduces(was.literals)) {
		certain = false
	}
	j.found.add(assertionWeakened, blockIf(certain), is.place, now.title()+" has a weaker assertion")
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

func (j *judge) reportRemoved(old, now *profile, was assertion, gained []assertion, asMany bool) {
	dropped := slices.Concat(old.words.without(now.words), old.literals.without(now.literals))
	if j.production().retires(was.evidence()) || j.production().retires(dropped) || j.delegates(old, now) || j.wereAbsorbed(now.path, was.literals) {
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
		now.kind == helperKind && len(now.assertions) > 0 && j.production().changed || slices.ContainsFunc(now.assertions, func(kept assertion) bool { return kept.print == was.print && len(dropped) == 0 })
	at := was.place
	at.path, at.line = now.path, now.line
	j.found.add(assertionRemoved, blockIf(!doubt), at, now.title()+" lost an assertion")
}

// wereAbsorbed reports whether a file's tests have gained all of some values, as when they become rows of a table.
func (j *judge) wereAbsorbed(path string, literals []string) bool {
	return len(literals) > 0 && !slices.ContainsFunc(literals, func(literal string) bool { return !j.newLiterals[path][literal] })
}

func (s set) without(other set) []string {
	var rest []string
	for word := range s {
		if !other[word] {
			rest = append(rest, word)
		}
	}
	return rest
}

func (j *judge) compareRows(old, now *profile) {
	lost := slices.DeleteFunc(missing(old.rows, now.rows), func(row assertion) bool {
		return j.hasMoved(row) || j.production().retires(row.evidence()) || j.wereAbsorbed(now.path, row.literals) ||
			slices.ContainsFunc(now.rows, func(kept assertion) bool { return kept.print == row.print })
	})
	gained := missing(now.rows, old.rows)
	if len(lost) <= len(gained) || len(now.rows) == 0 && j.delegates(old, now) {
		return
	}
	doubt := len(gained) > 0 || j.production().cutsDown(old) || len(now.rows) == 0 || j.production().isRewritten() ||
		slices.ContainsFunc(lost, func(row assertion) bool { return j.production().reduces(row.evidence()) })
	at := lost[0].place
	at.path, at.line = now.path, now.line
	j.found.add(deleted, blockIf(!doubt), at, now.title()+" lost a case of its table")
}

func (j *judge) compareGuards(old, now *profile) {
	guarded := map[string]bool{}
	for _, was := range old.assertions {
		guarded[was.print] = guarded[was.print] || was.guarded
	}
	for _, is := range now.assertions {
		if before, existed := guarded[is.print]; is.guarded && existed && !before {
			j.found.add(earlyReturn, blockIf(now.kind == testKind), is.place, now.title()+" now runs an assertion only on a condition")
		}
	}
}
