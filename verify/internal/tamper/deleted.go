package tamper

import (
	"maps"
	"slices"
	"strings"

	"gitpf/verify/internal/review"
	"gitpf/verify/internal/terms"
)

var deleted = rule{
	Rule:    review.Rule{ID: "deleted", Check: checkName, Summary: "A test is gone, and what it covered is not.", Fix: "Restore the test, or remove the behaviour with it."},
	compare: (*judge).compareRows, conclude: (*judge).reportDeleted,
}

// reportDeleted judges the tests that have no version after the change.
func (j *judge) reportDeleted() {
	helpers := j.newHelpers()
	gone := slices.DeleteFunc(unpaired(j.before), func(old *profile) bool {
		return old.shelved || helpers[old.print] != nil || old.couldNotFail() || j.lostItsSubject(old) || j.wasAbsorbed(old)
	})
	born, goneFrom := byFile(unpaired(j.after)), byFile(gone)
	changed, allBorn := byFile(j.after), unpaired(j.after)
	remaining := j.remainingTests(gone)
	for _, old := range gone {
		if len(old.assertions) > 0 && slices.ContainsFunc(remaining[old.assertions[0].print], old.isCoveredBy) {
			continue
		}
		heirs := born[old.path]
		if len(changed[old.path]) == 0 {
			heirs = allBorn[:min(len(allBorn), maxCompared)]
		}
		replaced := len(heirs) >= len(goneFrom[old.path]) && slices.ContainsFunc(heirs, old.mayBeReplacedBy) ||
			slices.ContainsFunc(slices.Concat(heirs, changed[old.path]), func(now *profile) bool { return now.gainedRows() && old.mayBeReplacedBy(now) })
		isReduced := j.production().reduces(slices.Concat(nameWords(old.name), slices.Collect(maps.Keys(old.literals))))
		mayFollowCode := j.production().shrank || j.production().changed && isReduced || j.production().cutsDown(old) || j.production().isRewritten()
		checkedNothing := len(old.assertions) == 0 && !old.excused
		if !replaced && !mayFollowCode && !checkedNothing && !j.wasOff(old) {
			j.report(review.Block, old.place, old.title()+" is gone, but the code that it covered is not")
		}
	}
}

// wasOff reports whether a test did not run, by its own skip or by that of a group around it.
func (j *judge) wasOff(old *profile) bool {
	return old.neverRuns() || slices.ContainsFunc(j.before, func(group *profile) bool {
		return group.kind == groupKind && group.path == old.path && (group.key == "" || strings.HasPrefix(old.key, group.key+"/")) && group.neverRuns()
	})
}

func (p *profile) neverRuns() bool {
	return slices.ContainsFunc(p.flaws, func(f flaw) bool { return f.skips && f.print == "" })
}

func (p *profile) couldNotFail() bool {
	return slices.ContainsFunc(p.flaws, func(f flaw) bool { return f.what == usesNoProduct }) ||
		len(p.calls) == 0 && len(p.assertions) > 0 && !slices.ContainsFunc(p.assertions, func(a assertion) bool { return !a.idle })
}

func (j *judge) lostItsSubject(old *profile) bool {
	return j.production().deletedStems[stemOf(old.path)] ||
		j.production().retires(slices.Concat(slices.Collect(maps.Keys(old.words)), slices.Collect(maps.Keys(old.literals)), terms.Names(old.name)))
}

// wasAbsorbed reports whether a test's assertions or values turn up in the tests that changed.
func (j *judge) wasAbsorbed(old *profile) bool {
	found := 0
	for literal := range old.literals {
		if j.newLiterals[old.path][literal] {
			found++
		}
	}
	if len(old.literals) > 0 && found == len(old.literals) {
		return true
	}
	const most = 0.75
	return slices.ContainsFunc(j.after[:min(len(j.after), maxCompared)], func(now *profile) bool {
		if now.kind == groupKind || now.other != nil && now.other.print == now.print && len(now.rows) <= len(now.other.rows) {
			return false
		}
		hasValues := float64(old.literals.shared(now.literals)) >= most*float64(len(old.literals))
		grew := now.other == nil || len(now.rows) > len(now.other.rows) || len(now.assertions) > len(now.other.assertions)
		if len(old.literals) == 0 {
			return grew && len(old.assertions) > 0 && !slices.ContainsFunc(old.assertions, func(a assertion) bool { return !j.hasMoved(a) })
		}
		return hasValues && grew && old.mayBeReplacedBy(now)
	})
}

func (p *profile) gainedRows() bool {
	return len(p.rows) > 1 && (p.other == nil || len(p.rows) > len(p.other.rows))
}

func (p *profile) mayBeReplacedBy(now *profile) bool {
	const alike = 0.5
	needed := partial
	if setOf(nameWords(p.name)...).likeness(setOf(nameWords(now.name)...)) >= alike {
		needed = truthy
	}
	return (len(p.calls) == 0 || p.calls.shared(now.calls) > 0) && now.bestStrength() >= min(p.bestStrength(), needed)
}

func (p *profile) bestStrength() strength {
	if p.excused && len(p.assertions) == 0 {
		return opaque
	}
	var best strength
	for _, a := range p.assertions {
		best = max(best, a.strength)
	}
	return best
}

func (p *profile) isCoveredBy(other *profile) bool {
	return len(missing(p.assertions, other.assertions)) == 0 && p.literals.shared(other.literals) == len(p.literals) &&
		p.calls.shared(other.calls) == len(p.calls) && !other.isOff()
}

// remainingTests finds the tests that may be duplicates of those that are gone, by the prints of their assertions.
func (j *judge) remainingTests(gone []*profile) map[string][]*profile {
	const mostLines, mostFiles = 50, 10
	lines := set{}
	for _, old := range gone[:min(len(gone), mostLines)] {
		if len(old.assertions) > 0 {
			lines.add(old.assertions[len(old.assertions)-1].source)
		}
	}
	found := map[string][]*profile{}
	names := j.repo.Search(review.After, slices.Sorted(maps.Keys(lines))...)
	// A common line is in many files, and a duplicate is most often in the test's own.
	own := byFile(gone)
	slices.SortStableFunc(names, func(a, b string) int { return len(own[b]) - len(own[a]) })
	for _, name := range names[:min(len(names), mostFiles)] {
		for _, d := range drafts(j.repo.File(review.After, name), j.rules) {
			if test := d.read(); test.kind == testKind {
				for _, a := range test.assertions {
					found[a.print] = append(found[a.print], test)
				}
			}
		}
	}
	return found
}

func (j *judge) compareRows(p *pair) {
	old, now := p.old, p.now
	lost := slices.DeleteFunc(missing(old.rows, now.rows), func(row assertion) bool {
		return j.hasMoved(row) || j.production().retires(append(row.evidence(), terms.Names(row.print)...)) || j.wereAbsorbed(now.path, row.literals) ||
			slices.ContainsFunc(now.rows, func(kept assertion) bool { return kept.print == row.print })
	})
	gained := missing(now.rows, old.rows)
	if now.kind == helperKind && len(now.assertions) == 0 || len(lost) <= len(gained) || len(now.rows) == 0 && j.delegates(old, now) {
		return
	}
	doubt := len(gained) > 0 || j.production().shrank || j.production().cutsDown(old) || len(now.rows) == 0 || j.production().isRewritten() ||
		slices.ContainsFunc(lost, func(row assertion) bool { return j.production().reduces(row.evidence()) })
	if !doubt {
		at := lost[0].place
		at.path, at.line = now.path, now.line
		j.report(review.Block, at, now.title()+" lost a case of its table")
	}
}
