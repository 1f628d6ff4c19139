package syntax

import (
	"slices"
	"strings"

	grammar "github.com/tree-sitter/tree-sitter-rust/bindings/go"

	"gitpf/internal/lazy"
	"gitpf/verify/internal/terms"
)

func rust() Language {
	return Language{
		name: "Rust", endings: ".rs", grammar: grammar.Language, traits: InlineTests | Lifetimes | LastIsResult | BranchesGiveValues | CapitalBuilds,
		roles: map[Role]string{
			FunctionRole: "function_item function_signature_item", Lambda: "closure_expression",
			ClassRole: "impl_item trait_item struct_item mod_item", Parameters: "closure_parameters", Block: "block", CallRole: "macro_invocation",
			Arguments: "token_tree", Member: "scoped_identifier", Annotation: "attribute_item inner_attribute_item", Import: "use_declaration",
			Loop: "for_expression while_expression loop_expression", Assignment: "compound_assignment_expr let_declaration const_item static_item",
			Binary: "binary_expression", Wrapper: "parenthesized_expression", Identifier: "identifier shorthand_field_identifier",
			Null: "unit_expression", Collection: "array_expression struct_expression",
		},
		// rustfmt puts braces around a closure's or an arm's one expression where it spans lines, also in a macro.
		isLayout: func(n *Node) bool {
			return n.size == 1 && (n.Text() == "{" || n.Text() == "}") && (n.Parent.Kind() == "token_tree" ||
				n.Parent.Is(Block) && terms.OneOf(n.Parent.Parent.Kind(), "closure_expression match_arm") && len(n.Parent.Children()) == 1)
		},
		Probing: rustProbing(),
		Loads: func(n *Node) []string {
			if n.Kind() != "mod_item" || n.Field("body") != nil {
				return nil
			}
			files := n.Field("name").Text() + "{.rs,/mod.rs}"
			return []string{n.File.Beside(files), strings.TrimSuffix(n.File.Path, ".rs") + "/" + files}
		},
		// rustup answers for a rustfmt that is not installed.
		Parser: func(_ *File, path string) string {
			return "rustfmt --version >/dev/null 2>&1 || exit 0; rustfmt --edition 2021 <" + path + " >/dev/null"
		},
		Logs: "trace debug info warn error",
		IsGuard: func(n *Node) bool {
			return n.Is(FunctionRole, ClassRole) && slices.ContainsFunc(n.Annotations(), func(mark *Node) bool { return guardAttribute.MatchString(mark.Text()) })
		},
		Reach: func(f *Function, head string, _ bool) (bool, bool) {
			return f.IsTopLevel() && !strings.HasPrefix(head, "pub ") && !terms.Mentions(head, "extern") && !strings.HasPrefix(f.Name, "_"), false
		},
		Tests: Tests{
			InFile: func(f *File, _ bool) bool { return terms.HoldsAny(f.Text, "test]", "test(", "#[test_case", "#[rstest") },
			Inline: `#\[cfg\((?:all\()?test\b.*\]\s*(?:#\[.*\]\s*)*(?:pub\S* )?mod \w+\s*\{|#\[(?:\w+::)?test\]`,
			IsInlineMark: func(n *Node) bool {
				return strings.HasSuffix(n.AnnotationName(), "test") || terms.HoldsAny(n.Text(), "cfg(test)", "cfg(all(test,")
			},
			Function: func(t *Test) bool {
				t.Dynamic = !t.marked("test") || slices.ContainsFunc(t.Marks, isFeatureGate)
				return t.marked("test rstest test_case wasm_bindgen_test quickcheck")
			},
			Class: func(t *Test) bool {
				t.Dynamic = slices.ContainsFunc(t.Marks, isFeatureGate)
				return true
			},
			MarksAll: func(n *Node) bool { return n.Kind() == "inner_attribute_item" }, Skips: rustSkips,
			Asserts: func(c Call, _ []string) (bool, bool) {
				return terms.OneOf(c.Name, "expect_err unwrap_err"), c.Name == "unwrap_err" || strings.HasPrefix(c.Name, "expect") && c.Receiver != nil
			},
			Fails:  func(c Call) bool { return terms.OneOf(c.Name, "panic unreachable") },
			Checks: func(n *Node) bool { return terms.OneOf(n.Kind(), "try_expression type_arguments") },
		},
	}
}

var (
	guardAttribute = lazy.Regexp(`^#\[(cfg\(|(\w+::)?test\b|bench\b)`)
	neverBuilt     = lazy.Regexp(`^#!?\[cfg\((?:any\(\)|false|FALSE|never|ignore|disabled|not\(test\)|all\(test(?:any\(\)|false|not\(test\))\))\)\]`)
)

func isFeatureGate(mark *Node) bool {
	return mark.AnnotationName() == "cfg" && strings.Join(mark.Tokens(), " ") != "# [ cfg ( test ) ]"
}

func rustSkips(mark *Node) []Skip {
	text, adds := terms.Squeeze(mark.Text()), mark.AnnotationName() == "cfg_attr"
	switch {
	case neverBuilt.MatchString(text), adds && strings.Contains(text, "all()ignore"), text == "#[cfg_attr(testignore)]":
		return []Skip{{Node: mark, Reason: mark.Text()}}
	case isFeatureGate(mark) && strings.Contains(text, "feature"):
		return []Skip{{Node: mark, Condition: mark.Text(), Feature: mark.First(String).StringValue()}}
	case isFeatureGate(mark), adds && strings.Contains(text, "ignore"):
		return []Skip{{Node: mark, Condition: mark.Text()}}
	}
	return nil
}
