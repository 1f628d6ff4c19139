package syntax

import (
	"maps"
	"sync"
	"unsafe"

	kotlin "github.com/tree-sitter-grammars/tree-sitter-kotlin/bindings/go"
	c "github.com/tree-sitter/tree-sitter-c/bindings/go"
	cpp "github.com/tree-sitter/tree-sitter-cpp/bindings/go"
	golang "github.com/tree-sitter/tree-sitter-go/bindings/go"
	java "github.com/tree-sitter/tree-sitter-java/bindings/go"
	javascript "github.com/tree-sitter/tree-sitter-javascript/bindings/go"
	php "github.com/tree-sitter/tree-sitter-php/bindings/go"
	python "github.com/tree-sitter/tree-sitter-python/bindings/go"
	ruby "github.com/tree-sitter/tree-sitter-ruby/bindings/go"
	rust "github.com/tree-sitter/tree-sitter-rust/bindings/go"
	typescript "github.com/tree-sitter/tree-sitter-typescript/bindings/go"
)

// The names of the languages. TypeScript includes TSX.
const (
	Go         = "Go"
	JavaScript = "JavaScript"
	TypeScript = "TypeScript"
	Python     = "Python"
	Rust       = "Rust"
	Java       = "Java"
	Ruby       = "Ruby"
	PlainC     = "C"
	Cpp        = "C++"
	PHP        = "PHP"
	Kotlin     = "Kotlin"
)

var languages = sync.OnceValue(func() []*Language {
	language := func(name, endings string, grammar func() unsafe.Pointer, roles map[Role]string) *Language {
		return &Language{Name: name, endings: endings, grammar: grammar, roles: roles}
	}
	return []*Language{
		language(Go, ".go", golang.Language, goRoles()),
		language(JavaScript, ".js .jsx .mjs .cjs", javascript.Language, scriptRoles()),
		language(TypeScript, ".ts .mts .cts", typescript.LanguageTypescript, scriptRoles()),
		language(TypeScript, ".tsx", typescript.LanguageTSX, scriptRoles()),
		language(Python, ".py .pyi", python.Language, pythonRoles()),
		language(Rust, ".rs", rust.Language, rustRoles()),
		language(Java, ".java", java.Language, javaRoles()),
		language(Ruby, ".rb .rake", ruby.Language, rubyRoles()),
		language(PlainC, ".c", c.Language, cRoles()),
		// A header may be either, and the C++ grammar reads nearly all C.
		language(Cpp, ".h .cc .cpp .cxx .hh .hpp .hxx", cpp.Language, cppRoles()),
		language(PHP, ".php", php.LanguagePHP, phpRoles()),
		language(Kotlin, ".kt .kts", kotlin.Language, kotlinRoles()),
	}
})

func goRoles() map[Role]string {
	return map[Role]string{
		FunctionRole: "function_declaration method_declaration", Lambda: "func_literal", ClassRole: "type_spec",
		Parameters: "parameter_list", Block: "block", CallRole: "call_expression", Arguments: "argument_list",
		Member: "selector_expression", Import: "import_declaration", Comment: "comment", Return: "return_statement",
		If: "if_statement", Switch: "expression_switch_statement type_switch_statement select_statement", Loop: "for_statement",
		Assignment: "assignment_statement short_var_declaration var_spec const_spec", Binary: "binary_expression",
		Wrapper: "expression_statement parenthesized_expression expression_list literal_element", NoOp: "empty_statement",
		Identifier: "identifier field_identifier type_identifier package_identifier",
		String:     "interpreted_string_literal raw_string_literal rune_literal", Number: "int_literal float_literal",
		Boolean: "true false", Null: "nil", Collection: "composite_literal literal_value",
	}
}

func scriptRoles() map[Role]string {
	return map[Role]string{
		FunctionRole: "function_declaration generator_function_declaration method_definition function_signature method_signature abstract_method_signature",
		Lambda:       "arrow_function function_expression generator_function",
		ClassRole:    "class_declaration abstract_class_declaration class interface_declaration",
		Parameters:   "formal_parameters", Block: "statement_block", CallRole: "call_expression new_expression", Arguments: "arguments",
		Member: "member_expression", Annotation: "decorator", Import: "import_statement", Comment: "comment html_comment",
		Return: "return_statement", Throw: "throw_statement", If: "if_statement ternary_expression", Switch: "switch_statement",
		Loop: "for_statement for_in_statement while_statement do_statement", Try: "try_statement", Catch: "catch_clause",
		Assignment: "assignment_expression augmented_assignment_expression variable_declarator field_definition public_field_definition",
		Binary:     "binary_expression", NoOp: "empty_statement",
		Wrapper:    "expression_statement parenthesized_expression await_expression non_null_expression lexical_declaration variable_declaration jsx_expression",
		Identifier: "identifier property_identifier private_property_identifier type_identifier shorthand_property_identifier shorthand_property_identifier_pattern",
		Self:       "this super", String: "string template_string", Number: "number", Boolean: "true false", Null: "null undefined",
		Collection: "array object", Element: "jsx_element jsx_self_closing_element",
	}
}

func pythonRoles() map[Role]string {
	return map[Role]string{
		FunctionRole: "function_definition", Lambda: "lambda", ClassRole: "class_definition", Parameters: "parameters lambda_parameters",
		Block: "block", CallRole: "call", Arguments: "argument_list", Member: "attribute", Annotation: "decorator",
		Import: "import_statement import_from_statement", Comment: "comment", Return: "return_statement", Throw: "raise_statement",
		Assert: "assert_statement", If: "if_statement elif_clause conditional_expression", Switch: "match_statement",
		Loop: "for_statement while_statement", Try: "try_statement", Catch: "except_clause",
		Assignment: "assignment augmented_assignment", Binary: "binary_operator boolean_operator comparison_operator",
		Wrapper: "expression_statement parenthesized_expression await", NoOp: "pass_statement ellipsis", Identifier: "identifier",
		String: "string concatenated_string", Number: "integer float", Boolean: "true false", Null: "none",
		Collection: "list dictionary set tuple expression_list",
	}
}

func rustRoles() map[Role]string {
	return map[Role]string{
		FunctionRole: "function_item function_signature_item", Lambda: "closure_expression",
		ClassRole: "impl_item trait_item struct_item mod_item", Parameters: "parameters closure_parameters", Block: "block",
		CallRole: "call_expression macro_invocation", Arguments: "arguments token_tree", Member: "field_expression scoped_identifier",
		Annotation: "attribute_item inner_attribute_item", Import: "use_declaration", Comment: "line_comment block_comment",
		Return: "return_expression", If: "if_expression", Switch: "match_expression", Loop: "for_expression while_expression loop_expression",
		Assignment: "assignment_expression compound_assignment_expr let_declaration const_item static_item", Binary: "binary_expression",
		Wrapper: "expression_statement parenthesized_expression await_expression", NoOp: "empty_statement",
		Identifier: "identifier field_identifier type_identifier shorthand_field_identifier", Self: "self",
		String: "string_literal raw_string_literal char_literal", Number: "integer_literal float_literal", Boolean: "boolean_literal",
		Null: "unit_expression", Collection: "array_expression tuple_expression struct_expression",
	}
}

func javaRoles() map[Role]string {
	return map[Role]string{
		FunctionRole: "method_declaration constructor_declaration", Lambda: "lambda_expression",
		ClassRole:  "class_declaration interface_declaration enum_declaration record_declaration",
		Parameters: "formal_parameters inferred_parameters", Block: "block constructor_body",
		CallRole: "method_invocation object_creation_expression explicit_constructor_invocation", Arguments: "argument_list",
		Member: "field_access", Annotation: "annotation marker_annotation", Import: "import_declaration", Comment: "line_comment block_comment",
		Return: "return_statement", Throw: "throw_statement", Assert: "assert_statement", If: "if_statement ternary_expression",
		Switch: "switch_expression", Loop: "for_statement enhanced_for_statement while_statement do_statement",
		Try: "try_statement try_with_resources_statement", Catch: "catch_clause", Assignment: "assignment_expression variable_declarator",
		Binary: "binary_expression", Wrapper: "expression_statement parenthesized_expression", Identifier: "identifier type_identifier",
		Self: "this super", String: "string_literal character_literal", Boolean: "true false", Null: "null_literal",
		Number:     "decimal_integer_literal hex_integer_literal octal_integer_literal binary_integer_literal decimal_floating_point_literal",
		Collection: "array_initializer array_creation_expression",
	}
}

func rubyRoles() map[Role]string {
	return map[Role]string{
		FunctionRole: "method singleton_method", Lambda: "do_block block", ClassRole: "class module",
		Parameters: "method_parameters block_parameters lambda_parameters", Block: "body_statement block_body then do",
		CallRole: "call", Arguments: "argument_list", Member: "scope_resolution", Comment: "comment", Return: "return",
		If: "if unless elsif if_modifier unless_modifier conditional", Switch: "case case_match",
		Loop: "for while until while_modifier until_modifier", Try: "begin rescue_modifier", Catch: "rescue",
		Assignment: "assignment operator_assignment", Binary: "binary", Wrapper: "parenthesized_statements", NoOp: "empty_statement",
		Identifier: "identifier constant instance_variable class_variable global_variable", Self: "self super",
		String: "string simple_symbol heredoc_body", Number: "integer float", Boolean: "true false", Null: "nil",
		Collection: "array hash string_array symbol_array",
	}
}

func cRoles() map[Role]string {
	return map[Role]string{
		FunctionRole: "function_definition", Parameters: "parameter_list", Block: "compound_statement", CallRole: "call_expression",
		Arguments: "argument_list", Member: "field_expression", Import: "preproc_include", Comment: "comment", Return: "return_statement",
		If: "if_statement conditional_expression", Switch: "switch_statement", Loop: "for_statement while_statement do_statement",
		Assignment: "assignment_expression init_declarator", Binary: "binary_expression", Wrapper: "expression_statement parenthesized_expression",
		Identifier: "identifier field_identifier type_identifier", String: "string_literal concatenated_string char_literal",
		Number: "number_literal", Boolean: "true false", Null: "null", Collection: "initializer_list compound_literal_expression",
	}
}

func cppRoles() map[Role]string {
	roles := maps.Clone(cRoles())
	for role, more := range map[Role]string{
		Lambda: "lambda_expression", ClassRole: "class_specifier struct_specifier", CallRole: "new_expression", Member: "qualified_identifier",
		Annotation: "attribute_declaration", Throw: "throw_statement", Loop: "for_range_loop", Try: "try_statement", Catch: "catch_clause",
		Wrapper: "condition_clause", Identifier: "namespace_identifier", Self: "this", String: "raw_string_literal",
	} {
		roles[role] += " " + more
	}
	return roles
}

func phpRoles() map[Role]string {
	return map[Role]string{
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
	}
}

func kotlinRoles() map[Role]string {
	return map[Role]string{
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
	}
}
