package proof

import (
	"cmp"
	"slices"
	"strings"

	"gitpf/internal/story"
	"gitpf/internal/testrun"
	"gitpf/verify"
)

// attendance holds what a changed file declares against what a run has gained over the base's.
type attendance struct {
	part
	// due lists the tests that must be in the run: those that the change adds, and those that are locked.
	due []verify.Test
	// outcomes has the best result of each declaration that the run spells. left holds those that only the base's did.
	outcomes map[string]testrun.Outcome
	left     map[string]bool
	// folder is the innermost one around the file in which tests were run.
	folder string
	// reported means that the runner gives the file as that of some test.
	reported bool
	// spare counts the run's new tests that may be this file's under other names.
	spare spare
}

type spare struct{ ran, skipped int }

func (s *spare) add(outcome testrun.Outcome) {
	if outcome == testrun.Skipped {
		s.skipped++
	} else {
		s.ran++
	}
}

// shows reports whether anything in the run may be the file's.
func (a *attendance) shows() bool { return a.reported || len(a.outcomes) > 0 || a.spare != spare{} }

// unplaced lists the due tests that no result is known to stand for. One that may give no result at all is not among them.
func (a *attendance) unplaced() []verify.Test {
	return slices.DeleteFunc(slices.Clone(a.due), func(test verify.Test) bool { return test.Dynamic || a.outcomes[fullName(test)] != "" })
}

// isShort reports whether the run has gained fewer tests than the file has.
func (a *attendance) isShort() bool { return len(a.unplaced()) > a.spare.ran+a.spare.skipped }

// credit gives a result to a declaration, and to the namesakes from which the runner does not tell it.
func (a *attendance) credit(ran testrun.Test, declared verify.Test) {
	for _, test := range a.after[ownName(declared)] {
		name := fullName(test)
		if (name == fullName(declared) || !spellsWhole(ran, declared)) && (a.outcomes[name] == "" || ran.Outcome != testrun.Skipped) {
			a.outcomes[name] = ran.Outcome
		}
	}
}

// census has an attendance for each changed file that declares tests.
type census []*attendance

// censusOf takes a base that is nil where it gave no answer.
func (s sides) censusOf(run, base Run, locked []story.LockedTest) census {
	var c census
	for _, f := range s.tests {
		if len(f.newTests) > 0 {
			c = append(c, &attendance{part: f, folder: run.folderOf(f.New.Path), outcomes: map[string]testrun.Outcome{}, left: map[string]bool{}})
		}
	}
	for i, suite := range run {
		c.count(suite, base.suite(i))
	}
	isLocked, oldNames := map[string]bool{}, map[string]bool{}
	for _, test := range locked {
		isLocked[test.Fingerprint] = true
	}
	for _, f := range s.tests {
		for _, test := range f.oldTests {
			oldNames[fullName(test)] = true
		}
	}
	for _, a := range c {
		seen := map[string]bool{}
		for _, test := range a.newTests {
			name := fullName(test)
			// An edited test brings the run no new result, so only the loss of its old one shows that it is out.
			isDue := !s.oldPrints[test.Fingerprint] && !oldNames[name] ||
				isLocked[test.Fingerprint] && (a.outcomes[name] != "" || a.left[name] || len(a.before[ownName(test)]) == 0)
			if isDue && !seen[name] {
				a.due, seen[name] = append(a.due, test), true
			}
		}
	}
	return c
}

func (c census) count(suite, base SuiteResult) {
	byPath := map[string]*attendance{}
	for _, a := range c {
		byPath[a.New.Path] = a
	}
	before, now, lost := base.outcomes(), suite.outcomes(), map[string]int{}
	for _, test := range base.Tests {
		if now[test.ID()] != "" {
			continue
		}
		lost[test.File]++
		for _, a := range c.near(test, base, false) {
			if test.File != "" && test.File != a.Old.Path {
				continue
			}
			if declared, found := a.after.find(test); found {
				a.left[fullName(declared)] = true
			}
		}
	}
	for _, test := range suite.Tests {
		home, isNew := byPath[test.File], before[test.ID()] == ""
		if home != nil {
			home.reported = true
		}
		near := c.near(test, suite, isNew)
		switch {
		case near.place(test, home, isNew), !isNew:
		case home != nil:
			home.spare.add(test.Outcome)
		// In a file that the change left alone, these are its old tests still.
		case test.File != "" && (!base.Named || base.didNotBuild(test.File) || now[parentOf(test).ID()] != ""):
		case test.File != "" && lost[test.File] > 0:
			lost[test.File]--
		default:
			for _, a := range near {
				a.spare.add(test.Outcome)
			}
		}
	}
}

// near leaves out, for a result with no file, the files of other packages. A new result may come from one further in.
func (c census) near(test testrun.Test, suite SuiteResult, isNew bool) census {
	dir := suite.folderOf(test)
	return slices.DeleteFunc(slices.Clone(c), func(a *attendance) bool {
		return test.File == "" && a.folder != "." && a.folder != dir && (!isNew || !isIn(dir, a.New.Path))
	})
}

func (s SuiteResult) folderOf(test testrun.Test) string { return cmp.Or(test.Dir, s.dir, ".") }

func (run Run) folderOf(file string) string {
	innermost := ""
	consider := func(dir string) {
		if dir != "." && len(dir) > len(innermost) && isIn(dir, file) {
			innermost = dir
		}
	}
	for _, suite := range run {
		consider(suite.dir)
		for _, test := range suite.Tests {
			consider(test.Dir)
		}
	}
	return cmp.Or(innermost, ".")
}

func isIn(dir, file string) bool { return dir == "." || strings.HasPrefix(file, dir+"/") }

// place credits a result to the declarations that it spells, so that one test's many cases do not stand for the others.
func (c census) place(test testrun.Test, home *attendance, isNew bool) (placed bool) {
	if home != nil {
		if declared, found := home.after.find(test); found {
			home.credit(test, declared)
			return true
		}
	}
	if !isNew && test.File != "" {
		return false
	}
	for _, wholeOnly := range []bool{true, false} {
		for _, a := range c {
			if declared, found := a.after.find(test); found && (!wholeOnly || spellsWhole(test, declared)) {
				a.credit(test, declared)
				placed = true
			}
		}
		if placed || !isNew {
			break
		}
	}
	return placed
}

func parentOf(test testrun.Test) testrun.Test {
	return testrun.Test{Group: test.Group, Path: test.Path[:max(0, len(test.Path)-1)]}
}
