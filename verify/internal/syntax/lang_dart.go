package syntax

func dart() Language {
	return Language{
		name: "Dart", endings: ".dart",
		traits: Scanned | TextTests | Code | Product | SlashComments | Semicolons | CapitalBuilds | NativeViews | DrawsText | BindsHandlers,
	}
}
