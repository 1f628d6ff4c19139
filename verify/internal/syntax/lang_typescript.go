package syntax

import (
	grammar "github.com/tree-sitter/tree-sitter-typescript/bindings/go"

	"gitpf/verify/internal/terms"
)

func typescript() Language {
	l := javascript()
	l.name, l.endings, l.grammar = "TypeScript", ".ts .mts .cts", grammar.LanguageTypescript
	l.some = map[Trait]string{DrawsText | Serverless: ".ts", ListsRunners: ".ts .mts"}
	l.Generated, l.Tests.TypeTests = []string{"_pb.ts", ".generated.ts", ".gen.ts"}, true
	l.Tests.Checks = func(n *Node) bool { return terms.OneOf(n.Kind(), "type_arguments satisfies_expression") }
	return l
}

func tsx() Language {
	l := typescript()
	l.name, l.endings, l.grammar, l.traits, l.some = "TSX", ".tsx", grammar.LanguageTSX, l.traits|JSX|BindsHandlers, nil
	return l
}
