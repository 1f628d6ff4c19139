package stubs

import (
	"slices"
	"strings"

	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

type tokenKind uint8

const (
	symbol tokenKind = iota
	word
	number
	quoted
	comment
)

// token is a piece of source. The text of a quoted one has no quotes.
type token struct {
	kind       tokenKind
	text       string
	start, end int
}

func (t token) is(texts ...string) bool { return t.kind != quoted && slices.Contains(texts, t.text) }

func (t token) opens() bool  { return t.is("(", "[", "{") }
func (t token) closes() bool { return t.is(")", "]", "}") }

// tokens is a run of code. Reading past either end gives an empty token.
type tokens []token

func (ts tokens) at(i int) token {
	if i < 0 || i >= len(ts) {
		return token{}
	}
	return ts[i]
}

func cover(code tokens) span { return span{code[0].start, code[len(code)-1].end} }

// closer finds the bracket that closes the one at i, or the last token.
func (ts tokens) closer(i int) int {
	for depth := 0; i < len(ts); i++ {
		if ts[i].opens() {
			depth++
		} else if ts[i].closes() {
			if depth--; depth <= 0 {
				return i
			}
		}
	}
	return len(ts) - 1
}

// find returns the first of the texts outside brackets, or -1.
func (ts tokens) find(texts ...string) int {
	for i := 0; i < len(ts); i++ {
		if ts[i].is(texts...) {
			return i
		} else if ts[i].opens() {
			i = ts.closer(i)
		}
	}
	return -1
}

// chain reads a dotted name from i, and returns the index after it.
func (ts tokens) chain(i int) (names []string, next int) {
	for ts.at(i).kind == word {
		names = append(names, ts[i].text)
		if i++; !ts.at(i).is(".", "::", "->", "?.", `\`) || ts.at(i+1).kind != word {
			break
		}
		i++
	}
	return names, i
}

func (ts tokens) String() string {
	var text strings.Builder
	for _, t := range ts {
		if !t.is(";", ",") {
			text.WriteString(t.text + " ")
		}
	}
	return text.String()
}

// lex splits text[from:to], which is in the language of a file, into code and comments.
func lex(file *syntax.File, text string, from, to int) (code, comments tokens) {
	for at := from; at < to; {
		if text[at] <= ' ' || text[at] == '$' && !strings.HasPrefix(text[at:to], "$(") {
			at++
			continue
		}
		kind, length := measure(file, text[at:to], at > 0 && text[at-1] > ' ')
		t := token{kind: kind, text: text[at : at+length], start: at, end: at + length}
		if at += length; kind == comment {
			comments = append(comments, t)
			continue
		}
		if file.Has(syntax.DotJoins) && t.is(".") {
			t.text = "+"
		}
		if kind == quoted {
			t.text = strings.Trim(t.text, t.text[:1])
			if last := code.at(len(code) - 1); last.end == t.start && last.is("f", "r", "b", "u", "rf", "L", "@") {
				code = code[:len(code)-1]
			}
		}
		code = append(code, t)
	}
	return code, comments
}

// measure reads the token that starts rest. It is glued if no space stands before it.
func measure(file *syntax.File, rest string, glued bool) (tokenKind, int) {
	through := func(from int, end string) int {
		if at := strings.Index(rest[from:], end); at >= 0 {
			return from + at + len(end)
		}
		return len(rest)
	}
	lineComment := "//"
	if file.Has(syntax.HashComments) {
		lineComment = "#"
	} else if file.Has(syntax.DashComments) {
		lineComment = "--"
	}
	switch first := rest[0]; {
	case strings.HasPrefix(rest, lineComment) && (first != '#' || !glued):
		return comment, len(strings.TrimSuffix(rest[:through(0, "\n")], "\n"))
	case lineComment != "#" && strings.HasPrefix(rest, "/*"):
		return comment, through(2, "*/")
	case strings.HasPrefix(rest, `"""`), strings.HasPrefix(rest, "'''"):
		return quoted, through(3, rest[:3])
	case first == '`':
		return quoted, through(1, "`")
	case first == '"', first == '\'' && !file.Has(syntax.Lifetimes):
		for i := 1; i < len(rest) && rest[i] != '\n'; i++ {
			switch rest[i] {
			case first:
				return quoted, i + 1
			case '\\':
				i++
			}
		}
	case isWordByte(first):
		length, numeric := 1, first <= '9'
		for length < len(rest) && (isWordByte(rest[length]) || numeric && rest[length] == '.') {
			length++
		}
		if numeric {
			return number, length
		}
		return word, length
	case len(rest) > 2 && threeByteTokens.Has(rest[:3]):
		return symbol, 3
	case len(rest) > 1 && twoByteTokens.Has(rest[:2]):
		return symbol, 2
	}
	return symbol, 1
}

func isCapitalized(name string) bool { return name != "" && name[0] >= 'A' && name[0] <= 'Z' }

func isWordByte(b byte) bool {
	return b == '_' || b >= 0x80 || b >= '0' && b <= '9' || b|0x20 >= 'a' && b|0x20 <= 'z'
}

const (
	twoByteTokens   terms.List = `:: -> => := == != <= >= && || ?. ?? += -= *= /= |= ++ -- <- << %= &= ^= =~ .=`
	threeByteTokens terms.List = `=== !== <=> ||= &&= ??= <<= >>=`
)
