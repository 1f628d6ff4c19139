package syntax

import (
	"strings"

	grammar "github.com/tree-sitter/tree-sitter-cpp/bindings/go"

	"gitpf/verify/internal/terms"
)

func cpp() Language {
	l := plainC()
	// A header may be either, and this grammar reads nearly all C.
	l.name, l.endings, l.grammar, l.traits = "C++", ".h .cc .cpp .cxx .hh .hpp .hxx", grammar.Language, Streams|SharedNames
	for role, more := range map[Role]string{
		ClassRole: "class_specifier struct_specifier", Member: "qualified_identifier", Annotation: "attribute_declaration",
		Loop: "for_range_loop", Wrapper: "condition_clause", Identifier: "namespace_identifier",
	} {
		l.roles[role] += " " + more
	}
	l.Generated = []string{".pb.cc", ".pb.h"}
	l.Tests = Tests{
		Endings: []string{"Test.cpp", "Tests.cpp"}, Function: isCTest, Class: func(*Test) bool { return true }, IsSkip: l.Tests.IsSkip,
		Macros: true, Calls: "TEST_CASE SCENARIO TEST_CASE_METHOD TEMPLATE_TEST_CASE", Retitled: "SCENARIO TEST_CASE_METHOD TEMPLATE_TEST_CASE",
		IsHidden: func(t *Test) bool {
			return strings.Contains(strings.Join(t.Words, " "), "DISABLED_") || len(t.Marks) > 0 && terms.HoldsAny(t.Marks[0].Text(), "[.", "[!hide]", "[!mayfail]", "[!shouldfail]")
		},
	}
	return l
}
