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
			FunctionRole: "secondary_constructor", ClassRole: "object_declaration companion_object object_literal",
			Parameters: "function_value_parameters", Block: "block", Import: "import", Switch: "when_expression", Loop: "do_while_statement",
			Try: "try_expression", Assignment: "property_declaration", Binary: "binary_expression",
			Wrapper: "parenthesized_expression function_body annotated_lambda", Identifier: "identifier", Self: "this_expression",
			String: "multiline_string_literal", Collection: "collection_literal",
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
