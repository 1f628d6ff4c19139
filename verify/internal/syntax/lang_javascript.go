package syntax

import (
	"path"
	"strings"

	grammar "github.com/tree-sitter/tree-sitter-javascript/bindings/go"

	"gitpf/internal/lazy"
	"gitpf/verify/internal/terms"
)

func javascript() Language {
	return Language{
		name: "JavaScript", endings: ".js .jsx .mjs .cjs", grammar: grammar.Language, traits: Web | Components | Exports | MutableFunctions,
		some: map[Trait]string{JSX | BindsHandlers: ".jsx", DrawsText: ".js", Serverless: ".js .mjs", ListsRunners: ".js .mjs .cjs"},
		roles: map[Role]string{
			FunctionRole: "generator_function_declaration method_definition function_signature method_signature abstract_method_signature",
			Lambda:       "function_expression generator_function", ClassRole: "abstract_class_declaration", Block: "statement_block",
			Member: "member_expression", Comment: "html_comment", If: "ternary_expression", Loop: "for_in_statement do_statement",
			Assignment: "field_definition public_field_definition", Binary: "binary_expression",
			Wrapper:    "parenthesized_expression non_null_expression lexical_declaration variable_declaration jsx_expression",
			Identifier: "identifier property_identifier private_property_identifier shorthand_property_identifier shorthand_property_identifier_pattern",
			Self:       "super", String: "template_string", Null: "undefined", Collection: "object", Element: "jsx_element jsx_self_closing_element",
		},
		Probing: scriptProbing("function $Npass(id, value)"), Loads: scriptLoads, Parser: nodeCheck,
		IsDirective: func(n *Node) bool {
			return terms.HoldsAny(n.Text(), "@ts-", "@jsx", "@jest-environment", "@vitest-environment", "/// <reference")
		},
		Generated: []string{"_pb.js", ".generated.js", ".min.js"}, LoadedByName: "gulpfile.js gatsby-node.js",
		Manifests: []Manifest{{"package.json", func(text string) bool { return packageEntry.MatchString(text) && !strings.Contains(text, `"start"`) }}},
		IsRoute: func(f *Function) bool {
			return f.takes("req request") && f.takes("res reply response") && !f.takes("next")
		},
		// A framework loads a page by its path, for its default export.
		IsEntry: func(f *File) bool {
			return terms.InFolder(f.Path, "pages app routes api layouts functions plugins middleware") && !terms.InFolder(f.Path, "components _components") &&
				strings.Contains(f.Text, "export default")
		},
		Reach: func(f *Function, _ string, inPage bool) (bool, bool) { return f.IsTopLevel() && !inPage, false },
		Column: func(text string) lazy.Regexp {
			if !terms.HoldsAny(text, "pgTable(", "mysqlTable(", "sqliteTable(") {
				return ""
			}
			return `^(\w+): (?:\w+\.)?(text|varchar|char|integer|int|bigint|serial|boolean|timestamp|date|uuid|jsonb?|real|numeric|decimal)\(`
		},
		Tests: Tests{
			InFile: func(f *File, onTestPath bool) bool {
				return onTestPath || strings.Contains(f.Text, "import.meta.vitest")
			},
			Calls: specCalls, Groups: specGroups, Subtests: true, SkipsIfFirst: true, UntypedCatch: true,
			IsSkip: func(c Call) bool {
				return terms.OneOf(c.Callee(), "this.skip t.skip t.todo ctx.skip context.skip test.skip test.fixme test.fail testInfo.skip pending skip")
			},
			// Those of AVA and tap.
			Asserts: func(c Call, parts []string) (bool, bool) {
				return terms.OneOf(c.Name, "assert is not true false truthy falsy deepEqual notDeepEqual like throws throwsAsync notThrows notThrowsAsync regex notRegex "+
					"snapshot pass fail equal equals notEqual ok notOk same strictSame strictEqual match rejects"), len(parts) == 2 && parts[0] == "t"
			},
		},
	}
}

var packageEntry = lazy.Regexp(`"(?:main|module|exports|types|bin)"\s*:`)

func scriptLoads(n *Node) []string {
	if !n.Is(String) || n.FieldName() != "source" && (!n.Parent.Is(Arguments) || !terms.OneOf(n.Parent.Parent.Field("function").Text(), "require import")) ||
		n.Parent.hasToken("type") {
		return nil
	}
	name, _, _ := strings.Cut(n.StringValue(), "?")
	if terms.EndsWithAny(name, ".js", ".mjs", ".cjs", ".jsx") {
		name = strings.TrimSuffix(name, path.Ext(name))
	}
	name += "{,.js,.jsx,.mjs,.cjs,.ts,.tsx,.mts,.cts,.json,/index.*}"
	if terms.StartsWithAny(name, "@/", "~/") {
		return n.File.Above(name[2:], "src/"+name[2:])
	} else if name[0] != '.' {
		return nil
	}
	return []string{n.File.Beside(name)}
}

func nodeCheck(f *File, quoted string) string {
	switch {
	// Node reads neither JSX nor Flow nor decorators.
	case f.Has(JSX) || f.Root().First(Element, Annotation) != nil || terms.HoldsAny(f.Text, "@flow", "/>", "</"):
		return ""
	case moduleSyntax.MatchString(f.Text):
		return "node --input-type=module --check <" + quoted
	}
	return "node --check " + quoted
}

var moduleSyntax = lazy.Regexp(`(?m)^(?:import|export)[\s{*]`)
