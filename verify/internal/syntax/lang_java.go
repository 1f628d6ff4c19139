package syntax

import (
	"strings"

	grammar "github.com/tree-sitter/tree-sitter-java/bindings/go"

	"gitpf/verify/internal/terms"
)

func java() Language {
	return Language{
		name: "Java", endings: ".java", grammar: grammar.Language, traits: MarksOverrides | SharedNames,
		roles: map[Role]string{
			ClassRole: "enum_declaration", Parameters: "inferred_parameters", Block: "block constructor_body",
			CallRole: "method_invocation explicit_constructor_invocation", Member: "field_access", Annotation: "marker_annotation",
			If: "ternary_expression", Loop: "enhanced_for_statement do_statement", Try: "try_with_resources_statement",
			Binary: "binary_expression", Wrapper: "parenthesized_expression", Identifier: "identifier", Self: "super",
			Number:     "decimal_integer_literal hex_integer_literal octal_integer_literal binary_integer_literal decimal_floating_point_literal",
			Collection: "array_initializer array_creation_expression",
		},
		Probing: javaProbing(),
		Loads: func(n *Node) []string {
			// What lies in another source set is out of reach.
			root, _, found := strings.Cut(n.File.Path, "/java/")
			if !n.Is(Import) || !found {
				return nil
			}
			name := root + "/java/" + strings.ReplaceAll(n.Children()[0].Text(), ".", "/")
			return []string{name + ".java", name + "/*.java", name[:strings.LastIndex(name, "/")] + ".java"}
		},
		Parser: func(_ *File, path string) string {
			return "javac -proc:none -encoding UTF-8 -XDshould-stop.ifError=PARSE -XDshould-stop.ifNoError=PARSE " + path
		},
		Tests: Tests{
			Endings: []string{"Test.java", "Tests.java", "IT.java", "TestCase.java"}, VerifyLeads: true,
			Function: func(t *Test) bool {
				const generators = "ParameterizedTest RepeatedTest TestFactory TestTemplate Theory Property"
				t.Dynamic = t.marked(generators + " DisplayName")
				return t.marked(generators+" Test") || t.Group != nil && strings.HasPrefix(t.Name, "test") && len(t.Node.Function().Parameters) == 0 &&
					strings.HasSuffix(t.Group.Node.Field("superclass").Text(), "TestCase")
			},
			Class: func(t *Test) bool {
				t.Dynamic = t.marked("DisplayName DisplayNameGeneration RunWith") || strings.Contains(t.Node.Child(Other).Text(), "abstract")
				return true
			},
			IsSkip: func(c Call) bool {
				return terms.OneOf(c.Name, "assumeTrue assumeFalse") || terms.OneOf(c.Callee(), "Assumptions.abort abort")
			},
			Skips: func(mark *Node) []Skip {
				if terms.LastName(mark.AnnotationName()) == "Test" && strings.Contains(terms.Squeeze(mark.Text()), "enabled=false") {
					return []Skip{{Node: mark, Reason: mark.Text()}}
				}
				return nil
			},
		},
	}
}
