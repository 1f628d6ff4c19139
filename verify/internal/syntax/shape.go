package syntax

import (
	"bytes"
	"slices"
	"strings"
)

// Shape is the same for two texts that differ only in comments, docstrings and layout. Unlike
// Tokens it keeps how they are grouped, and all that is in a string. It leaves out the nodes to skip.
func (n *Node) Shape(skip func(*Node) bool) string {
	s := shaper{skip: skip}
	if n != nil && n.Parent == nil {
		s.writeChildren(n, 0, int32(len(n.File.Text)))
	} else if n != nil {
		s.writeChildren(n, n.Start, n.End)
	}
	return string(s.shape)
}

// SameShape reports whether the roots of two parsed files have one Shape. It passes
// over the declarations that both have, and stops at the first that differs.
func SameShape(one, other *File, skip func(*Node) bool) bool {
	a, b := &fileShaper{shaper: shaper{skip: skip}, file: one, next: 1}, &fileShaper{shaper: shaper{skip: skip}, file: other, next: 1}
	for {
		common := min(len(a.shape), len(b.shape))
		if !bytes.Equal(a.shape[:common], b.shape[:common]) {
			return false
		}
		a.shape, b.shape = a.shape[common:], b.shape[common:]
		switch level := len(a.shape) == len(b.shape); {
		case level && a.isAlike(b):
			a.pass()
			b.pass()
		case len(a.shape) == 0 && !a.done:
			a.writeNext()
		case len(b.shape) == 0 && !b.done:
			b.writeNext()
		default:
			return level
		}
	}
}

// fileShaper writes a file's shape one declaration at a time.
type fileShaper struct {
	shaper
	file *File
	// next is the index of a child of the root, and from is where the one before it ends.
	next, from int32
	done       bool
}

func (s *fileShaper) child() *Node {
	if int(s.next) == len(s.file.nodes) {
		return nil
	}
	return &s.file.nodes[s.next]
}

func (s *fileShaper) pass() { s.next, s.from = s.next+s.child().size, s.child().End }

func (s *fileShaper) writeNext() {
	child := s.child()
	if child == nil {
		s.between(s.file, s.from, int32(len(s.file.Text)))
		s.done = true
		return
	}
	s.between(s.file, s.from, child.Start)
	s.write(child)
	s.pass()
}

// isAlike reports whether the next declarations are the same text, read in the same way.
func (s *fileShaper) isAlike(other *fileShaper) bool {
	a, b := s.child(), other.child()
	if a == nil || b == nil || s.file.Language != other.file.Language || s.from > a.Start || other.from > b.Start ||
		s.file.Text[s.from:a.End] != other.file.Text[other.from:b.End] || s.omits(a) != other.omits(b) {
		return false
	}
	return slices.EqualFunc(s.file.nodes[a.index:a.index+a.size], other.file.nodes[b.index:b.index+b.size], func(x, y Node) bool {
		return x.symbol == y.symbol && x.field == y.field && x.Role == y.Role && x.size == y.size &&
			x.Start-s.from == y.Start-other.from && x.End-s.from == y.End-other.from
	})
}

type shaper struct {
	skip  func(*Node) bool
	shape []byte
}

func (s *shaper) add(text string) { s.shape = append(s.shape, text...) }

// between writes what was masked, or what a grammar gives no node.
func (s *shaper) between(file *File, from, until int32) {
	if file.Language.mask != nil && from < until {
		s.add(strings.Trim(file.Text[from:until], " \t\n;\\"))
	}
}

func (s *shaper) writeChildren(parent *Node, from, to int32) {
	for child := range parent.AllChildren() {
		s.between(parent.File, from, child.Start)
		s.write(child)
		from = child.End
	}
	s.between(parent.File, from, to)
}

func (s *shaper) omits(node *Node) bool {
	language := node.File.Language
	return node.Is(Comment) && !language.IsDirective.Of(node) || s.skip(node) || language.isLayout.Of(node) || node.Kind() == "line_continuation" ||
		node.Is(Wrapper) && node.Unwrap().IsDocstring() || !node.Named && node.End-node.Start == 1 && strings.ContainsAny(node.Text(), ",;()")
}

func (s *shaper) write(node *Node) {
	text := node.Text()
	switch {
	case s.omits(node):
		return
	case node.Is(String):
		text = node.Kind() + text[:max(0, strings.IndexAny(text, "\"'`"))] + `"` + node.StringValue()
	case node.Kind() == "jsx_text":
		text = oneLine(text)
	case node.Kind() == "parenthesized_expression" && node.size > 1:
		s.writeChildren(node, node.Start, node.End)
		return
	case node.size > 1 && !node.Is(Comment):
		s.add(node.Kind())
		s.add("(")
		s.writeChildren(node, node.Start, node.End)
		s.add(")")
		return
	}
	s.add(text)
	s.add("\x00")
}

// IsInlineTest tells an item that is built only for tests, in a file of code.
func (n *Node) IsInlineTest() bool {
	return n.File.Has(InlineTests) && n.Named && !n.Is(Annotation, Comment) && n.Parent != nil && (n.Parent.Parent == nil || n.Parent.Parent.Is(ClassRole)) &&
		!strings.HasPrefix(n.Kind(), "field") && slices.ContainsFunc(n.Annotations(), n.Tests().IsInlineMark.Of)
}

// LooksMalformed reports whether the grammar met an error, or had to make up a token that is missing.
func (f *File) LooksMalformed() bool {
	for node := range f.Root().All() {
		if node.Kind() == "ERROR" || node.Start == node.End && node.Parent != nil {
			return true
		}
	}
	return false
}
