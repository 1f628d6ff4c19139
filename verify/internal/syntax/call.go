package syntax

import (
	"cmp"
	"strings"
	"unicode"
)

// Call is a call of a function, method, constructor or macro.
type Call struct {
	Node *Node
	// Name is the last word of the callee: "toBe" in expect(x).toBe(1).
	Name string
	// Receiver is what stands before the name: expect(x). It is nil in a plain call.
	Receiver *Node
	// Args are unwrapped, and end with a trailing block or lambda. A Rust macro has
	// none, since its arguments are not parsed: see ArgTexts.
	Args []*Node

	list *Node
}

// Call reads a node as a call, looking through wrappers.
func (n *Node) Call() (Call, bool) {
	if n = n.Unwrap(); !n.Is(CallRole) {
		return Call{}, false
	}
	call := Call{Node: n, list: cmp.Or(n.Field("arguments"), n.Child(Arguments)), Receiver: n.Field("object", "receiver", "scope")}
	callee := n.Field("function", "method", "name", "macro", "constructor", "type")
	if children := n.Children(); callee == nil && len(children) > 0 && children[0] != call.list {
		callee = children[0]
	}
	if callee.Kind() == "generic_function" || callee.Kind() == "template_function" {
		callee = callee.Field("function", "name")
	}
	if parts := callee.Children(); callee.Is(Member) && len(parts) > 1 {
		call.Receiver, callee = parts[0], parts[len(parts)-1]
	}
	if inner, curried := callee.Call(); curried {
		// As in it.each(table)(name, body), or Kotlin's f(x) { }.
		call.Name, call.Receiver = inner.Name, inner.Receiver
		if n.File.Has(TrailingLambdas) {
			call.Args = inner.Args
		}
	} else if !callee.Unwrap().Is(Lambda) {
		name, _, _ := strings.Cut(callee.Text(), "<")
		call.Name = lastName(name)
	}

	switch {
	case call.list.Kind() == "token_tree":
	case call.list.Is(Arguments):
		for _, arg := range call.list.Children() {
			call.Args = append(call.Args, arg.Unwrap())
		}
	case call.list != nil:
		call.Args = append(call.Args, call.list)
	}
	for _, child := range n.Children() {
		if child.FieldName() == "block" || child.Kind() == "annotated_lambda" {
			call.Args = append(call.Args, child.Unwrap())
		}
	}
	if complete := n.File.Language.completeCall; complete != nil {
		complete(&call)
	}
	return call, true
}

// Callee is the dotted path to the name, without arguments: "expect.not.toBe", "t.Skip".
func (c Call) Callee() string {
	if c.Receiver == nil {
		return c.Name
	}
	return dotted(c.Receiver) + "." + c.Name
}

func dotted(n *Node) string {
	if call, ok := n.Call(); ok {
		return call.Callee()
	}
	n = n.Unwrap()
	if parts := n.Children(); n.Is(Member) && len(parts) > 1 {
		return dotted(parts[0]) + "." + lastName(parts[len(parts)-1].Text())
	}
	if n.Is(Identifier, Self) || len(n.Children()) == 0 {
		return n.Text()
	}
	return "_"
}

// ArgTexts returns the source of each argument, also of a Rust macro.
func (c Call) ArgTexts() (texts []string) {
	if c.list.Kind() != "token_tree" {
		for _, arg := range c.Args {
			texts = append(texts, arg.Text())
		}
		return texts
	}
	start := c.list.Start + 1
	for token := range c.list.AllChildren() {
		if token.Text() == "," || token.End == c.list.End {
			if text := strings.TrimSpace(c.list.File.Text[start:max(start, token.Start)]); text != "" {
				texts = append(texts, text)
			}
			start = min(token.End, c.list.End)
		}
	}
	return texts
}

func lastName(text string) string {
	inName := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_?!", r) }
	words := strings.FieldsFunc(text, func(r rune) bool { return !inName(r) })
	if len(words) == 0 {
		return ""
	}
	return words[len(words)-1]
}
