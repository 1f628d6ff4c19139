package commits

import "gitpf/internal/lazy"

// A word joiner cannot be seen, and parts what a host would read as one word.
const joiner = "\u2060"

const (
	mentionSign   = lazy.Regexp(`(^|[^\pL\pN])(@)([\pL\pN_])`)
	referenceSign = lazy.Regexp(`(?i)([#!]|\bGH-)(\d)`)
	closingWord   = lazy.Regexp(`(?i)\b(cl|f|re|im)((?:os|ix|solv|open|plement)(?:e|es|ed|s|ing)?:?\s+(?:issues?\s+)?\S*(?:[#!]\d|/issues/\d|/work_items/\d|[A-Z]-\d))`)
)

// Unlinked keeps a text from mentioning a person, referring to an issue or closing one, when a host shows it.
func Unlinked(text string) string {
	text = Unclosing(text)
	text = mentionSign.ReplaceAllString(text, "$1$2"+joiner+"$3")
	return referenceSign.ReplaceAllString(text, "$1"+joiner+"$2")
}

// Unclosing does only the last, for code: a host may heed "fixes #1" there too, and so does a squash that quotes it.
func Unclosing(text string) string {
	return closingWord.ReplaceAllString(text, "$1"+joiner+"$2")
}
