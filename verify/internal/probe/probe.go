// Package probe adds to changed code the calls that log which lines run, and the switches that have a
// function give a wrong answer. How they are written is each language's syntax.Probing.
package probe

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
)

// Probe is a changed line that can run.
type Probe struct {
	Path string
	Line int
	// Function is an index in Functions, or -1.
	Function int
}

// Function is a named function with changed lines.
type Function struct {
	Path, Name    string
	Line, EndLine int
	// New means that no changed file had it before, by its name or by its body.
	New bool
	// KnockOut means that it has a switch.
	KnockOut bool
}

// Instrumented is a change with its probes.
type Instrumented struct {
	// Files are to be written over those of the change.
	Files     map[string][]byte
	Probes    []Probe
	Functions []Function
	// Gaps are changed source that got no probes.
	Gaps []review.Gap
	// Unprobed are those of the gaps whose language has none.
	Unprobed []Unprobed
}

// Placer instruments the files of one change. It must Recall them all before it is given one to Place.
type Placer struct {
	Instrumented
	dir       string
	knockOuts bool
	// removed counts the statements that left their place. names and bodies are the old functions'.
	removed map[string]int
	names   map[string]bool
	bodies  map[[sha256.Size]byte]bool
	// tokens and spelt are room that bodyOf uses again.
	tokens []string
	spelt  []byte
}

// NewPlacer takes the folder of the log and the switch.
func NewPlacer(dir string, knockOuts bool) *Placer {
	return &Placer{
		Instrumented: Instrumented{Files: map[string][]byte{}}, dir: dir, knockOuts: knockOuts,
		removed: map[string]int{}, names: map[string]bool{}, bodies: map[[sha256.Size]byte]bool{},
	}
}

// Recall notes what a file held before the change.
func (p *Placer) Recall(file *review.File) {
	if file.Old == nil {
		return
	}
	if file.Old.TakesProbes() {
		for _, s := range statements(file.Old, file.Removed) {
			p.removed[s.words]++
		}
	} else {
		for _, words := range worded(file.Old, file.Removed) {
			p.removed[words]++
		}
	}
	for _, f := range file.Old.Functions() {
		p.names[nameOf(f)], p.bodies[p.bodyOf(f)] = true, true
	}
}

func nameOf(f *syntax.Function) string {
	return f.Node.File.Language.Family() + " " + f.QualifiedName()
}

// bodyOf gives what a function is known again by under any name.
func (p *Placer) bodyOf(f *syntax.Function) [sha256.Size]byte {
	p.tokens, p.spelt = f.Body.AppendTokens(p.tokens[:0]), p.spelt[:0]
	for _, token := range p.tokens {
		if token != f.Name {
			p.spelt = append(p.spelt, token...)
		}
		p.spelt = append(p.spelt, 0)
	}
	return sha256.Sum256(p.spelt)
}

// Place instruments a file whose New was read from data by syntax.Verbatim.
func (p *Placer) Place(file *review.File, data []byte) {
	probing := file.New.Language.Probing
	runtime := syntax.Runtime{Name: fmt.Sprintf("pf%.4x", sha256.Sum256([]byte(file.Path))), Log: logIn(p.dir), Switch: switchIn(p.dir), First: len(p.Probes)}
	changed := p.changedLines(file)
	if runtime.Count = len(changed); len(changed) == 0 {
		return
	}
	patches := probing.Runtime(file.New, runtime)
	numbers := map[*syntax.Function]int{nil: -1}
	for _, s := range changed {
		numbers[s.function] = -1
	}
	for _, f := range file.New.Functions() {
		if _, isChanged := numbers[f]; !isChanged {
			continue
		}
		var added []syntax.Patch
		if numbers[f] = len(p.Functions); p.knockOuts && probing.KnockOut != nil && f.Body != nil {
			added = probing.KnockOut(f, syntax.Hook{Name: runtime.Name, ID: numbers[f]})
		}
		patches = append(patches, added...)
		p.Functions = append(p.Functions, Function{
			Path: file.Path, Name: strings.Clone(f.QualifiedName()), Line: f.Node.Line(), EndLine: f.Node.EndLine(),
			New: p.isNew(f), KnockOut: len(added) > 0,
		})
	}
	for _, s := range changed {
		patch, _ := probing.Probe(s.node, syntax.Hook{Name: runtime.Name, ID: len(p.Probes)})
		patches = append(patches, patch)
		p.Probes = append(p.Probes, Probe{Path: file.Path, Line: s.line, Function: numbers[s.function]})
	}
	p.Files[file.Path] = syntax.Apply(data, patches)
}

func (p *Placer) isNew(f *syntax.Function) bool {
	return !p.names[nameOf(f)] && !p.bodies[p.bodyOf(f)]
}

// entries gives the first statement of each new function with changed lines. It may have been moved
// there, as when a function is extracted, and yet only it tells whether the function ran.
func (p *Placer) entries(file *syntax.File, changed []*statement) (first []*statement) {
	isNew, probed, wanted := map[*syntax.Function]bool{nil: false}, map[*syntax.Node]bool{}, map[int]bool{}
	for _, s := range changed {
		probed[s.node] = true
		if _, asked := isNew[s.function]; asked {
			continue
		}
		if isNew[s.function] = p.isNew(s.function); isNew[s.function] {
			for line := s.function.Node.Line(); line <= s.function.Node.EndLine(); line++ {
				wanted[line] = true
			}
		}
	}
	if len(wanted) == 0 {
		return nil
	}
	for _, s := range statements(file, func(line int) bool { return wanted[line] }) {
		if isNew[s.function] && !probed[s.node] {
			first = append(first, s)
		}
		isNew[s.function] = false
	}
	return first
}

// changedLines gives the first statement of each line that was not only moved.
func (p *Placer) changedLines(file *review.File) (changed []*statement) {
	for _, s := range statements(file.New, file.Added) {
		if p.removed[s.words] > 0 {
			p.removed[s.words]--
		} else {
			changed = append(changed, s)
		}
	}
	changed = append(changed, p.entries(file.New, changed)...)
	slices.SortStableFunc(changed, func(a, b *statement) int { return cmp.Compare(a.line, b.line) })
	return slices.CompactFunc(changed, func(a, b *statement) bool { return a.line == b.line })
}
