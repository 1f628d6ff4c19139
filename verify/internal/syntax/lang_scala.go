package syntax

func scala() Language {
	return Language{
		name: "Scala", endings: ".scala", traits: Code | Product | SlashComments,
		Tests: Tests{Endings: []string{"Spec.scala"}},
	}
}
