package syntax

import (
	"cmp"
	"slices"
	"strings"

	"gitpf/verify/internal/terms"
)

// Function is a function, method, constructor or lambda.
type Function struct {
	Node *Node
	// Name is, for a lambda, that of the variable, key or attribute that holds it, or "".
	Name string
	// Owner names the class, the receiver's type or the impl block's type, or is "".
	Owner string
	// Parameters are the names that the parameter list binds, destructured ones too, without a receiver such as self.
	Parameters []string
	// Body is nil for a bare signature, and for an empty body in Ruby.
	Body *Node
}

// Functions lists all functions of a file, nested ones too, in document order.
func (f *File) Functions() []*Function {
	if f.Root() == nil {
		return nil
	}
	f.collect.Do(func() {
		for node := range f.Root().All(FunctionRole, Lambda) {
			f.functions = append(f.functions, newFunction(node))
		}
	})
	return f.functions
}

// Function returns the function that a node declares, or nil.
func (n *Node) Function() *Function {
	if !n.Is(FunctionRole, Lambda) {
		return nil
	}
	all := n.File.Functions()
	at, _ := slices.BinarySearchFunc(all, n.index, func(f *Function, index int32) int { return cmp.Compare(f.Node.index, index) })
	return all[at]
}

func newFunction(node *Node) *Function {
	f := &Function{Node: node, Name: node.Field("name").Text(), Body: node.Field("body"), Owner: node.Enclosing(ClassRole).ClassName()}
	parameters := cmp.Or(node.Field("parameters", "parameter"), node.Child(Parameters))
	if declarator := node.Field("declarator"); declarator != nil {
		// C nests the name and the parameters in declarators.
		parameters = declarator.First(Parameters)
		if parameters != nil {
			name := parameters.Parent.Field("declarator").Text()
			if scope := strings.LastIndex(name, "::"); scope >= 0 {
				f.Owner, name = name[:scope], name[scope+2:]
			}
			f.Name = name
		}
	}
	if f.Name == "" && node.Is(Lambda) {
		f.Name = holderName(node)
	}
	f.Parameters = boundNames(parameters)
	if complete := node.File.Language.complete; complete != nil {
		complete(f)
	}
	return f
}

func holderName(lambda *Node) string {
	holder := lambda.Parent
	for holder.Is(Wrapper) {
		holder = holder.Parent
	}
	switch {
	case holder.Is(Assignment), holder.Kind() == "pair", holder.Kind() == "keyword_argument", holder.Kind() == "keyed_element", holder.Kind() == "jsx_attribute":
		if first := cmp.Or(holder.Field("name", "left", "key", "property", "pattern"), holder.First(Identifier)); !lambda.Contains(first) {
			return lastName(first.Text())
		}
	}
	return ""
}

// boundNames finds the names in a parameter list that are neither types nor defaults.
func boundNames(parameters *Node) (names []string) {
	parameters.Walk(func(node *Node) bool {
		field, kind := node.FieldName(), node.Kind()
		isDefault := field == "default_value" || field == "right" || field == "value" && node.Parent.Kind() != "pair_pattern" || node.Previous().Text() == "="
		isType := field == "type" || field == "key" || strings.HasSuffix(kind, "_type") || kind == "type_identifier"
		if node != parameters && (isDefault || isType || node.Is(Annotation, Comment)) {
			return false
		}
		if node.Is(Identifier) {
			names = append(names, node.Text())
		}
		return true
	})
	return names
}

// QualifiedName is "Owner.Name", or the name alone.
func (f *Function) QualifiedName() string {
	if f.Owner == "" {
		return f.Name
	}
	return f.Owner + "." + f.Name
}

// IsTopLevel is false of a method, and of a function inside another or inside a value.
func (f *Function) IsTopLevel() bool {
	return f.Owner == "" && f.Node.Enclosing(FunctionRole, Lambda, ClassRole, Collection, CallRole, Element) == nil
}

// takes reports whether a parameter, used or not, has one of the names.
func (f *Function) takes(names string) bool {
	return slices.ContainsFunc(f.Parameters, func(name string) bool { return terms.OneOf(strings.TrimPrefix(name, "_"), names) })
}

func isControllerAction(f *Function) bool {
	return strings.HasSuffix(f.Owner, "Controller") && !f.Node.Is(Lambda)
}

// Statements lists the body's statements, unwrapped, without comments and
// docstrings. A body that is one expression is its one statement.
func (f *Function) Statements() []*Node {
	if f.Body != f.Node && !f.Body.Is(Block) {
		if f.Body == nil {
			return nil
		}
		return []*Node{f.Body.Unwrap()}
	}
	return f.Body.Statements()
}

// Statements lists a block's statements, unwrapped, without comments and docstrings.
func (n *Node) Statements() (statements []*Node) {
	for _, child := range n.Children() {
		if child = child.Unwrap(); !child.Is(Parameters) && !child.IsDocstring() {
			statements = append(statements, child)
		}
	}
	return statements
}

// ClassName names a class, or the type of an impl block, without type parameters.
func (n *Node) ClassName() string {
	name, _, _ := strings.Cut(n.Field("name", "type").Text(), "<")
	return name
}

// Annotations lists the decorators, annotations or attributes of a function, class or field.
func (n *Node) Annotations() (found []*Node) {
	for before := n.Previous(); before.Is(Annotation, Comment) || before.Kind() == "export"; before = before.Previous() {
		if before.Is(Annotation) && before.Kind() != "inner_attribute_item" {
			found = append(found, before)
		}
	}
	slices.Reverse(found)
	for child := range n.AllChildren() {
		if child.Is(Annotation) || child.Kind() == "modifiers" || child.Kind() == "attribute_list" {
			found = slices.AppendSeq(found, child.All(Annotation))
		}
	}
	return found
}

// AnnotationName returns an annotation's dotted name, without its sigil and arguments.
func (n *Node) AnnotationName() string {
	name := strings.TrimLeft(n.Text(), "@#![ ")
	if end := strings.IndexAny(name, "(]= \n"); end >= 0 {
		name = name[:end]
	}
	return name
}
