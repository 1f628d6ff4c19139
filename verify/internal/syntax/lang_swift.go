package syntax

func swift() Language {
	return Language{
		name: "Swift", endings: ".swift", Tests: Tests{Endings: []string{"Test.swift", "Tests.swift"}},
		traits: Scanned | TextTests | Code | Product | SlashComments | LastIsResult | CapitalBuilds | NativeViews | DrawsText | BindsHandlers,
	}
}
