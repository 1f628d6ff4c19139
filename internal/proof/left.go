package proof

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"gitpf/internal/testrun"
	"gitpf/verify"
)

// departure is a test that passed at the base and is not run at the head, with what became of it when it was put back.
type departure struct {
	test    testrun.Test
	putBack testrun.Outcome
	unbuilt bool
}

// reportLeft makes one finding of a file's tests that left in the same way.
func (p *prover) reportLeft(left []departure) error {
	type group struct {
		path, how string
		severity  verify.Severity
	}
	var order []group
	names, lines := map[group][]string{}, map[group]int{}
	for _, d := range left {
		f, edited := p.home(d.test, verify.Before)
		g := group{cmp.Or(f.Path(), d.test.File), "", verify.Block}
		lost, _, _, err := p.lossOf(f, d.test)
		switch {
		case err != nil:
			return err
		// It went with the code that it tested.
		case edited && (d.unbuilt || lost == declarationLost), !edited && slices.ContainsFunc(p.code, func(f part) bool { return f.Old.Path == d.test.File && d.test.File != "" }):
			continue
		case d.putBack == testrun.Passed:
			g.how, g.severity = ", though it would still pass", verify.Warn
		case edited && lost == wordLost:
			g.how, g.severity = ", and names something that the change removes", verify.Warn
		case d.putBack == testrun.Failed:
			g.how = ", and would fail"
		case d.test.File == "" && !edited:
			// With no file to look in, a name that the code computes cannot be told from a test that was left out.
			g.severity = verify.Warn
		}
		if names[g] == nil {
			declared, _ := f.after.find(d.test)
			order, lines[g] = append(order, g), declared.Line
		}
		names[g] = append(names[g], d.test.Name())
	}
	for _, g := range order {
		p.report(leftTheRun.At(g.severity, g.path, lines[g], "what passed at the base no longer runs"+g.how+": "+listed(names[g])))
	}
	return nil
}

// findUnbuilt names the files that build neither at the base nor at the head. A change to one of them is not run at all.
func (p *prover) findUnbuilt(context.Context) error {
	ran := map[string]bool{}
	if p.traced {
		for probe := range p.result.Head.ran() {
			ran[p.probes.Probes[probe].Path] = true
		}
	}
	for _, suite := range p.result.Head {
		for _, name := range suite.Unbuilt {
			p.notChecked(name, "its tests: they do not build, here or at the base")
		}
		blocked := false
		for _, f := range slices.Concat(p.tests, p.code) {
			name := f.New.Path
			isUnbuilt := slices.Contains(suite.Unbuilt, name) || slices.Contains(suite.Unbuilt, path.Dir(name))
			// The error of a test that does not load names the code on the way.
			isBlamed := suite.BuildFailed && p.traced && !f.Test && strings.Contains(suite.Output, name)
			if name != "" && !f.Inert && !ran[name] && (isUnbuilt || isBlamed) {
				p.report(neverRun.At(verify.Block, name, 0, "no test runs it: its tests do not build, here or at the base"))
				blocked = true
			}
		}
		if blocked {
			p.result.Output = append(p.result.Output, Excerpt(suite.Output)...)
		}
	}
	return nil
}
