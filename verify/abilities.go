package verify

import (
	"path"

	"gitpf/verify/internal/syntax"
)

// Abilities is what can be added to the code of one language.
type Abilities struct {
	// Language is for people: a name, or a pattern for the files' ending. It is empty for what is no code.
	Language          string
	Probes, KnockOuts bool
}

// AbilitiesFor goes by a file's name.
func AbilitiesFor(name string) Abilities {
	language := syntax.LanguageOf(name)
	switch {
	case !language.Has(syntax.Grammar | syntax.Code):
		return Abilities{}
	case !language.Has(syntax.Grammar):
		return Abilities{Language: "*" + path.Ext(name)}
	}
	probes := language.Probing.Probe != nil
	return Abilities{Language: language.Family(), Probes: probes, KnockOuts: probes && language.Probing.KnockOut != nil}
}
