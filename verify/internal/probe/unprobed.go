package probe

import (
	"iter"
	"strings"
	"unicode"

	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
)

// Unprobed is a changed file in a language without probes. A coverage report has to say which of its lines can run.
type Unprobed struct {
	Path string
	// Lines are changed, and not only moved. Their Function is an index in these Functions, of which there are none without a grammar.
	Lines     []Probe
	Functions []Function
}

// List notes the changed lines of a file that takes no probes.
func (p *Placer) List(file *review.File) {
	listed, within, heads := Unprobed{Path: file.Path}, map[int]int{}, map[int]bool{}
	for _, f := range file.New.Functions() {
		if f.Name == "" || f.Body == nil {
			continue
		}
		listed.Functions = append(listed.Functions, Function{
			Path: file.Path, Name: strings.Clone(f.QualifiedName()), Line: f.Node.Line(), EndLine: f.Node.EndLine(), New: p.isNew(f),
		})
		statements := f.Statements()
		for line := f.Node.Line(); line <= f.Node.EndLine(); line++ {
			within[line], heads[line] = len(listed.Functions), len(statements) == 0 || line < statements[0].Line()
		}
	}
	for line, words := range worded(file.New, file.Added) {
		if p.removed[words] > 0 {
			p.removed[words]--
		} else if !heads[line] {
			listed.Lines = append(listed.Lines, Probe{Path: file.Path, Line: line, Function: within[line] - 1})
		}
	}
	p.Unprobed = append(p.Unprobed, listed)
}

// worded yields the lines that differ and hold more than brackets, with their text but for its spacing.
func worded(file *syntax.File, differs func(line int) bool) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for line := 1; line <= file.LineCount(); line++ {
			text := file.Line(line)
			hasWord := differs(line) && strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
			if hasWord && !yield(line, strings.Join(strings.Fields(text), "")) {
				return
			}
		}
	}
}
