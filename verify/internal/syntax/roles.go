package syntax

// commonRoles lists the node kinds that mean the same in every grammar that has them.
func commonRoles() map[Role]string {
	return map[Role]string{
		FunctionRole: "constructor_declaration function_declaration function_definition method_declaration",
		Lambda:       "anonymous_function arrow_function lambda_expression lambda_literal",
		ClassRole:    "class class_declaration interface_declaration record_declaration",
		Parameters:   "formal_parameters lambda_parameters parameter_list parameters",
		Block:        "compound_statement",
		CallRole:     "call call_expression new_expression object_creation_expression",
		Arguments:    "argument_list arguments value_arguments",
		Member:       "field_expression member_access_expression navigation_expression",
		Annotation:   "annotation decorator",
		Import:       "import_declaration import_statement",
		Comment:      "block_comment comment line_comment",
		Return:       "return_expression return_statement",
		Throw:        "throw_expression throw_statement",
		Assert:       "assert_statement",
		If:           "conditional_expression elif_clause if_expression if_statement",
		Switch:       "match_expression switch_expression switch_statement",
		Loop:         "for_statement foreach_statement while_statement",
		Try:          "try_statement",
		Catch:        "catch_block catch_clause",
		Assignment:   "assignment assignment_expression augmented_assignment_expression variable_declarator",
		Binary:       "infix_expression",
		Wrapper:      "argument await_expression expression_statement value_argument",
		NoOp:         "empty_statement",
		Identifier:   "field_identifier type_identifier",
		Self:         "self super_expression this",
		String:       "char_literal character_literal concatenated_string raw_string_literal string string_literal",
		Number:       "float float_literal integer integer_literal number number_literal real_literal",
		Boolean:      "boolean_literal false true",
		Null:         "nil null null_literal",
		Collection:   "array tuple_expression",
	}
}
