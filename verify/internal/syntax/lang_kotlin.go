package syntax

import (
	"cmp"
	"strings"

	grammar "github.com/tree-sitter-grammars/tree-sitter-kotlin/bindings/go"
)

func kotlin() Language {
	junit := java().Tests
	return Language{
		name: "Kotlin", endings: ".kt .kts", grammar: grammar.Language,
		traits: TrailingLambdas | FieldlessIf | BareStatements | BranchesGiveValues | MarksOverrides | SharedNames,
		some:   map[Trait]string{CapitalBuilds | NativeViews | DrawsText | BindsHandlers: ".kt", BuildScript | ListsRunners: ".kts"},
		roles: map[Role]string{
			FunctionRole: "function_declaration secondary_constructor", Lambda: "lambda_literal anonymous_function",
			ClassRole:  "class_declaration object_declaration companion_object object_literal",
			Parameters: "function_value_parameters lambda_parameters", Block: "block", CallRole: "call_expression", Arguments: "value_arguments",
			Member: "navigation_expression", Annotation: "annotation", Import: "import", Comment: "line_comment block_comment",
			Return: "return_expression", Throw: "throw_expression", If: "if_expression", Switch: "when_expression",
			Loop: "for_statement while_statement do_while_statement", Try: "try_expression", Catch: "catch_block",
			Assignment: "assignment property_declaration", Binary: "binary_expression infix_expression",
			Wrapper: "parenthesized_expression value_argument function_body annotated_lambda", Identifier: "identifier",
			Self: "this_expression super_expression", String: "string_literal multiline_string_literal character_literal",
			Number: "number_literal float_literal", Collection: "collection_literal",
		},
		literals: map[string]Role{"true": Boolean, "false": Boolean, "null": Null},
		complete: func(f *Function) {
			if f.Body = cmp.Or(f.Node.Child(Block), f.Node.Child(Wrapper).Unwrap()); f.Node.Kind() == "lambda_literal" {
				f.Body = f.Node
			}
		},
		Drop: Edit{Text: "Unit"}, Probing: kotlinProbing(),
		Tests: Tests{
			Endings: []string{"Test.kt", "Tests.kt", "Spec.kt"}, Function: junit.Function, Class: junit.Class, IsSkip: junit.IsSkip, Skips: junit.Skips,
			Calls: specCalls, Groups: specGroups, Retitled: specCalls + " " + specGroups, TitleCalls: true, VerifyLeads: true, ShouldLeads: true,
			IsHidden: func(t *Test) bool { return len(t.Words) > 0 && strings.HasPrefix(t.Name, "!") },
			// The grammar reads assertFailsWith<E> { } as two comparisons.
			Misread: `^((?:assert|should)\w+)<([\w.]+)`,
		},
	}
}
