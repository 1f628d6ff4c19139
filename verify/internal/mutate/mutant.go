// Package mutate lists small breaks of the lines that a change added. It runs nothing.
package mutate

import (
	"bytes"
	"slices"
	"strings"

	"gitpf/internal/text"
	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
)

var survived = review.Rule{
	ID: "survived-mutant", Check: "mutate", Summary: "The tests still pass when a changed line is broken",
	Fix: "add a test that fails on this break, unless it changes no behaviour",
}

// Rules lists the check's rules.
func Rules() []review.Rule { return []review.Rule{survived} }

// Mutant is one break of one file.
type Mutant struct {
	Path string
	Line int
	// Description says what is broken, and in which function.
	Description string

	source     string
	start, end position
	edit       syntax.Edit
}

// position is a line and the text before a point on it, which a BOM or CRLF does not move.
type position struct {
	line   int
	before string
}

func positionOf(file *syntax.File, offset int32) position {
	start := strings.LastIndexByte(file.Text[:offset], '\n') + 1
	return position{line: file.LineAt(start), before: strings.Clone(file.Text[start:offset])}
}

func (p position) in(data []byte) (offset int, found bool) {
	rest := data[len(text.Mark(data)):]
	for range p.line - 1 {
		_, rest, _ = bytes.Cut(rest, []byte("\n"))
	}
	return len(data) - len(rest) + len(p.before), bytes.HasPrefix(rest, []byte(p.before))
}

// Apply returns the file's bytes with the break made, and all others as they were.
// It fails where the line is not UTF-8, or not the one that was read.
func (m Mutant) Apply(data []byte) (mutated []byte, applied bool) {
	start, hasStart := m.start.in(data)
	end, hasEnd := m.end.in(data)
	if !hasStart || !hasEnd {
		return nil, false
	}
	if m.edit.Closing == "" {
		return slices.Concat(data[:start], []byte(m.edit.Text), data[end:]), true
	}
	return slices.Concat(data[:start], []byte(m.edit.Text), data[start:end], []byte(m.edit.Closing), data[end:]), true
}

// Survived is the finding for a mutant that no test noticed.
func (m Mutant) Survived() review.Finding {
	finding := survived.At(review.Warn, m.Path, m.Line, "no test fails when "+m.Description)
	finding.Source = m.source
	return finding
}

// Spread orders mutants so that any first few cover as many files, then lines, as they can.
func Spread(files [][]Mutant) []Mutant {
	files = slices.DeleteFunc(slices.Clone(files), func(mutants []Mutant) bool { return len(mutants) == 0 })
	slices.SortFunc(files, func(a, b []Mutant) int { return strings.Compare(a[0].Path, b[0].Path) })
	for i, mutants := range files {
		var lines [][]Mutant
		for _, mutant := range slices.SortedStableFunc(slices.Values(mutants), func(a, b Mutant) int { return a.Line - b.Line }) {
			if len(lines) == 0 || lines[len(lines)-1][0].Line != mutant.Line {
				lines = append(lines, nil)
			}
			lines[len(lines)-1] = append(lines[len(lines)-1], mutant)
		}
		files[i] = inTurns(lines)
	}
	return inTurns(files)
}

// inTurns takes one from each group, round after round.
func inTurns(groups [][]Mutant) (all []Mutant) {
	for len(groups) > 0 {
		left := groups[:0]
		for _, group := range groups {
			if all = append(all, group[0]); len(group) > 1 {
				left = append(left, group[1:])
			}
		}
		groups = left
	}
	return all
}
