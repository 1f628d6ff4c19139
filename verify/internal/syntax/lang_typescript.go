package syntax

import (
	"slices"

	grammar "github.com/tree-sitter/tree-sitter-typescript/bindings/go"

	"gitpf/verify/internal/terms"
)

func typescript() Language {
	l := javascript()
	l.name, l.endings, l.grammar = "TypeScript", ".ts .mts .cts", grammar.LanguageTypescript
	l.some = map[Trait]string{DrawsText | Serverless: ".ts", ListsRunners: ".ts .mts"}
	l.Generated, l.Tests.TypeTests = []string{"_pb.ts", ".generated.ts", ".gen.ts"}, true
	l.Tests.Checks = func(n *Node) bool { return terms.OneOf(n.Kind(), "type_arguments satisfies_expression") }
	l.runsAs, l.Probing, l.IsInert = "JavaScript", scriptProbing("function $Npass<T,>(id: number, value: T): T"), onlyHasTypes
	l.IsErased = isErased
	l.Parser = func(_ *File, path string) string {
		return `node -e 'let ts; try { ts = require("typescript") } catch {} const file = process.argv[1]; ` +
			`for (const fault of ts?.createSourceFile?.(file, fs.readFileSync(file, "utf8"), 99).parseDiagnostics ?? []) { console.error(fault.messageText); process.exitCode = 1 }' ` + path
	}
	return l
}

func tsx() Language {
	l := typescript()
	l.name, l.endings, l.grammar, l.traits, l.some = "TSX", ".tsx", grammar.LanguageTSX, l.traits|JSX|BindsHandlers, nil
	return l
}

func onlyHasTypes(f *File) bool {
	return terms.EndsWithAny(f.Path, ".d.ts", ".d.mts", ".d.cts") || f.Root() != nil && !slices.ContainsFunc(f.Root().Children(), func(n *Node) bool {
		return !n.Is(Import) && !isErased(n)
	})
}

// isErased tells what the compiler leaves out of the program.
func isErased(n *Node) bool {
	switch kind := n.Kind(); kind {
	case "export_statement", "import_statement", "import_specifier", "export_specifier":
		return n.hasToken("type") || isErased(n.Field("declaration"))
	default:
		return terms.OneOf(kind, "type_alias_declaration interface_declaration ambient_declaration function_signature method_signature "+
			"type_annotation type_predicate_annotation asserts_annotation type_parameters type_arguments implements_clause")
	}
}
