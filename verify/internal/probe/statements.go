package probe

import (
	"slices"
	"strings"

	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

// statement is something that takes a probe.
type statement struct {
	node *syntax.Node
	// function is the nearest named one around it, or nil.
	function *syntax.Function
	// parts are its own words and signs, without those of the statements in it, and words is their text.
	parts []*syntax.Node
	words string
	// line is the first of its own that differs.
	line int
}

// statements lists, in document order, those with a line that differs.
func statements(file *syntax.File, differs func(line int) bool) []*statement {
	probing := file.Language.Probing
	takesProbe := func(n *syntax.Node) bool {
		_, takes := probing.Probe(n, syntax.Hook{})
		return takes
	}
	var all []*statement
	var visit func(parent *syntax.Node, owner *statement, function *syntax.Function)
	visit = func(parent *syntax.Node, owner *statement, function *syntax.Function) {
		for n := range parent.AllChildren() {
			if n.Is(syntax.Comment) || n.Kind() == "ERROR" || probing.Spares.Of(n) || n.IsInlineTest() || isUnchangedBody(n, differs) {
				continue
			}
			owner, function := owner, function
			switch {
			case takesProbe(n):
				owner = &statement{node: n, function: function}
				all = append(all, owner)
			case owner == nil && len(all) > 0 && isHeredocOf(all[len(all)-1], n):
				owner = all[len(all)-1]
			case n.Is(syntax.Block, syntax.FunctionRole, syntax.ClassRole) || owner != nil && slices.ContainsFunc(n.Children(), takesProbe):
				// What only heads other statements, as a case does, is no line.
				owner = nil
			}
			if f := n.Function(); f != nil && f.Name != "" {
				function = f
			}
			if !isAtom(n) {
				visit(n, owner, function)
			} else if owner != nil {
				owner.parts = append(owner.parts, n)
			}
		}
	}
	visit(file.Root(), nil, nil)
	return slices.DeleteFunc(all, func(s *statement) bool { return !s.read(differs) })
}

// isUnchangedBody tells what keeps its words to itself and has no line that differs, which is most of a file.
func isUnchangedBody(n *syntax.Node, differs func(line int) bool) bool {
	if !n.Is(syntax.Block, syntax.FunctionRole, syntax.ClassRole) {
		return false
	}
	last := n.EndLine()
	for line := n.Line(); line <= last; line++ {
		if differs(line) {
			return false
		}
	}
	// A heredoc that its last line opens lies outside it.
	return !strings.Contains(n.File.Line(last), "<<")
}

// isHeredocOf tells text that a grammar puts after the statement that it belongs to.
func isHeredocOf(s *statement, n *syntax.Node) bool {
	return n.Is(syntax.String) && n.Start >= s.node.End && n.Line() == s.node.EndLine() && n.EndLine() > n.Line()
}

func isAtom(n *syntax.Node) bool {
	for range n.AllChildren() {
		return n.Is(syntax.String) && n.First(syntax.Identifier) == nil
	}
	return true
}

// read finds the statement's line and words, and reports whether it has a line that differs.
func (s *statement) read(differs func(line int) bool) bool {
	for _, part := range s.parts {
		if !part.Named && terms.OneOf(part.Text(), "( ) [ ] { } , ; : else") {
			continue
		}
		for line := part.Line(); s.line == 0 && line <= part.EndLine(); line++ {
			if differs(line) {
				s.line = line
			}
		}
	}
	if s.line == 0 {
		return false
	}
	var words []string
	for _, part := range s.parts {
		if part.Named && part.Parent.Is(syntax.String) {
			// Here white space is meaning.
			words = append(words, part.Text())
		} else {
			words = append(words, part.Tokens()...)
		}
	}
	s.words = strings.Join(words, "\x00")
	return true
}
