package proof

import (
	"path"
	"slices"
	"strings"

	"gitpf/internal/coverage"
	"gitpf/internal/policy"
	"gitpf/verify"
)

// watchCoverage returns what reads the coverage reports that a suite writes from now on. Any run of all tests
// may be kept as some change's head, so it holds every file that takes no probes, changed or not.
func (b *Bench) watchCoverage(j job, suite policy.Suite) func() coverage.Found {
	if len(j.only) > 0 || j.limit > 0 {
		return func() coverage.Found { return coverage.Found{} }
	}
	watch := coverage.Start(b.there.Root)
	return func() coverage.Found {
		return watch.Read(suite.Dir, func(name string) bool { return verify.NeedsCoverage(name) && isKeptFor(suite, name) })
	}
}

// isKeptFor tells the files whose edits end the life of a suite's kept result.
func isKeptFor(suite policy.Suite, name string) bool {
	return len(suite.Paths) == 0 || verify.InScope(suite.Paths, name)
}

// CoverageReports lists the LCOV and Cobertura files that a run wrote.
func (run Run) CoverageReports() (reports []string) {
	for _, suite := range run {
		reports = append(reports, suite.Coverage.Reports...)
	}
	return reports
}

// measured is the changed lines of which it is known whether they ran.
type measured struct {
	lines     []verify.Probe
	functions []verify.Function
	ran       map[int]bool
}

// measure joins what the probes logged with what coverage reports say of the files that take none.
func (p *prover) measure() measured {
	m := measured{ran: map[int]bool{}}
	if p.traced {
		m = measured{slices.Clone(p.probes.Probes), slices.Clone(p.probes.Functions), p.result.Head.ran()}
	}
	for _, file := range p.unprobed {
		ran, why := p.coverageOf(file)
		at := slices.IndexFunc(p.result.NotChecked, func(gap verify.Gap) bool { return gap.Path == file.Path && strings.HasPrefix(gap.Reason, whichLines) })
		switch {
		case at < 0:
		case ran != nil:
			m.add(file, ran)
			p.result.NotChecked = slices.Delete(p.result.NotChecked, at, at+1)
		case why != "":
			p.result.NotChecked[at].Reason += ", and " + why
		}
	}
	return m
}

func (m *measured) add(file verify.Unprobed, ran map[int]bool) {
	for _, line := range file.Lines {
		if did, canRun := ran[line.Line]; canRun {
			if line.Function != none {
				line.Function += len(m.functions)
			}
			m.ran[len(m.lines)], m.lines = did, append(m.lines, line)
		}
	}
	for _, function := range file.Functions {
		// Lines that were only moved into a new function show too that a test runs it.
		for line := function.Line; function.New && line <= function.EndLine; line++ {
			function.New = !ran[line]
		}
		m.functions = append(m.functions, function)
	}
}

// coverageOf says of each line of a file that can run whether it did. Or it gives nil and, if the head run wrote a report, why that is of no use.
func (p *prover) coverageOf(file verify.Unprobed) (ran map[int]bool, why string) {
	reports := p.result.Head.CoverageReports()
	if len(reports) == 0 {
		return nil, ""
	}
	ran, silent := map[int]bool{}, ""
	for _, suite := range p.Config.Test.AllSuites() {
		at := slices.IndexFunc(p.result.Head, func(s SuiteResult) bool { return s.Suite == suite.Name })
		if at < 0 {
			continue
		}
		found := p.result.Head[at].Coverage
		for _, line := range found.Files[file.Path].Unrun {
			if !ran[line] {
				ran[line] = false
			}
		}
		for _, line := range found.Files[file.Path].Ran {
			ran[line] = true
		}
		dir := path.Clean(suite.Dir)
		switch reaches := isKeptFor(suite, file.Path) && (len(suite.Paths) > 0 || dir == "." || strings.HasPrefix(file.Path, dir+"/")); {
		case reaches && found.Problem != "":
			return nil, found.Problem
		case reaches && len(found.Reports) == 0:
			silent = suite.Name
		}
	}
	isUnrun := func(line verify.Probe) bool {
		did, canRun := ran[line.Line]
		return canRun && !did
	}
	switch {
	case len(ran) == 0:
		return nil, "it is not in " + listed(reports)
	case silent != "" && slices.ContainsFunc(file.Lines, isUnrun):
		return nil, "the suite " + silent + ", which may run them, writes no coverage report"
	}
	return ran, ""
}
