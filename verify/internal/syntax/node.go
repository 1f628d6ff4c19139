package syntax

import (
	"iter"
	"slices"
)

// Node is a node of a syntax tree. Its methods take a nil node, so that look-ups can be chained.
type Node struct {
	File   *File
	Parent *Node
	// Start and End are offsets in the file's Text.
	Start, End int32
	Role       Role
	// Named is false for keywords and punctuation.
	Named bool

	// A file's nodes lie in document order; size counts this one and all below it.
	index, size   int32
	symbol, field uint16
}

// Kind is the grammar's name for the node, and "ERROR" where the text did not parse.
func (n *Node) Kind() string {
	if n == nil {
		return ""
	}
	return n.File.Language.kindOf(n.symbol)
}

// FieldName is the grammar's name for the node's place in its parent, or "".
func (n *Node) FieldName() string {
	if n == nil {
		return ""
	}
	return n.File.Language.fields[n.field]
}

// Is reports whether the node has one of the roles.
func (n *Node) Is(roles ...Role) bool { return n != nil && slices.Contains(roles, n.Role) }

// Text returns the node's source. It shares memory with the whole file: clone what is kept.
func (n *Node) Text() string {
	if n == nil {
		return ""
	}
	return n.File.Text[n.Start:n.End]
}

// Line is the line on which the node starts.
func (n *Node) Line() int {
	if n == nil {
		return 0
	}
	return n.File.LineAt(int(n.Start))
}

// EndLine is the line on which the node ends.
func (n *Node) EndLine() int {
	if n == nil {
		return 0
	}
	return n.File.LineAt(int(max(n.Start, n.End-1)))
}

// Contains reports whether other is n or lies below it.
func (n *Node) Contains(other *Node) bool {
	return n != nil && other != nil && n.File == other.File && other.index >= n.index && other.index < n.index+n.size
}

// Walk visits n and all below it in document order, but not below a node for which enter is false.
func (n *Node) Walk(enter func(*Node) bool) {
	if n == nil {
		return
	}
	for i := n.index; i < n.index+n.size; {
		if node := &n.File.nodes[i]; enter(node) {
			i++
		} else {
			i += node.size
		}
	}
}

// All yields n and all below it that have one of the roles, or everything if none is given.
func (n *Node) All(roles ...Role) iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		if n == nil {
			return
		}
		for i := n.index; i < n.index+n.size; i++ {
			if node := &n.File.nodes[i]; (len(roles) == 0 || node.Is(roles...)) && !yield(node) {
				return
			}
		}
	}
}

// First returns the first node that All yields, or nil.
func (n *Node) First(roles ...Role) *Node {
	for node := range n.All(roles...) {
		return node
	}
	return nil
}

// AllChildren yields the children, with keywords, punctuation and comments.
func (n *Node) AllChildren() iter.Seq[*Node] {
	return func(yield func(*Node) bool) {
		if n == nil {
			return
		}
		for i := n.index + 1; i < n.index+n.size && yield(&n.File.nodes[i]); {
			i += n.File.nodes[i].size
		}
	}
}

// Children returns the named children, without comments.
func (n *Node) Children() (children []*Node) {
	for child := range n.AllChildren() {
		if child.Named && child.Role != Comment {
			children = append(children, child)
		}
	}
	return children
}

// Child returns the first child with one of the roles, or nil.
func (n *Node) Child(roles ...Role) *Node {
	for child := range n.AllChildren() {
		if child.Is(roles...) {
			return child
		}
	}
	return nil
}

// Field returns the child in the first of the named places that is filled, or nil.
func (n *Node) Field(names ...string) *Node {
	for _, name := range names {
		for child := range n.AllChildren() {
			if child.FieldName() == name {
				return child
			}
		}
	}
	return nil
}

// Previous returns the sibling before the node, or nil.
func (n *Node) Previous() *Node {
	if n == nil || n.Parent == nil || n.index-1 == n.Parent.index {
		return nil
	}
	sibling := &n.File.nodes[n.index-1]
	for sibling.Parent != n.Parent {
		sibling = sibling.Parent
	}
	return sibling
}

// Enclosing returns the nearest node above n with one of the roles, or nil.
func (n *Node) Enclosing(roles ...Role) *Node {
	for n != nil {
		if n = n.Parent; n.Is(roles...) {
			break
		}
	}
	return n
}

// Unwrap looks through parentheses, await, expression statements and the like.
func (n *Node) Unwrap() *Node {
	for n.Is(Wrapper) {
		children := n.Children()
		if len(children) != 1 {
			break
		}
		n = children[0]
	}
	return n
}

// Broken reports whether text that did not parse lies in or right around the node.
func (n *Node) Broken() bool {
	for node := range n.All() {
		if node.Kind() == "ERROR" {
			return true
		}
	}
	return n != nil && n.Parent.Kind() == "ERROR"
}

// Role is what a node is in the model that all languages share.
type Role uint8

// The roles. Most nodes have none.
const (
	Other Role = iota
	// FunctionRole is a declared function, method or constructor.
	FunctionRole
	// Lambda is an anonymous function, closure or block argument.
	Lambda
	// ClassRole is a class, interface, trait, impl block, struct or module.
	ClassRole
	Parameters
	Block
	// CallRole also covers "new" and macros.
	CallRole
	Arguments
	Member
	Annotation
	Import
	Comment

	Return
	Throw
	// Assert is an assert statement. Assertions that are calls have CallRole.
	Assert
	If
	Switch
	Loop
	Try
	Catch
	// Assignment also covers declarations with a value.
	Assignment
	// Binary is an arithmetic, logical or comparing operation.
	Binary
	// Wrapper only holds another node, as parentheses or an expression statement do.
	Wrapper
	// NoOp is "pass", "..." or an empty statement.
	NoOp

	Identifier
	// Self is "this" or "self", where the grammar tells it from an identifier.
	Self
	String
	Number
	Boolean
	Null
	// Collection is a list, map, tuple or struct literal.
	Collection
	// Element is a JSX element.
	Element
)
