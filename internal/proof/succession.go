package proof

import (
	"cmp"
	"slices"
	"strings"

	"gitpf/internal/story"
	"gitpf/internal/testrun"
	"gitpf/verify"
)

// place is a test's file, or its group where the runner names no file.
type place struct{ file, group string }

func placeOf(file, group string) place {
	if file != "" {
		group = ""
	}
	return place{file, group}
}

// vacancy says which tests of a place can stand in for one that is gone from the run.
type vacancy struct {
	place
	// edited means that the change touched the file, so only a new test will do. Otherwise the cases come from the code.
	edited bool
	// line and name are those of the declaration, if that still stands: then only its own cases will do.
	line int
	name string
	// subjects joins the functions that a deleted test named. A test of other functions is no stand-in.
	subjects string
}

// succession finds the tests that took the places of others: runners put a case's data in its name, and people rename and move tests.
type succession struct {
	*prover
	suite       SuiteResult
	before, now map[string]testrun.Outcome
	// moved holds the new tests by their whole names, and beside all tests by place and by each of namesIn, or "".
	moved    map[string][]testrun.Test
	beside   map[place]map[string][]testrun.Test
	rosters  map[string]roster
	filled   map[vacancy][]testrun.Test
	subjects subjects
}

func (p *prover) successionOf(base, head SuiteResult) *succession {
	s := &succession{
		prover: p, suite: head, before: base.outcomes(), now: head.outcomes(), moved: map[string][]testrun.Test{},
		beside: map[place]map[string][]testrun.Test{}, rosters: map[string]roster{}, filled: map[vacancy][]testrun.Test{},
		subjects: subjects{prover: p},
	}
	for _, test := range head.Tests {
		if test.Outcome != testrun.Passed {
			continue
		}
		if s.isNew(test) {
			s.moved[test.Name()] = append(s.moved[test.Name()], test)
		}
		at := placeOf(test.File, test.Group)
		if s.beside[at] == nil {
			s.beside[at] = map[string][]testrun.Test{}
		}
		for _, name := range append(namesIn(test), "") {
			s.beside[at][name] = append(s.beside[at][name], test)
		}
	}
	return s
}

func (s *succession) isNew(test testrun.Test) bool { return s.before[test.ID()] == "" }

// successor is the test itself unless it is gone from the run, and another stands in for it.
func (s *succession) successor(test testrun.Test) (_ testrun.Test, other bool) {
	if s.now[test.ID()] != "" {
		return test, false
	}
	found := s.moved[test.Name()]
	if len(found) == 0 {
		found = s.standIns(test)
	}
	if len(found) == 0 {
		return test, false
	}
	return s.likeliest(found)[0], true
}

// standIns gives one test, or none.
func (s *succession) standIns(test testrun.Test) []testrun.Test {
	f, edited := s.home(test, verify.Before)
	if !edited && test.File != "" {
		if s.rosters[test.File] == nil {
			data, _ := s.change.Source.Read(verify.After, test.File) // Without its text, any test of the file will do.
			all, _ := verify.DeclaredTests(test.File, data)
			s.rosters[test.File] = rosterOf(all)
		}
		f.after = s.rosters[test.File]
	}
	declared, stands := f.after.find(test)
	v := vacancy{place: placeOf("", test.Group), edited: edited, line: declared.Line}
	if test.File != "" {
		v.place = placeOf(cmp.Or(f.New.Path, test.File), "")
	}
	if stands {
		v.name = ownName(declared)
	}
	var was []string
	if edited && !stands {
		was = s.subjects.of(f, verify.Before, test)
		v.subjects = strings.Join(was, " ")
	}
	unrelated := func(other testrun.Test) bool {
		if len(was) == 0 {
			return false
		}
		now := s.subjects.of(f, verify.After, other)
		return len(now) > 0 && !slices.ContainsFunc(now, func(name string) bool { return slices.Contains(was, name) })
	}
	if _, known := s.filled[v]; !known {
		s.filled[v] = s.likeliest(slices.DeleteFunc(slices.Clone(s.beside[v.place][v.name]), func(other testrun.Test) bool {
			return edited && !s.isNew(other) || stands && !spellsWhole(other, declared) || unrelated(other)
		}))
	}
	return s.filled[v]
}

// likeliest keeps one of the tests, if possible one that needs the change.
func (s *succession) likeliest(tests []testrun.Test) []testrun.Test {
	at := max(0, slices.IndexFunc(tests, func(t testrun.Test) bool { return s.proves[s.suite.Identify(t)] != story.PassesWithout }))
	return tests[at:min(at+1, len(tests))]
}
