package proof

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"gitpf/internal/story"
	"gitpf/verify"
)

// fewestLines is the smallest gap that blocks.
const fewestLines = 3

const whichLines = "which of its changed lines ran: "

// probes is a change's instrumented code. Its Files are those for no checkout in particular, and name a result.
type probes struct {
	verify.Instrumented
	change    verify.Change
	knockOuts bool
	// placed holds the files for the checkout that was taken.
	placed map[string][]byte
}

func newProbes(change verify.Change, knockOuts bool) (*probes, error) {
	made, err := verify.Instrument(change, "/", knockOuts)
	return &probes{Instrumented: made, change: change, knockOuts: knockOuts}, err
}

func (p *probes) filesFor(dir string) (map[string][]byte, error) {
	if p.placed == nil {
		made, err := verify.Instrument(p.change, dir, p.knockOuts)
		if err != nil {
			return nil, err
		}
		p.placed = made.Files
	}
	return p.placed, nil
}

func (p *prover) instrument() error {
	change := verify.Change{Source: p.change.Source}
	for _, f := range p.code {
		if !p.exempt(f.Path()) {
			change.Files = append(change.Files, f.Part.FileChange)
		}
	}
	if len(change.Files) == 0 || !p.wants(neverRun) && !p.wants(uncheckedResult) {
		return nil
	}
	made, err := newProbes(change, p.wants(uncheckedResult))
	for _, gap := range made.Gaps {
		p.notChecked(gap.Path, "%s", whichLines+gap.Reason)
	}
	if p.unprobed = made.Unprobed; len(made.Probes) > 0 {
		p.probes = made
	}
	return err
}

// tally counts changed lines, and keeps the first that did not run.
type tally struct {
	story.Lines
	firstUnrun int
}

func (t *tally) add(line int, ran bool) {
	if t.Changed++; ran {
		t.Run++
	} else if t.firstUnrun == 0 {
		t.firstUnrun = line
	}
}

// countLines reports the new functions that no test runs, and a change of which most never ran.
func (p *prover) countLines(ctx context.Context) error {
	m := p.dropUnseen(p.measure())
	if len(m.lines) == 0 {
		return nil
	}
	ran, tested := m.ran, &p.result.Tested
	byFile, byFunction := map[string]*tally{}, make([]tally, len(m.functions))
	for i, probe := range m.lines {
		if byFile[probe.Path] == nil {
			byFile[probe.Path] = &tally{}
		}
		if byFile[probe.Path].add(probe.Line, ran[i]); probe.Function != none {
			byFunction[probe.Function].add(probe.Line, ran[i])
		}
		if tested.Lines.Changed++; ran[i] {
			tested.Lines.Run++
		} else if last := len(tested.Unrun) - 1; last >= 0 && tested.Unrun[last].Path == probe.Path && tested.Unrun[last].Last == probe.Line-1 {
			tested.Unrun[last].Last++
		} else {
			tested.Unrun = append(tested.Unrun, story.Stretch{Path: probe.Path, First: probe.Line, Last: probe.Line})
		}
	}
	if !p.wants(neverRun) {
		return nil
	}
	gaps := m.unrunFunctions(byFunction)
	// The share is taken again without the parts that have no tests, but only if it is too small with them.
	files := slices.Sorted(maps.Keys(byFile))
	short := p.fallsShort(byFile, files)
	var doubted []string
	for _, name := range files {
		inert := slices.ContainsFunc(p.code, func(f part) bool { return f.Inert && f.Path() == name })
		if !inert && (short || slices.ContainsFunc(gaps, func(gap verify.Finding) bool { return gap.Path == name })) {
			doubted = append(doubted, name)
		}
	}
	held, err := p.inTestedParts(ctx, doubted)
	if err != nil {
		return err
	}
	for _, gap := range gaps {
		gap.Severity = verify.BlockIf(slices.Contains(held, gap.Path))
		p.report(gap)
	}
	for _, name := range files {
		if t := byFile[name]; short && p.isUnderShare(t.Lines) && !slices.ContainsFunc(gaps, func(gap verify.Finding) bool { return gap.Path == name }) {
			p.report(neverRun.At(verify.BlockIf(slices.Contains(held, name) && p.fallsShort(byFile, held)), name, t.firstUnrun,
				fmt.Sprintf("the tests run %d of its %d changed lines", t.Run, t.Changed)))
		}
	}
	return nil
}

func (m *measured) unrunFunctions(tallies []tally) (gaps []verify.Finding) {
	for i, function := range m.functions {
		if t := tallies[i]; function.New && t.Run == 0 && t.Changed >= fewestLines {
			gaps = append(gaps, neverRun.At(verify.Block, function.Path, function.Line, "no test runs "+function.Name+"()"))
		}
	}
	return gaps
}

func (p *prover) isUnderShare(lines story.Lines) bool {
	return 100*lines.Run < p.Config.Proof.Lines*lines.Changed
}

func (p *prover) fallsShort(byFile map[string]*tally, files []string) bool {
	var sum story.Lines
	for _, name := range files {
		sum.Changed, sum.Run = sum.Changed+byFile[name].Changed, sum.Run+byFile[name].Run
	}
	return sum.Changed-sum.Run >= fewestLines && p.isUnderShare(sum)
}
