package stubs

import (
	"slices"
	"strings"

	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

// scanner finds the functions of a brace language that has no grammar.
type scanner struct {
	*source
	all    tokens
	wanted func(first, last int) bool
}

func (s *source) scan(wanted func(first, last int) bool) {
	code, comments := lex(s.File, s.Text, 0, len(s.Text))
	for _, t := range comments {
		s.addRemark(span{t.start, t.end})
	}
	if s.Has(syntax.Commands) && wanted(1, s.LineCount()) {
		// What stands outside the functions runs too.
		all := span{0, len(s.Text)}
		script := &function{source: s, name: "the script", whole: all, body: all}
		for _, statement := range (scanner{source: s}).split(code) {
			script.statements = append(script.statements, cover(statement))
		}
		s.functions = append(s.functions, script)
	}
	scanner{s, code, wanted}.members(code, function{source: s}, 0)
}

// members reads the declarations of a file, namespace or type. Each function starts as a copy of outer.
func (s scanner) members(code tokens, outer function, depth int) {
	const deepestType = 8
	for _, member := range s.split(code) {
		open := member.find("{", "=>", "=")
		if open <= 0 {
			continue
		}
		head, body := member[:open], member[open+1:]
		if member[open].is("{") {
			body = member[open+1 : max(open+1, member.closer(open))]
		}
		keyword := slices.IndexFunc(head, func(t token) bool { return t.kind == word && typeKeywords.Has(t.text) && !isCapitalized(t.text) })
		list := parameterList(head)
		switch {
		case member[open].is("{") && (head[0].is("namespace") || keyword >= 0 && (list < 0 || keyword == list-2 && !head[keyword].is("object"))):
			inner := outer
			if keyword >= 0 {
				inner.owner, inner.ownerHeader, inner.ownerDoc = head.at(keyword+1).text, s.text(cover(head)), s.docBefore(head[0].start)
			}
			if depth < deepestType {
				s.members(body, inner, depth+1)
			}
		case list > 0 || head[0].is("function") && len(head) == 2, member[open].is("=>") && body.at(0).is("throw"):
			s.addFunction(outer, member, open, body)
		case member[open].is("{") && head.find("var") >= 0 && todoTag.In(s.text(cover(member))) && !strings.Contains(s.text(cover(head)), "some "):
			// A computed property may rightly be constant, so only its comment can give it away.
			s.addFunction(outer, member, open, body)
		case member[open].is("=") && len(body) > 0:
			s.constants[head[open-1].text] = cover(body)
		}
	}
}

func (s scanner) addFunction(f function, member tokens, open int, body tokens) {
	head := member[:open]
	f.whole, f.body = cover(member), cover(member[open:])
	f.name, f.header, f.doc = head[open-1].text, s.text(cover(head)), s.docBefore(head[0].start)
	if list := parameterList(head); list > 0 {
		name := nameBefore(head, list)
		f.name, f.parameters = name.text, parameterNames(head[list+1:max(list+1, head.closer(list))])
		f.whole.start = name.start
	} else if keyword := head.find("var"); keyword >= 0 {
		f.name = head.at(keyword + 1).text
	}
	f.bareResult = !member[open].is("{") && !body.at(0).is("{")
	if !member[open].is("{") && !f.bareResult {
		body = body[1:max(1, body.closer(0))]
	}
	for _, statement := range s.split(body) {
		f.statements = append(f.statements, cover(statement))
	}
	if s.wanted(f.line(), f.lastLine()) {
		s.functions = append(s.functions, &f)
	}
}

func cover(code tokens) span { return span{code[0].start, code[len(code)-1].end} }

// parameterList finds the bracket that opens a declaration's parameters, or returns -1.
func parameterList(head tokens) int {
	for i := 0; i < len(head); i++ {
		if !head[i].opens() {
			continue
		}
		if name := nameBefore(head, i); head[i].is("(") && name.kind == word && !head.at(i-2).is("@", ".") {
			if controlWords.Has(name.text) && !isCapitalized(name.text) {
				return -1
			}
			return i
		}
		i = head.closer(i)
	}
	return -1
}

// nameBefore skips type parameters.
func nameBefore(head tokens, list int) token {
	if head.at(list - 1).is(">") {
		for list > 0 && !head.at(list).is("<") {
			list--
		}
	}
	return head.at(list - 1)
}

// parameterNames takes the word before a colon, a default or a comma.
func parameterNames(list tokens) (names []string) {
	for len(list) > 0 {
		one := list
		if comma := list.find(","); comma >= 0 {
			one, list = list[:comma], list[comma+1:]
		} else {
			list = nil
		}
		if end := one.find(":", "="); end >= 0 {
			one = one[:end]
		}
		if name := one.at(len(one) - 1); name.kind == word {
			names = append(names, name.text)
		}
	}
	return names
}

// split cuts code into statements or declarations.
func (s scanner) split(code tokens) (parts []tokens) {
	start := 0
	for i := 0; i < len(code); i++ {
		if code[i].opens() {
			i = code.closer(i)
		}
		last, next := code[i], code.at(i+1)
		ends := i+1 == len(code) || last.is(";") || last.is("}") && !continuations.Has(next.text)
		if !ends && strings.Contains(s.Text[last.end:next.start], "\n") {
			annotation := code[start].is("@") && parameterList(code[start:i+1]) < 0
			ends = code[start].is("#") || !s.Has(syntax.Semicolons) && !annotation && !next.is("{") && !continuations.Has(next.text) && !last.is("=", ",", "->")
		}
		if ends {
			parts, start = append(parts, code[start:i+1]), i+1
		}
	}
	return parts
}

const (
	typeKeywords  terms.List = `class struct interface protocol extension enum record trait object actor mixin`
	controlWords  terms.List = `if else for foreach while switch catch using lock return new guard do try when fixed await throw case match base this super`
	continuations terms.List = `else catch finally ; , . ) = ?? ?.`
)
