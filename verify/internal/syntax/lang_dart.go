package syntax

func dart() Language {
	return Language{
		name: "Dart", endings: ".dart", Tests: Tests{Line: `(?m)^\s*test(?:Widgets)?\(\s*["']`},
		traits: Code | Product | SlashComments | CapitalBuilds | NativeViews | DrawsText | BindsHandlers,
	}
}
