package wiring

import (
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

// nameCounts says how often each name stands in a function.
type nameCounts map[string]int

func countNames(function *syntax.Node) nameCounts {
	counts := nameCounts{}
	for node := range function.All(syntax.Identifier) {
		if node.Kind() != "property_identifier" && node.FieldName() != "attribute" {
			counts[node.Text()]++
		}
	}
	return counts
}

// drops reports whether a call's value, decoded or not, is thrown away or bound to names that nothing reads.
func (counts nameCounts) drops(value *syntax.Node) bool {
	for {
		outer := value.Parent
		switch next, isCall := outer.Parent.Call(); {
		case outer.Kind() == "expression_statement":
			// Rust's and Ruby's last expression is no such statement.
			return true
		case outer.Is(syntax.Wrapper):
			value = outer
		case outer.Is(syntax.Member) && isCall && onlyPassesOn(next):
			value = outer.Parent
		case outer.Is(syntax.Assignment):
			return counts.dropsBinding(outer)
		default:
			return false
		}
	}
}

func onlyPassesOn(call syntax.Call) bool {
	return terms.OneOf(call.Name, "json catch finally") || call.Name == "then" && len(call.Args) == 1 && onlyDecodes(call.Args[0])
}

// onlyDecodes reports whether a callback prints a response, or gives back its body.
func onlyDecodes(callback *syntax.Node) bool {
	if f := callback.Function(); f != nil {
		callback = f.Body
	}
	call, _ := callback.Call()
	return call.Callee() == "console.log" || callback.Text() == "console.log" || call.Name == "json" || call.Name == "text" || callback.Field("property").Text() == "data"
}

func (counts nameCounts) dropsBinding(binding *syntax.Node) bool {
	target := binding.Field("name", "left")
	if target == nil || target.Is(syntax.Member) || binding.Kind() == "assignment_expression" {
		return false
	}
	for node := range target.All(syntax.Identifier) {
		if counts[node.Text()] > 1 && !counts.dropsDecoded(binding, node.Text()) {
			return false
		}
	}
	return true
}

// dropsDecoded follows a response whose only use is to be decoded.
func (counts nameCounts) dropsDecoded(binding *syntax.Node, response string) bool {
	if counts[response] != 2 {
		return false
	}
	for node := range binding.Enclosing(syntax.Block).All(syntax.CallRole) {
		if call, _ := node.Call(); node.Start >= binding.End && call.Name == "json" && call.Receiver.Text() == response {
			return counts.drops(node)
		}
	}
	return false
}
