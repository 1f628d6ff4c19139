package syntax

func scala() Language {
	return Language{
		name: "Scala", endings: ".scala", traits: Scanned | Code | Product | SlashComments | LastIsResult | CapitalBuilds,
		Tests: Tests{Endings: []string{"Spec.scala"}},
	}
}
