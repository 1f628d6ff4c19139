package syntax

import (
	"slices"

	"gitpf/internal/lazy"
)

// modelFields are the places by which the rules look for a node's parts. A language may give them where its grammar does not.
const modelFields = "function body condition consequence alternative left right value block"

// place puts a node in one of the modelFields.
func (n *Node) place(field string) {
	if n != nil {
		n.field = uint16(slices.Index(n.File.Language.fields, field))
	}
}

// next returns the named sibling after the node, or nil. It passes over comments.
func (n *Node) next() *Node {
	if n == nil || n.Parent == nil {
		return nil
	}
	for i := n.index + n.size; i < n.Parent.index+n.Parent.size; i += n.File.nodes[i].size {
		if sibling := &n.File.nodes[i]; sibling.Named && !sibling.Is(Comment) {
			return sibling
		}
	}
	return nil
}

// childOfKind returns the first child of that kind, or nil.
func (n *Node) childOfKind(kind string) *Node {
	for child := range n.AllChildren() {
		if child.Kind() == kind {
			return child
		}
	}
	return nil
}

// dissolve takes out the nodes that only stand between others.
func (l *Language) dissolve(flat []flatNode) []flatNode {
	if l.dissolves == nil {
		return flat
	}
	type level struct {
		kind       string
		childDepth uint16
	}
	kept, above := flat[:0], []level{{}}
	for _, node := range flat {
		above = above[:node.depth+1]
		parent, kind := above[node.depth], l.kindOf(node.symbol)
		if node.depth > 0 && l.dissolves(kind, parent.kind) {
			above = append(above, level{kind, parent.childDepth})
			continue
		}
		node.depth = parent.childDepth
		kept, above = append(kept, node), append(above, level{kind, node.depth + 1})
	}
	return kept
}

// overwrite masks what each group of a pattern matches: with a text, and then with a filler. Line feeds stay.
func overwrite(text []byte, pattern lazy.Regexp, with string, filler byte) {
	for _, match := range pattern.FindAllStringSubmatchIndex(string(text), -1) {
		for group := 2; group < len(match); group += 2 {
			if match[group] >= 0 {
				fill(text[match[group]:match[group+1]], with, filler)
			}
		}
	}
}

func fill(text []byte, with string, filler byte) {
	for i := copy(text, with); i < len(text); i++ {
		if text[i] != '\n' {
			text[i] = filler
		}
	}
}
