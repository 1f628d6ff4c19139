// Package syntax reads source files into one small model: functions, parameters,
// bodies, calls and comments. What differs between languages is a Language,
// each in its own lang_ file.
package syntax

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
)

// MaxDepth is the deepest nesting that is read.
const MaxDepth = 1000

// File is one version of a text file. It is parsed when its tree is first asked for.
type File struct {
	Path string
	// Text has no BOM, and its lines end in a line feed alone.
	Text     string
	Language *Language

	lineStarts []int32
	parse      sync.Once
	nodes      []Node
	problem    string
	functions  []*Function
	collect    sync.Once
	// sentAsText holds the names of the functions whose source is used. Only Probing fills it.
	sentAsText map[string]bool
}

// NewFile takes a file's text.
func NewFile(path, text string) *File {
	f := &File{Path: path, Text: strings.ReplaceAll(text, "\r\n", "\n"), Language: LanguageOf(path)}
	f.lineStarts = make([]int32, 1, strings.Count(f.Text, "\n")+1)
	for at := 0; ; {
		next := strings.IndexByte(f.Text[at:], '\n')
		if at += next + 1; next < 0 || at == len(f.Text) {
			return f
		}
		f.lineStarts = append(f.lineStarts, int32(at))
	}
}

// Has reports whether the file's language has any of the traits.
func (f *File) Has(traits Trait) bool { return f != nil && f.Language.Has(traits) }

// LineCount is 0 for a nil or empty file.
func (f *File) LineCount() int {
	if f == nil || f.Text == "" {
		return 0
	}
	return len(f.lineStarts)
}

// Line returns a line, counted from 1, without its line feed; or "" if there is none.
func (f *File) Line(number int) string {
	if number < 1 || number > f.LineCount() {
		return ""
	}
	if number < len(f.lineStarts) {
		return f.Text[f.lineStarts[number-1] : f.lineStarts[number]-1]
	}
	return strings.TrimSuffix(f.Text[f.lineStarts[number-1]:], "\n")
}

// LineAt returns the line that holds a byte of Text.
func (f *File) LineAt(offset int) int {
	index, atStart := slices.BinarySearch(f.lineStarts, int32(offset))
	if atStart {
		return index + 1
	}
	return index
}

// Root returns the syntax tree. It is nil for a nil file, one without a grammar,
// and one that has a Problem.
func (f *File) Root() *Node {
	if !f.Has(Grammar) {
		return nil
	}
	if f.parse.Do(f.build); len(f.nodes) == 0 {
		return nil
	}
	return &f.nodes[0]
}

// Problem says why a file that was parsed has no tree, or returns "".
func (f *File) Problem() string {
	if f == nil {
		return ""
	}
	return f.problem
}

// Parsed reports whether the tree was built, and does not build it.
func (f *File) Parsed() bool { return f != nil && len(f.nodes) > 0 }

func (f *File) build() {
	language, text := f.Language, f.Text
	if language.mask != nil {
		masked := []byte(text)
		language.mask(f, masked)
		text = string(masked)
	}
	flat, problem := language.flatTree(text)
	if f.problem = problem; problem != "" {
		return
	}
	f.link(flat)
	if line := f.lostFrom(); line > 0 {
		f.nodes, f.problem = nil, fmt.Sprintf("the part from line %d does not parse", line)
	} else if language.refine != nil {
		// Children come first, so that a node may go by their roles.
		for i := range slices.Backward(f.nodes) {
			language.refine(&f.nodes[i])
		}
	}
}

// lostFrom returns the line at which a grammar that lags behind its language lost whole declarations, or 0.
// What is left of such a tree would show them as deleted.
func (f *File) lostFrom() (line int) {
	const shortestLoss = 3
	if f.Has(Unmatched) {
		f.nodes[0].Walk(func(n *Node) bool {
			if line == 0 && n.Kind() == "ERROR" && n.EndLine()-n.Line() >= shortestLoss {
				line = n.Line()
			}
			return line == 0 && !n.Is(FunctionRole)
		})
	}
	return line
}

func (f *File) link(flat []flatNode) {
	f.nodes = make([]Node, len(flat))
	var open []*Node
	closeDownTo := func(depth, next int) {
		for _, node := range open[depth:] {
			node.size = int32(next) - node.index
		}
		open = open[:depth]
	}
	for i, entry := range flat {
		closeDownTo(int(entry.depth), i)
		node := &f.nodes[i]
		*node = Node{File: f, Start: int32(entry.start), End: int32(entry.end), index: int32(i), symbol: entry.symbol, field: entry.field}
		if len(open) > 0 {
			node.Parent = open[len(open)-1]
		}
		if int(entry.symbol) < len(f.Language.symbols) {
			node.Role, node.Named = f.Language.symbols[entry.symbol].role, f.Language.symbols[entry.symbol].named
		}
		if node.Role == Identifier && f.Language.literals != nil {
			node.Role = cmp.Or(f.Language.literals[node.Text()], Identifier)
		}
		open = append(open, node)
	}
	closeDownTo(0, len(flat))
}
