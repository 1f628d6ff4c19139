package syntax

func shell() Language {
	return Language{
		name: "Bash", endings: ".sh .bash .zsh .bats", traits: Code | Commands | BareCalls, Tests: Tests{Endings: []string{".bats"}},
		some: map[Trait]string{Scanned | HashComments: ".sh .bash .zsh", TextTests: ".sh .bash .bats", Product: ".sh .bash"},
	}
}
