package stubs

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"gitpf/internal/lazy"
)

// pattern returns a test for a regular expression.
func pattern(source string) func(string) bool {
	compiled := lazy.Regexp(source)
	return func(text string) bool { return text != "" && compiled().MatchString(text) }
}

// phrases is a pattern in lower case, which matches text in any case.
func phrases(source string) func(string) bool {
	matches := pattern(source)
	return func(text string) bool { return matches(strings.ToLower(text)) }
}

// oneOf returns a test for the words of a list in lower case, which matches them in any case.
func oneOf(list string) func(string) bool {
	set := sync.OnceValue(func() map[string]bool {
		words := map[string]bool{}
		for word := range strings.FieldsSeq(list) {
			words[word] = true
		}
		return words
	})
	return func(word string) bool { return set()[strings.ToLower(word)] }
}

// wordsOf splits names and prose into words in lower case: "parseHTTPBody" gives parse, http, body.
func wordsOf(text string) []string {
	var words []string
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

func hasWord(text string, test func(string) bool) bool {
	return slices.ContainsFunc(wordsOf(text), test)
}

func firstWord(text string) string {
	if words := wordsOf(text); len(words) > 0 {
		return words[0]
	}
	return ""
}

func isCapitalized(name string) bool { return name != "" && name[0] >= 'A' && name[0] <= 'Z' }

// mentions reports whether a name stands in the text as a whole word.
func mentions(text, name string) bool { return countMentions(text, name) > 0 }

func countMentions(text, name string) int {
	count := 0
	for word := range strings.FieldsFuncSeq(text, isSeparator) {
		if word == name {
			count++
		}
	}
	return count
}

func isSeparator(r rune) bool { return r < 0x80 && !isWordByte(byte(r)) }

func isWordByte(b byte) bool {
	return b == '_' || b >= 0x80 || b >= '0' && b <= '9' || b|0x20 >= 'a' && b|0x20 <= 'z'
}
