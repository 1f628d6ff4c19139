package proof

import (
	"context"
	"fmt"
	"slices"

	"gitpf/internal/testrun"
	"gitpf/verify"
)

// Absence is a test of the change's own that the head's run skips or lacks.
type Absence struct {
	// Path and Test say where it is declared. They are empty for a test that is known from red's run.
	Path    string
	Test    verify.Test
	Skipped bool
	Message string
}

// otherRunners holds the paths that projects keep for browser tests.
func otherRunners() []string {
	return []string{"**/e2e", "**/cypress", "**/playwright", "**/*.{e2e,cy}.*"}
}

// findUnrun reports the new and locked tests for which the head's run has too few results.
func (p *prover) findUnrun(ctx context.Context) error {
	if len(p.tests) == 0 {
		return nil
	}
	if _, err := p.baseRun(ctx); err != nil {
		return err
	}
	head := p.result.Head
	named := !slices.ContainsFunc(head, func(s SuiteResult) bool { return !s.Named })
	for _, a := range p.censusOf(head, p.base, p.Locked) {
		p.noteSkipped(a)
		unrunFile := a.Test && a.Old.Path == "" && !a.shows()
		if !named || !a.isShort() && !unrunFile {
			continue
		}
		custom, err := p.customAround(a)
		if err != nil {
			return err
		}
		certain := len(a.outcomes) > 0 || !a.shows() && (custom.spelled || head.namesFilesLike(a.New.Path))
		if !certain && (a.shows() || head.hasFile("")) {
			p.notChecked(a.New.Path, "that each of its new tests runs: the runner does not report them one by one")
			continue
		}
		apart := !certain || !a.shows() && custom.leftOut
		if apart || verify.InScope(otherRunners(), a.New.Path) {
			p.result.Apart = append(p.result.Apart, a.New.Path)
		}
		p.noteMissing(a)
		if unrunFile {
			fixed := slices.ContainsFunc(a.newTests, func(t verify.Test) bool { return !t.Dynamic })
			p.report(leftTheRun.At(verify.BlockIf(!apart && fixed), a.New.Path, a.newTests[0].Line, "no test command runs this new test file"))
		}
	}
	return nil
}

// noteSkipped lets a test skip some of its cases, but not all.
func (p *prover) noteSkipped(a *attendance) {
	var renamed []verify.Test
	for _, test := range a.due {
		switch a.outcomes[fullName(test)] {
		case testrun.Skipped:
			p.result.Absent = append(p.result.Absent, Absence{a.New.Path, test, true, fullName(test) + " is skipped"})
		case "":
			renamed = append(renamed, test)
		}
	}
	if a.spare.skipped > 0 && !a.isShort() && (len(a.unplaced()) > a.spare.ran || len(renamed) > 0 && a.spare.ran == 0) {
		message := namesOf(renamed) + " is skipped"
		if len(renamed) > 1 {
			message = "one or more of " + message
		}
		p.result.Absent = append(p.result.Absent, Absence{a.New.Path, renamed[0], true, message})
	}
}

func (p *prover) noteMissing(a *attendance) {
	missing := a.unplaced()
	if gained := a.spare.ran + a.spare.skipped; gained > 0 {
		message := fmt.Sprintf("%d of %s did not run", len(missing)-gained, namesOf(missing))
		p.result.Absent = append(p.result.Absent, Absence{a.New.Path, missing[0], false, message})
		return
	}
	for _, test := range missing {
		p.result.Absent = append(p.result.Absent, Absence{a.New.Path, test, false, fullName(test) + " did not run"})
	}
}

func namesOf(tests []verify.Test) string {
	var names []string
	for _, test := range tests {
		names = append(names, fullName(test))
	}
	return listed(names)
}

// namesFilesLike reports whether the run gives files in a path's language, or has no test at all.
func (run Run) namesFilesLike(path string) bool {
	wanted, empty := verify.Language(path), true
	for _, suite := range run {
		empty = empty && len(suite.Tests) == 0
		if slices.ContainsFunc(suite.Tests, func(test testrun.Test) bool { return test.File != "" && verify.Language(test.File) == wanted }) {
			return true
		}
	}
	return empty
}

// custom is how the base's run treats the test files around a changed one.
type custom struct {
	// spelled means that it reports their tests one by one, and leftOut that it has nothing of one of them.
	spelled, leftOut bool
}

func (p *prover) customAround(a *attendance) (c custom, err error) {
	const mostRead = 20
	beside, err := p.partOf(a.New.Path, true)
	for _, name := range beside[:min(len(beside), mostRead)] {
		data, _ := p.change.Source.Read(verify.Before, name) // A file that cannot be read shows no custom.
		if declared, _ := verify.DeclaredTests(name, data); len(declared) > 0 {
			spelled := p.base.spells(name, rosterOf(declared))
			c.spelled, c.leftOut = c.spelled || spelled, c.leftOut || !spelled && !p.base.hasFile(name)
		}
	}
	return c, err
}

func (run Run) spells(path string, declared roster) bool {
	return slices.ContainsFunc(run, func(suite SuiteResult) bool {
		return slices.ContainsFunc(suite.Tests, func(test testrun.Test) bool {
			if test.File != "" && test.File != path {
				return false
			}
			_, found := declared.find(test)
			return found
		})
	})
}
