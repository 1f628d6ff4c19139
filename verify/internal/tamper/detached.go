package tamper

import (
	"slices"
	"strconv"
	"strings"

	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

const usesNoProduct = "uses nothing of the code under test"

// builtIn are names that a test may use without reaching the project's code.
const builtIn = "_ len string int bool append make range str sum sorted strings fmt Math JSON"

// isDetached reports whether a test checks only values that it spells out itself: every name in it is its own.
func (b *body) isDetached() bool {
	own, harness := b.ownNames(), map[*syntax.Node]bool{}
	for _, c := range b.claims {
		// An assertion that is not known, or is about nothing of the test's, may reach the code by itself.
		call, isCall := c.node.Call()
		if (!isCall || !isFailure(call)) && (gradeClaim(c).strength == opaque || setOf(terms.Names(c.text)...).shared(own) == 0) {
			return false
		}
		for ; isCall; call, isCall = call.Receiver.Call() {
			if first := call.Node.First(syntax.Identifier, syntax.Self); b.isAssertion(call) && b.helpers[call.Name] == nil && !slices.Contains(c.args, call.Receiver.Text()) {
				harness[first] = true
			}
		}
		if c.node.Is(syntax.CallRole) && strings.HasPrefix(c.text, "expect(") {
			harness[c.node.First(syntax.Identifier)] = true
		}
	}
	detached := len(b.claims) > 0 && len(own) > 0 && !b.Body.Broken() && b.Body.First(syntax.Element) == nil
	b.Body.Walk(func(node *syntax.Node) bool {
		switch text := node.Text(); {
		case !node.Named, node.Is(syntax.Comment, syntax.Number, syntax.Boolean, syntax.Null, syntax.Parameters), node.Is(syntax.String) && node.First(syntax.Identifier) == nil:
			return false
		case len(node.Children()) > 0, !terms.IsName(text), node.Parent.Is(syntax.String):
		case node.Parent.Is(syntax.Member) && node.Start > node.Parent.Start, node.Kind() == "property_identifier":
		case !own[text] && !harness[node] && !terms.OneOf(text, builtIn) && !terms.OneOf(text, node.Tests().Handles):
			detached = false
		}
		return detached
	})
	return detached
}

// ownNames lists the variables, fields and parameters that the body declares.
func (b *body) ownNames() set {
	own := set{}
	for node := range b.Body.All() {
		var names *syntax.Node
		switch {
		case node.Is(syntax.Lambda):
			own.add(node.Function().Parameters...)
		case node.Is(syntax.Assignment), node.Is(syntax.Loop), node.Parent.Is(syntax.Loop) && !node.Is(syntax.Binary), node.Kind() == "field_declaration":
			// What is assigned without being declared may be shared with the code.
			if node.Kind() != "assignment_expression" && node.Kind() != "assignment_statement" {
				names = node.Field("left", "name", "pattern")
			}
		}
		if names.First(syntax.Member) == nil && !strings.Contains(names.Text(), "[") {
			own.add(terms.Names(names.Text())...)
		}
	}
	return own
}

// Doubts returns the name of the test of which a finding says that the code cannot fail it, or "".
func Doubts(rule, message string) string {
	what := map[string]string{noAssertion.ID: assertsNothing, tautology.ID: usesNoProduct}[rule]
	if title, says := strings.CutSuffix(message, " "+what); says {
		name, _ := strconv.Unquote(strings.TrimPrefix(title, "test "))
		return name
	}
	return ""
}
