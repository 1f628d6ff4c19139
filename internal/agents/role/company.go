package role

import "strings"

// A line of a role or of a phase's instructions that starts with one of these holds only then.
const (
	withPerson = "With a person: "
	alone      = "Alone: "
)

// ForCompany keeps the lines of a text that hold for an agent with, or without, a person to talk to.
func ForCompany(text string, headless bool) string {
	holds, other := withPerson, alone
	if headless {
		holds, other = alone, withPerson
	}
	var kept strings.Builder
	for line := range strings.Lines(text) {
		words := strings.TrimLeft(line, "-* ")
		if !strings.HasPrefix(words, other) {
			kept.WriteString(strings.TrimSuffix(line, words) + strings.TrimPrefix(words, holds))
		}
	}
	return kept.String()
}
