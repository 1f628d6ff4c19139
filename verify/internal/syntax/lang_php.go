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
			FunctionRole: "function_definition method_declaration", Lambda: "anonymous_function arrow_function",
			ClassRole:  "class_declaration interface_declaration trait_declaration enum_declaration anonymous_class",
			Parameters: "formal_parameters", Block: "compound_statement", Arguments: "arguments",
			CallRole: "function_call_expression member_call_expression nullsafe_member_call_expression scoped_call_expression object_creation_expression",
			Member:   "member_access_expression class_constant_access_expression", Annotation: "attribute", Import: "namespace_use_declaration",
			Comment: "comment", Return: "return_statement", Throw: "throw_expression", If: "if_statement else_if_clause conditional_expression",
			Switch: "switch_statement match_expression", Loop: "for_statement foreach_statement while_statement do_statement",
			Try: "try_statement", Catch: "catch_clause", Assignment: "assignment_expression augmented_assignment_expression",
			Binary: "binary_expression", Wrapper: "expression_statement parenthesized_expression argument array_element_initializer variable_name",
			NoOp: "empty_statement", Identifier: "name", String: "string encapsed_string heredoc nowdoc", Number: "integer float",
			Boolean: "boolean", Null: "null", Collection: "array_creation_expression",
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
