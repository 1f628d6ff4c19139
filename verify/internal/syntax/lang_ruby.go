package syntax

import (
	"strings"

	grammar "github.com/tree-sitter/tree-sitter-ruby/bindings/go"

	"gitpf/verify/internal/terms"
)

func ruby() Language {
	return Language{
		name: "Ruby", endings: ".rb .rake", grammar: grammar.Language, some: map[Trait]string{DeclaresByAssigning | ListsRunners: ".rb"},
		traits: HashComments | BareCalls | BareStatements | NoSignatures | LastIsResult | BranchesGiveValues | TemplateMethods | ActionsRender | SharedNames,
		roles: map[Role]string{
			FunctionRole: "method singleton_method", Lambda: "do_block block", ClassRole: "module",
			Parameters: "method_parameters block_parameters", Block: "body_statement block_body then do", Member: "scope_resolution",
			Return: "return", If: "if unless elsif if_modifier unless_modifier conditional", Switch: "case case_match",
			Loop: "for while until while_modifier until_modifier", Try: "begin rescue_modifier", Catch: "rescue",
			Assignment: "operator_assignment", Binary: "binary", Wrapper: "parenthesized_statements",
			Identifier: "identifier constant instance_variable class_variable global_variable", Self: "super",
			String: "simple_symbol heredoc_body", Collection: "hash string_array symbol_array",
		},
		Probing: rubyProbing(),
		Drop:    Edit{Text: "nil"}, Keywords: "if unless else elsif end do return while loop begin rescue next nil true false raise", IsRoute: isControllerAction,
		Reach: func(f *Function, _ string, _ bool) (bool, bool) {
			return f.IsTopLevel() && f.Node.Is(FunctionRole), false
		},
		Tests: Tests{
			Function: func(t *Test) bool { return t.Group != nil && strings.HasPrefix(t.Name, "test_") },
			Class: func(t *Test) bool {
				t.Dynamic = t.Node.Kind() == "module" && t.Body.Child(FunctionRole) != nil
				return true
			},
			IsSkip: func(c Call) bool { return c.Receiver == nil && terms.OneOf(c.Name, "skip pending omit") },
			Calls:  specCalls, Groups: specGroups, Retitled: "test", MatcherArguments: true, VerifyEnds: true, ShouldLeads: true, FailureIsException: true,
		},
	}
}
