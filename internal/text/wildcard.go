package text

import "strings"

// Matches reports whether a pattern fits the whole of a text. Its wildcard stands for any run of characters, and nothing else is special.
func Matches(pattern, wildcard, text string) bool {
	pieces := strings.Split(pattern, wildcard)
	if len(pieces) == 1 {
		return pattern == text
	}
	rest, found := strings.CutPrefix(text, pieces[0])
	for _, piece := range pieces[1 : len(pieces)-1] {
		if found {
			_, rest, found = strings.Cut(rest, piece)
		}
	}
	return found && strings.HasSuffix(rest, pieces[len(pieces)-1])
}
