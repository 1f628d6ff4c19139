package syntax

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	grammar "github.com/smacker/go-tree-sitter/csharp"

	"gitpf/internal/lazy"
	"gitpf/verify/internal/terms"
)

func csharp() Language {
	return Language{
		name: "C#", endings: ".cs", grammar: bundled(grammar.GetLanguage), traits: Unmatched | SharedNames,
		roles: map[Role]string{
			FunctionRole: "local_function_statement", Lambda: "anonymous_method_expression", ClassRole: "struct_declaration enum_declaration",
			Block: "block", Annotation: "attribute", Import: "using_directive",
			CallRole: "invocation_expression implicit_object_creation_expression", Member: "conditional_access_expression",
			Comment: "preproc_region preproc_endregion preproc_pragma preproc_nullable", Loop: "do_statement", Binary: "binary_expression",
			Wrapper: "parenthesized_expression arrow_expression_clause global_statement", Identifier: "identifier implicit_parameter",
			String: "verbatim_string_literal interpolated_string_expression", Null: "default_expression",
			Collection: "initializer_expression element_binding_expression anonymous_object_creation_expression",
		},
		mask:   maskCSharp,
		refine: refineCSharp, complete: func(f *Function) { f.Body = cmp.Or(f.Body, f.Node.Field("value")).Unwrap() }, completeCall: readConstraint,
		Generated:   []string{".g.cs", ".Designer.cs"},
		IsDirective: func(n *Node) bool { return terms.OneOf(n.Kind(), "preproc_pragma preproc_nullable") },
		IsGuard:     isPreprocessorBranch,
		// Markup and the other parts of a partial class call private methods too, and Unity does so by name.
		Reach: func(*Function, string, bool) (bool, bool) { return false, false },
		Tests: Tests{
			Endings: []string{"Test.cs", "Tests.cs"}, AnyFile: true, FailureIsException: true, SkipsIfFirst: true,
			Function: func(t *Test) bool {
				return slices.ContainsFunc(t.Marks, func(mark *Node) bool {
					return terms.EndsWithAny(attributeName(mark), "Fact", "Theory", "Test", "TestMethod", "TestCase", "TestCaseSource")
				})
			},
			Class: func(*Test) bool { return true },
			IsSkip: func(c Call) bool {
				return terms.OneOf(c.Callee(), "Assert.Ignore Assert.Inconclusive Assert.Skip Assert.SkipWhen Assert.SkipUnless Skip.If Skip.IfNot Assume.That")
			},
			Skips: csharpSkips, Asserts: csharpAsserts,
			Fails: func(c Call) bool { return c.Callee() == "Assert.Fail" },
			Checks: func(n *Node) bool {
				return n.Is(Annotation) && (attributeName(n) == "ExpectedException" || terms.Mentions(n.Text(), "ExpectedResult"))
			},
		},
	}
}

// The grammar takes a semicolon for a body only after a record, so the modifiers and the keyword become that word.
var bodilessType = lazy.Regexp(`(?m)^[ \t]*((?:[a-z]+ )+(?:class|struct|interface)) \w[^;{}]*;`)

// It also loses its way among the braces of a raw string that is interpolated.
var rawInterpolation = lazy.Regexp(`[\s(](\$+)"""`)

func maskCSharp(_ *File, text []byte) {
	overwrite(text, bodilessType, "record", ' ')
	overwrite(text, rawInterpolation, "", ' ')
	// A directive must end in a line feed, which the last line may lack.
	if last := bytes.TrimLeft(text[bytes.LastIndexByte(text, '\n')+1:], " \t"); bytes.HasPrefix(last, []byte("#endregion")) {
		copy(last, "//")
	}
}

func attributeName(mark *Node) string {
	return strings.TrimSuffix(terms.LastName(mark.AnnotationName()), "Attribute")
}

func refineCSharp(n *Node) {
	switch kind := n.Kind(); {
	case n.Start == n.End:
		// The grammar makes up an element for [].
		n.Named, n.Role = false, Other
	case kind == "this" || kind == "base":
		n.Named, n.Role = true, Self
	case kind == "variable_declarator":
		n.childOfKind("=").next().place("value")
	case kind == "property_declaration" && n.Field("value").Unwrap().Is(Throw):
		// Any other property may rightly be constant, and is not judged as a function.
		n.Role = FunctionRole
	case kind == "postfix_unary_expression" && n.hasToken("!"):
		n.Role = Wrapper
	case kind == "attribute_list":
		// A case of a parameterized test is a table with one row.
		if row := n.Children(); len(row) == 1 && terms.OneOf(attributeName(row[0]), "InlineData TestCase DataRow") {
			n.Role, row[0].Role, row[0].Field("name").Named = Annotation, Collection, false
		}
	}
}

// readConstraint reads NUnit's Assert.That(x, Is.EqualTo(y)) as Assert.IsEqualTo(x, y).
func readConstraint(c *Call) {
	if c.Name != "That" || c.Receiver.Text() != "Assert" || len(c.Args) == 0 {
		return
	}
	if len(c.Args) == 1 || !c.Args[1].Is(CallRole, Member) {
		c.Name = "True"
		return
	}
	constraint, _ := c.Args[1].Call()
	c.Name, c.Args = strings.ReplaceAll(dotted(c.Args[1]), ".", ""), append(c.Args[:1], constraint.Args...)
}

func csharpSkips(mark *Node) []Skip {
	options := map[string]*Node{}
	for option := range mark.All(Assignment) {
		options[option.Field("left").Text()] = option.Field("right")
	}
	reason := cmp.Or(options["Skip"], options["Ignore"], options["IgnoreReason"])
	switch {
	case attributeName(mark) == "Explicit" || options["Explicit"].Text() == "true":
		return []Skip{{Node: mark, Reason: "manual " + mark.Text()}}
	case reason != nil && !reason.Is(Null):
		return []Skip{{Node: mark, Reason: reason.Text(), Condition: cmp.Or(options["SkipWhen"], options["SkipUnless"]).Text()}}
	}
	return nil
}

// csharpAsserts knows the runners' own, FluentAssertions, Shouldly, NSubstitute, Moq, FakeItEasy, Verify and bUnit.
func csharpAsserts(c Call, parts []string) (asserts, certain bool) {
	if c.Node.Tests().IsSkip(c) {
		return false, true
	}
	asserts = slices.ContainsFunc(parts, func(part string) bool {
		return strings.HasSuffix(part, "Assert") || terms.StartsWithAny(part, "Should", "MustHaveHappened") || terms.OneOf(part,
			"Received ReceivedWithAnyArgs DidNotReceive DidNotReceiveWithAnyArgs Verify VerifyAll VerifyGet VerifySet VerifyNoOtherCalls "+
				"MustNotHaveHappened MarkupMatches WaitForAssertion WaitForState EnsureSuccessStatusCode")
	})
	// Roslyn's tests of analyzers are objects that hold what is expected, and check it when they run.
	asserts = asserts || c.Name == "RunAsync" && terms.List("test").In(c.Receiver.Text()) ||
		strings.HasPrefix(c.Name, "Verify") && strings.Contains(c.Receiver.Text(), "Verif")
	return asserts, asserts
}
