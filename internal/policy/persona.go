package policy

// Persona chooses an agent's voice. What is empty is left to the agent.
type Persona struct {
	Theme, Style                          string
	Verbosity, Formality, Humor, EmojiUse string
}

// readPersona only warns, since a matter of taste must never stop a gate.
func readPersona(top field) Persona {
	var persona Persona
	var section field
	if !top.tolerate(func() { section = top.get("persona"); section.pairs() }) {
		return persona
	}
	read := func(into *string, key string) {
		var text string
		valid := section.tolerate(func() {
			f := section.get(key)
			if text = f.asText(); text != "" && f.key().words != "" {
				text = f.asChoice()
			}
		})
		if valid {
			*into = text
		}
	}
	read(&persona.Theme, "theme")
	read(&persona.Style, "style")
	read(&persona.Verbosity, "verbosity")
	read(&persona.Formality, "formality")
	read(&persona.Humor, "humor")
	read(&persona.EmojiUse, "emoji_use")
	return persona
}
