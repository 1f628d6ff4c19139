package syntax

import (
	"slices"
	"strings"

	"gitpf/verify/internal/terms"
)

// Shape is the same for two texts that differ only in comments, docstrings and layout. Unlike
// Tokens it keeps how they are grouped, and all that is in a string. It leaves out the nodes to skip.
func (n *Node) Shape(skip func(*Node) bool) string {
	var shape strings.Builder
	var write func(*Node)
	// What was masked, or what a grammar gives no node, lies between the children.
	writeChildren := func(parent *Node, from, to int32) {
		between := func(until int32) {
			if parent.File.Language.mask != nil && from < until {
				shape.WriteString(strings.Trim(parent.File.Text[from:until], " \t\n;\\"))
			}
		}
		for child := range parent.AllChildren() {
			between(child.Start)
			write(child)
			from = child.End
		}
		between(to)
	}
	write = func(node *Node) {
		text, language := node.Text(), node.File.Language
		switch {
		case node.Is(Comment) && !language.IsDirective.Of(node), skip(node), language.isLayout.Of(node), node.Kind() == "line_continuation",
			node.Is(Wrapper) && node.Unwrap().IsDocstring(), !node.Named && terms.OneOf(text, ", ; ( )"):
			return
		case node.Is(String):
			text = node.Kind() + text[:max(0, strings.IndexAny(text, "\"'`"))] + `"` + node.StringValue()
		case node.Kind() == "jsx_text":
			text = oneLine(text)
		case node.size > 1 && !node.Is(Comment):
			opening, closing := node.Kind()+"(", ")"
			if node.Kind() == "parenthesized_expression" {
				opening, closing = "", ""
			}
			shape.WriteString(opening)
			writeChildren(node, node.Start, node.End)
			shape.WriteString(closing)
			return
		}
		shape.WriteString(text + "\x00")
	}
	if n != nil && n.Parent == nil {
		writeChildren(n, 0, int32(len(n.File.Text)))
	} else if n != nil {
		writeChildren(n, n.Start, n.End)
	}
	return shape.String()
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
