package syntax

import (
	"strings"

	grammar "github.com/tree-sitter/tree-sitter-php/bindings/go"

	"gitpf/verify/internal/terms"
)

func php() Language {
	return Language{
		name: "PHP", endings: ".php", grammar: grammar.LanguagePHP, traits: DotJoins | DeclaresByAssigning | SharedNames,
		roles: map[Role]string{
			ClassRole: "trait_declaration enum_declaration anonymous_class",
			CallRole:  "function_call_expression member_call_expression nullsafe_member_call_expression scoped_call_expression",
			Member:    "class_constant_access_expression", Annotation: "attribute", Import: "namespace_use_declaration", If: "else_if_clause",
			Loop: "do_statement", Binary: "binary_expression", Wrapper: "parenthesized_expression array_element_initializer variable_name",
			Identifier: "name", String: "encapsed_string heredoc nowdoc", Boolean: "boolean", Collection: "array_creation_expression",
		},
		Probing: phpProbing(), IsRoute: isControllerAction, FormActions: "create",
		Tests: Tests{
			Function: func(t *Test) bool {
				documented := t.Node.Previous().Is(Comment) && terms.OneOf("@test", t.Node.Previous().Text())
				return t.Group != nil && (strings.HasPrefix(t.Name, "test") || t.marked("Test") || documented) &&
					!terms.AnyOf(terms.Names(t.Node.Child(Other).Text()), "private protected")
			},
			Class: func(t *Test) bool {
				t.Dynamic = strings.Contains(t.Node.Child(Other).Text(), "abstract")
				return true
			},
			IsSkip: func(c Call) bool { return terms.OneOf(c.Name, "markTestSkipped markTestIncomplete") },
			Calls:  specCalls, Groups: specGroups, Retitled: specCalls + " " + specGroups, ModifiersFollow: true,
			Endings: []string{"Test.php"}, FailureIsException: true,
		},
	}
}
