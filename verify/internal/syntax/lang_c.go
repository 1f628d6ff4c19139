package syntax

import (
	"strings"

	grammar "github.com/tree-sitter/tree-sitter-c/bindings/go"

	"gitpf/verify/internal/terms"
)

func plainC() Language {
	return Language{
		name: "C", endings: ".c", grammar: grammar.Language, traits: SubjectFirst | SharedNames,
		roles: map[Role]string{
			Import: "preproc_include", Loop: "do_statement", Assignment: "init_declarator", Binary: "binary_expression",
			Wrapper: "parenthesized_expression", Identifier: "identifier", Collection: "initializer_list compound_literal_expression",
		},
		IsGuard: isPreprocessorBranch,
		Reach: func(f *Function, head string, _ bool) (bool, bool) {
			return f.IsTopLevel() && terms.Mentions(head, "static") && !terms.Mentions(head, "inline"), false
		},
		Tests: Tests{
			Function: isCTest, Calls: specCalls, Groups: specGroups,
			IsSkip: func(c Call) bool { return terms.OneOf(c.Name, "GTEST_SKIP SKIP TEST_IGNORE TEST_IGNORE_MESSAGE") },
		},
	}
}

func isPreprocessorBranch(n *Node) bool {
	return terms.OneOf(n.Kind(), "preproc_if preproc_elif preproc_else")
}

func isCTest(t *Test) bool {
	names := terms.Names(t.Node.First(Parameters).Text())
	if terms.OneOf(t.Name, "TEST TEST_F TEST_P TYPED_TEST TYPED_TEST_P BOOST_AUTO_TEST_CASE START_TEST") && len(names) > 0 {
		t.Name, t.Words, t.Dynamic = names[len(names)-1], names, !terms.OneOf(t.Name, "TEST TEST_F")
		return true
	}
	t.Dynamic = true
	return strings.HasPrefix(t.Name, "test_") && t.Node.Field("type").Text() == "void" && len(t.Node.Function().Parameters) == 0
}
