package stubs

import (
	"slices"
	"strings"

	"gitpf/verify/internal/terms"
)

// mutedCalls returns the last names of the calls that a comment holds as code.
func (s *source) mutedCalls(r remark) (names []string) {
	for line := range strings.Lines(r.text) {
		line = strings.Trim(line, "/*#- \t\n")
		code, _ := lex(s.File, line, 0, len(line))
		if !isCode(code) {
			continue
		}
		for i, t := range code {
			if next := code.at(i + 1); t.kind == word && next.is("(") && next.start == t.end {
				names = append(names, t.text)
			}
		}
	}
	return names
}

// isCode tells a statement from a sentence, in which plain words stand side by side.
func isCode(line tokens) bool {
	pairs := 0
	for i, t := range line {
		if t.kind == word && line.at(i+1).kind == word && !inertWords.Has(t.text) && !throwWords.Has(t.text) && !t.is("if", "for", "in") {
			pairs++
		}
	}
	last := line.at(len(line) - 1)
	return !line.at(1).is(":") && (last.is(";") && pairs <= 1 || pairs == 0 && (last.opens() || last.closes() || line.find("=", ":=") > 0 || line.at(0).is("return")))
}

// holdsCode reports whether a line of a comment is a statement.
func (s *source) holdsCode(r remark) bool {
	prose := r.prose()
	code, _ := lex(s.File, prose, 0, len(prose))
	return isCode(code) || len(s.mutedCalls(r)) > 0
}

// mutesMainStep reports whether the comment holds a call that the code no longer makes, though the function
// is named for it, or goes on to report it as done.
func (n note) mutesMainStep() bool {
	const reach = 300
	if n.isLong() {
		return false
	}
	live, after := n.code(n.body), n.code(span{n.at.end, max(n.at.end, min(n.body.end, n.at.end+reach))})
	return slices.ContainsFunc(n.mutedCalls(n.at), func(name string) bool {
		verb := terms.FirstWord(name)
		if slices.ContainsFunc(live, func(t token) bool { return t.kind == word && terms.FirstWord(t.text) == verb }) || outputWords.Has(verb) {
			return false
		}
		return verb == n.verb() && effectVerbs.Has(verb) || after.claim(verb)
	})
}

// claim reports whether a message says that the work of a verb is under way or done.
func (ts tokens) claim(verb string) bool {
	if len(verb) < 3 {
		return false
	}
	stems := []string{verb, verb[:len(verb)-1], verb[:len(verb)-1] + "i", verb + verb[len(verb)-1:]}
	claims := func(word string) bool {
		return slices.ContainsFunc(stems, func(stem string) bool { return word != verb && (word == stem+"ing" || word == stem+"ed") })
	}
	return slices.ContainsFunc(ts, func(t token) bool {
		return t.kind == quoted && slices.ContainsFunc(terms.Words(t.text), claims) && !successDenial.In(t.text)
	})
}
