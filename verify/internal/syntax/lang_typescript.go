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
		if declared := n.Field("declaration"); declared != nil {
			n = declared
		}
		return !n.Is(Import) && !n.hasToken("type") && !terms.OneOf(n.Kind(), "interface_declaration ambient_declaration")
	})
}
