package syntax

func csharp() Language {
	return Language{
		name: "C#", endings: ".cs", traits: Scanned | TextTests | Code | Product | SlashComments | Semicolons,
		Generated: []string{".g.cs", ".Designer.cs"}, Tests: Tests{Endings: []string{"Test.cs", "Tests.cs"}},
	}
}
