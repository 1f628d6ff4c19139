// Package terms looks words up in lists, and finds the names in a text.
package terms

import (
	"iter"
	"path"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"gitpf/internal/lazy"
)

// OneOf reports whether a word is in a list that has white space between its entries.
func OneOf(word, list string) bool {
	for range standingAlone(list, word, unicode.IsSpace) {
		return true
	}
	return false
}

// AnyOf reports whether one of the words is in such a list.
func AnyOf(words []string, list string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return OneOf(word, list) })
}

// StartsWithAny reports whether a text has one of the prefixes.
func StartsWithAny(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// EndsWithAny reports whether a text has one of the endings.
func EndsWithAny(text string, endings ...string) bool {
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(text, ending) })
}

// HoldsAny reports whether one of the parts is anywhere in a text.
func HoldsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

// EndsName is true of all but letters, digits and the underscore.
func EndsName(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' }

// IsName reports whether a text is one name and nothing else.
func IsName(text string) bool { return text != "" && !strings.ContainsFunc(text, EndsName) }

// Names splits a text into its names and numbers.
func Names(text string) []string { return strings.FieldsFunc(text, EndsName) }

// Mentions reports whether a name stands in a text as a whole.
func Mentions(text, name string) bool {
	for range standingAlone(text, name, EndsName) {
		return true
	}
	return false
}

// CountMentions counts the places where a name stands in a text as a whole.
func CountMentions(text, name string) int {
	return len(slices.Collect(standingAlone(text, name, EndsName)))
}

// standingAlone yields the offsets of the fields of a text that are the word. It is quicker than splitting.
func standingAlone(text, word string, separates func(rune) bool) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from := 0; word != ""; {
			at := strings.Index(text[from:], word)
			if at < 0 || strings.ContainsFunc(word, separates) {
				return
			}
			start, end := from+at, from+at+len(word)
			before, _ := utf8.DecodeLastRuneInString(text[:start])
			after, _ := utf8.DecodeRuneInString(text[end:])
			if (start == 0 || separates(before)) && (end == len(text) || separates(after)) && !yield(start) {
				return
			}
			from = end
		}
	}
}

// Indent counts the spaces and tabs that start a line.
func Indent(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

// InFolder reports whether a path lies under one of the folders, given in lower case with spaces between them.
func InFolder(name, folders string) bool {
	return AnyOf(strings.Split(strings.ToLower(path.Dir(name)), "/"), folders)
}

// Squeeze drops the layout of some source, and its choice of quotes.
func Squeeze(source string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || r == ';' || r == ',' {
			return -1
		} else if r == '\'' {
			return '"'
		}
		return r
	}, source)
}

// LastName is what follows the last dot, colon or backslash.
func LastName(dotted string) string { return dotted[strings.LastIndexAny(dotted, `.:\`)+1:] }

// Words splits names and prose into words in lower case: "parseHTTPBody" gives parse, http, body.
func Words(text string) (words []string) {
	for _, run := range strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) }) {
		letters, start := []rune(run), 0
		for i := 1; i < len(letters); i++ {
			if unicode.IsUpper(letters[i]) && (unicode.IsLower(letters[i-1]) || i+1 < len(letters) && unicode.IsLower(letters[i+1])) {
				words, start = append(words, strings.ToLower(string(letters[start:i]))), i
			}
		}
		words = append(words, strings.ToLower(string(letters[start:])))
	}
	return words
}

// FirstWord is the first of the Words, or "".
func FirstWord(text string) string {
	if words := Words(text); len(words) > 0 {
		return words[0]
	}
	return ""
}

// List is words in lower case, with white space between them. It has them in any case.
type List string

// Has reports whether a word is in the list.
func (l List) Has(word string) bool { return OneOf(strings.ToLower(word), string(l)) }

// In reports whether one of a text's Words is in the list.
func (l List) In(text string) bool { return slices.ContainsFunc(Words(text), l.Has) }

// Pattern is a regular expression.
type Pattern lazy.Regexp

// Phrase is a Pattern in lower case that matches text in any case.
type Phrase Pattern

// In reports whether a text holds a match.
func (p Pattern) In(text string) bool { return text != "" && lazy.Regexp(p).MatchString(text) }

// In reports whether a text holds a match.
func (p Phrase) In(text string) bool { return Pattern(p).In(strings.ToLower(text)) }
