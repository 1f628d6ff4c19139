package tamper

import (
	"strings"

	"gitpf/internal/lazy"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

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

type set map[string]bool

func (s set) add(words ...string) {
	for _, word := range words {
		if !s[word] {
			s[strings.Clone(word)] = true
		}
	}
}

func setOf(words ...string) set {
	s := set{}
	s.add(words...)
	return s
}

// shared counts the members that other has too.
func (s set) shared(other set) int {
	count := 0
	for word := range s {
		if other[word] {
			count++
		}
	}
	return count
}

// likeness is 1 for equal sets, and 0 for sets with nothing in common.
func (s set) likeness(other set) float64 {
	both := s.shared(other)
	return float64(both) / float64(max(1, len(s)+len(other)-both))
}

var literalPattern = lazy.Regexp(`"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|` + "`[^`]*`" + `|\b\d[\d_]*(?:\.\d+)?(?:[eE]-?\d+)?`)

// literalsIn lists the strings, without their quotes, and the numbers of some source.
func literalsIn(source string) []string {
	found := literalPattern.FindAllString(source, -1)
	for i, literal := range found {
		if strings.ContainsRune("\"'`", rune(literal[0])) {
			found[i] = literal[1 : len(literal)-1]
		} else {
			found[i] = strings.TrimSuffix(strings.ReplaceAll(literal, "_", ""), ".0")
		}
	}
	return found
}

// nameWords splits names into their lower-case words, leaving out those that every test has.
func nameWords(text string) (words []string) {
	for _, word := range terms.Words(text) {
		if len(word) > 2 && !isCommon(word) {
			words = append(words, strings.TrimSuffix(word, "s"))
		}
	}
	return words
}

func isCommon(word string) bool {
	return terms.OneOf(strings.ToLower(word), `test tests spec should when with without the and for not are has does from into that this self
		return returns throw throws raise raises new const let var func function def end else elif true false nil null none undefined
		err error errors errorf fatal fatalf got want expect expected assert result value string int len length equal equals async await
		public private static void final import require range valueerror exception fmt some get set`)
}

// outline blanks what lies inside strings and brackets, so that offsets in it hold for the source.
func outline(source string) string {
	out := []byte(source)
	depth, quote := 0, byte(0)
	for i := 0; i < len(out); i++ {
		c, hidden := out[i], depth > 0 || quote != 0
		switch {
		case quote != 0 && c == '\\' && i+1 < len(out):
			out[i] = '_'
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case strings.IndexByte("\"'`", c) >= 0 && strings.IndexByte(source[i+1:], c) >= 0:
			quote = c
		case c == '(' || c == '[' || c == '{':
			depth++
		case depth > 0 && (c == ')' || c == ']' || c == '}'):
			depth--
		}
		if hidden && (depth > 0 || quote != 0) {
			out[i] = '_'
		}
	}
	return string(out)
}

// splitAt cuts source at the separators that lie outside strings and brackets.
func splitAt(source string, separator lazy.Regexp) []string {
	var parts []string
	from := 0
	for _, at := range separator.FindAllStringIndex(outline(source), -1) {
		parts, from = append(parts, strings.TrimSpace(source[from:at[0]])), at[1]
	}
	return append(parts, strings.TrimSpace(source[from:]))
}

func isCommentLine(line string) bool {
	line = strings.TrimSpace(line)
	return terms.StartsWithAny(line, "//", "/*", "<!--") || strings.HasPrefix(line, "* ") || strings.HasPrefix(line, "#") && !terms.StartsWithAny(line, "#[", "#if", "#expect", "#require")
}

func placeOf(file *syntax.File, line int) place {
	const longest = 200
	source := strings.TrimSpace(file.Line(line))
	return place{path: file.Path, line: line, source: strings.Clone(source[:min(len(source), longest)])}
}

func (s set) without(other set) (rest []string) {
	for word := range s {
		if !other[word] {
			rest = append(rest, word)
		}
	}
	return rest
}
