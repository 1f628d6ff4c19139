package syntax

import (
	"cmp"
	"slices"
	"strings"

	"gitpf/internal/lazy"
	"gitpf/verify/internal/terms"
)

func swift() Language {
	return Language{
		name: "Swift", endings: ".swift", grammar: swiftGrammar,
		traits: Unmatched | BareStatements | LastIsResult | CapitalBuilds | NativeViews | DrawsText | BindsHandlers | SharedNames,
		roles: map[Role]string{
			FunctionRole: "init_declaration protocol_function_declaration", ClassRole: "protocol_declaration",
			Parameters: "lambda_function_type capture_list", Block: "function_body computed_property statements",
			CallRole: "constructor_expression", Annotation: "attribute", Comment: "multiline_comment", If: "guard_statement ternary_expression",
			Loop: "repeat_while_statement", Try: "do_statement", Assignment: "property_declaration",
			Binary:  "additive_expression multiplicative_expression comparison_expression equality_expression conjunction_expression disjunction_expression nil_coalescing_expression bitwise_operation",
			Wrapper: "try_expression", Identifier: "simple_identifier", Self: "self_expression",
			String: "line_string_literal multi_line_string_literal", Number: "hex_literal oct_literal bin_literal",
			Collection: "array_literal dictionary_literal",
		},
		mask: maskSwift, refine: refineSwift, complete: completeSwift, completeCall: readExpectation,
		dissolves: func(kind, parent string) bool {
			return strings.HasSuffix(kind, "_suffix") || kind == "directly_assignable_expression" ||
				kind == "statements" && terms.OneOf(parent, "function_body computed_property lambda_literal")
		},
		Drop: Edit{Text: "_ = ()"}, Logs: "print debugPrint NSLog os_log", IsGuard: isUnderDirective,
		Tests: Tests{
			Endings: []string{"Test.swift", "Tests.swift"}, AnyFile: true, SkipsIfFirst: true,
			Function: func(t *Test) bool {
				return t.marked("Test") || t.Group != nil && strings.HasPrefix(t.Name, "test") && len(t.Node.Function().Parameters) == 0 &&
					t.Node.childOfKind("->") == nil && !terms.AnyOf(terms.Names(t.Node.childOfKind("modifiers").Text()), "private fileprivate static class")
			},
			Class: func(*Test) bool { return true },
			IsSkip: func(c Call) bool {
				return terms.OneOf(c.Name, "XCTSkip XCTSkipIf XCTSkipUnless XCTExpectFailure withKnownIssue")
			},
			Skips: swiftSkips,
			Asserts: func(c Call, _ []string) (bool, bool) {
				asserts := terms.OneOf(c.Name, "XCTUnwrap waitForExpectations fulfillment confirmation") || c.Name == "wait" && terms.StartsWithAny(c.list.Text(), "(for:")
				return asserts, asserts
			},
			Fails: func(c Call) bool { return terms.OneOf(c.Callee(), "XCTFail Issue.record") },
			Checks: func(n *Node) bool {
				return n.Kind() == "try_operator" && n.Text() != "try?" && n.Enclosing(Try) == nil || n.FieldName() == "function" && n.Text() == "measure"
			},
		},
	}
}

// The grammar is older than most of these, and misreads an await in a condition.
var (
	swiftMacro    = lazy.Regexp(`(#)(?:expect|require|Preview|Predicate|_sourceLocation|isolation|fileID|filePath)\b`)
	swiftRawName  = lazy.Regexp("\\b(?:func|struct|class|enum|case) +(`[^`\\n]+`)")
	swiftModifier = lazy.Regexp(`\b(?:nonisolated(\(\w+\))|throws(\([\w. ]+\)))|[:>,] (sending|isolated|any) \w|\s(await) |(@unchecked|@retroactive|@preconcurrency) `)
)

func maskSwift(_ *File, text []byte) {
	overwrite(text, swiftMacro, "", '_')
	overwrite(text, swiftRawName, "", '_')
	overwrite(text, swiftModifier, "", ' ')
}

func refineSwift(n *Node) {
	switch n.Kind() {
	case "nil":
		n.Named, n.Role = true, Null
	case "else", "throw_keyword", "catch_keyword", "try_operator", "value_binding_pattern":
		n.Named, n.field = false, 0
	case "control_transfer_statement":
		switch {
		case n.childOfKind("return") != nil:
			n.Role = Return
		case strings.HasPrefix(n.Text(), "throw XCTSkip"):
			n.Role = Wrapper
		case n.childOfKind("throw_keyword") != nil:
			n.Role = Throw
		}
	case "property_declaration":
		// A computed property may rightly be constant, so it is judged as a function only where its body has a note of work left.
		if body := n.Child(Block); terms.HoldsAny(body.First(Comment).Text(), "TODO", "FIXME") && !strings.Contains(n.childOfKind("type_annotation").Text(), "some ") {
			n.Role = FunctionRole
			body.place("body")
		}
	case "init_declaration":
		// The compiler demands this one of every view, and Xcode fills it with a fatalError.
		if strings.HasPrefix(n.childOfKind("parameter").Text(), "coder") {
			n.Role = Other
		}
	case "tuple_expression":
		if len(n.Children()) == 1 {
			n.Role = Wrapper
		}
	case "assignment":
		n.Field("target").place("left")
		n.Field("result").place("right")
	case "call_expression", "constructor_expression":
		if strings.HasPrefix(n.Child(Arguments).Text(), "[") {
			n.Role = Other
		}
		for i, child := range n.Children() {
			if i == 0 {
				child.place("function")
			} else if child.Is(Lambda) {
				child.place("block")
			}
		}
	case "if_statement", "guard_statement":
		placeSwiftBranches(n)
	}
}

func placeSwiftBranches(n *Node) {
	branch, tested := "consequence", false
	for child := range n.AllChildren() {
		switch {
		case child.Kind() == "else":
			branch = "alternative"
		case child.Kind() == "statements", child.Kind() == "if_statement":
			child.place(branch)
		case child.FieldName() == "condition" && !child.Named:
			child.field = 0
		case child.FieldName() == "condition":
			tested = true
		}
	}
	if !tested {
		n.Child(Identifier).place("condition")
	}
}

func completeSwift(f *Function) {
	holder := f.Node
	if f.Node.Is(Lambda) {
		f.Body, holder = f.Node, f.Node.childOfKind("lambda_function_type").childOfKind("lambda_function_type_parameters")
	} else if f.Node.Kind() == "init_declaration" {
		f.Name = "init"
	}
	f.Parameters = nil
	for child := range holder.AllChildren() {
		if child.Kind() == "parameter" || child.Kind() == "lambda_parameter" {
			f.Parameters = append(f.Parameters, child.Field("name").Text())
		}
	}
}

// readExpectation reads Swift Testing's macros as the assertions that they stand for.
func readExpectation(c *Call) {
	if !terms.OneOf(c.Node.Field("function").Text(), "#expect #require") {
		return
	}
	c.Name = "assert"
	if len(c.Args) > 0 && c.Args[0].Field("name").Text() == "throws" {
		c.Name, c.Args[0] = "assertThrows", cmp.Or(c.Args[0].Field("value"), c.Args[0])
	} else if len(c.Args) > 0 && c.Args[0].Is(Lambda) {
		c.Name = "assertThrows"
	}
}

func swiftSkips(mark *Node) (found []Skip) {
	for _, trait := range mark.Children() {
		call, isCall := trait.Call()
		if !terms.OneOf(cmp.Or(call.Name, trait.Text()), "disabled enabled .disabled") {
			continue
		}
		skip := Skip{Node: trait, Reason: trait.Text()}
		if at := slices.IndexFunc(call.Args, func(arg *Node) bool { return !arg.Is(String) }); isCall && at >= 0 {
			condition := cmp.Or(call.Args[at].Field("value"), call.Args[at]).Text()
			if call.Name == "disabled" {
				skip.Condition = condition
			} else if condition != "false" {
				skip.Condition = "!" + condition
			}
		}
		found = append(found, skip)
	}
	return found
}

// isUnderDirective tells what follows an #if, which to the grammar is only a line among the others.
func isUnderDirective(n *Node) bool {
	for before := n.Previous(); before != nil; before = before.Previous() {
		if before.Kind() == "directive" {
			return before.Text() != "#endif"
		}
	}
	return false
}
