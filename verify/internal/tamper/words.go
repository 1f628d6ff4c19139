package tamper

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"gitpf/verify/internal/syntax"
)

// pattern compiles an expression when it is first used.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

func anyEntry(list string, matches func(string) bool) bool {
	for entry := range strings.FieldsSeq(list) {
		if matches(entry) {
			return true
		}
	}
	return false
}

// oneOf and its kin take a list with spaces between the entries.
func oneOf(word, list string) bool {
	return anyEntry(list, func(entry string) bool { return entry == word })
}

func startsWithAny(text, list string) bool {
	return anyEntry(list, func(entry string) bool { return strings.HasPrefix(text, entry) })
}

func endsWithAny(text, list string) bool {
	return anyEntry(list, func(entry string) bool { return strings.HasSuffix(text, entry) })
}

func holdsAny(text, list string) bool {
	return anyEntry(list, func(entry string) bool { return strings.Contains(text, entry) })
}

func hasAny(words []string, list string) bool {
	return anyEntry(list, func(entry string) bool { return slices.Contains(words, entry) })
}

func identifiers(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' })
}

func lastWord(dotted string) string { return dotted[strings.LastIndexAny(dotted, `.:\`)+1:] }

// plain folds the spellings of one name: assert_equal, assertEqual, ASSERT_EQUAL.
func plain(name string) string {
	return strings.ToLower(strings.ReplaceAll(strings.TrimRight(name, "?!"), "_", ""))
}

// spelled is a node's source, without what a formatter may change.
func spelled(node *syntax.Node) string { return strings.Join(node.Tokens(), " ") }

// condition returns what an If tests.
func condition(branch *syntax.Node) *syntax.Node {
	if found := branch.Field("condition"); found != nil {
		return found.Unwrap()
	}
	if parts := branch.Children(); len(parts) > 1 && branch.Kind() == "conditional_expression" {
		return parts[1].Unwrap()
	}
	return nil
}
