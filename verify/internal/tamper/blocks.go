package tamper

import (
	"slices"
	"strings"

	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

// modifiers may stand with the call that declares a test, as in it.skip("title", body).
const modifiers = "skip only todo each for concurrent sequential serial parallel failing fails fail fixme skipIf runIf describe " +
	"with throws group ignore config skipOnWindows skipOnMac skipOnLinux depends"

// callUnit reads a test or group that a call declares, or returns nil.
func callUnit(node *syntax.Node) *unit {
	call, isCall := node.Call()
	tests := node.Tests()
	if !isCall || tests.Calls == "" {
		return nil
	}
	if tests.Macros {
		return catchUnit(call)
	}
	u := &unit{Node: call.Node, Words: strings.Split(call.Callee(), ".")}
	if terms.OneOf(u.Words[0], "RSpec Deno QUnit ginkgo") && len(u.Words) > 1 {
		u.Words = u.Words[1:]
	}
	if title := node.Children(); tests.TitleCalls && len(title) == 2 && title[0].Is(syntax.String) {
		u.Words, call.Args = []string{"it"}, []*syntax.Node{title[0], title[1].Unwrap()}
	}
	if !terms.OneOf(u.Words[0], tests.Calls) && !terms.OneOf(u.Words[0], tests.Groups) || slices.ContainsFunc(u.Words[1:], func(word string) bool { return !terms.OneOf(word, modifiers) }) {
		return nil
	}
	u.IsTest = terms.OneOf(u.Words[0], tests.Calls) && !slices.Contains(u.Words, "describe")

	for tests.ModifiersFollow && call.Receiver != nil {
		u.Marks = append(u.Marks, call.Args...)
		if call, isCall = call.Receiver.Call(); !isCall {
			return nil
		}
	}
	if inner, curried := call.Node.Field("function").Call(); curried {
		u.Marks = append(u.Marks, inner.Args...)
	}
	if len(call.Args) == 0 {
		return nil
	}
	for _, arg := range call.Args {
		if f := arg.Function(); f != nil && u.Body == nil {
			if u.Body = f.Body; f.Body == nil {
				u.Body = arg
			}
		} else if arg != call.Args[0] {
			u.Marks = append(u.Marks, arg)
		}
	}
	title := call.Args[0]
	if u.Body == nil && !title.Is(syntax.String) {
		return nil
	}
	u.Name = title.Text()
	if title.Is(syntax.String) {
		u.Name = title.StringValue()
	} else if title.Is(syntax.Lambda) {
		u.Name = "example " + syntax.Fingerprint(title)[:6]
	}
	isFixed := title.Is(syntax.String) && title.First(syntax.Identifier) == nil && !strings.Contains(u.Name, `\`) || title.Kind() == "constant" || title.Kind() == "scope_resolution"
	u.Dynamic = !isFixed || terms.AnyOf(u.Words, "each for with shared_examples shared_examples_for") || terms.OneOf(u.Words[0], tests.Retitled)
	return u
}

// catchUnit reads Catch2's and doctest's form, which parses as a call and then a block.
func catchUnit(call syntax.Call) *unit {
	title := slices.IndexFunc(call.Args, func(arg *syntax.Node) bool { return arg.Is(syntax.String) })
	if !terms.OneOf(call.Name, call.Node.Tests().Calls) || title < 0 {
		return nil
	}
	u := &unit{Name: call.Args[title].StringValue(), Node: call.Node, Marks: call.Args[title+1:], IsTest: true, Dynamic: terms.OneOf(call.Name, call.Node.Tests().Retitled)}
	for sibling := range call.Node.Parent.Parent.AllChildren() {
		if sibling.Start >= call.Node.End && sibling.Is(syntax.Block) {
			u.Body = sibling
			break
		}
	}
	return u
}
