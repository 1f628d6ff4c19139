package stubs

import (
	"strings"

	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

// branch is the kind of construct that holds a line.
type branch int

const (
	// unconditional lines are always reached.
	unconditional branch = iota
	// namedCase handles one value that the code names.
	namedCase
	// conditional is any other branch: a guard, a default, a loop or a handler of errors.
	conditional
)

// branchAt reads by indentation what holds an offset of a function, and returns the line that opens it.
func (f *function) branchAt(offset int) (branch, int) {
	const farthest = 200
	number := f.LineAt(offset)
	line := f.Line(number)
	indent, opening := terms.Indent(line), f.LineAt(f.body.start)
	if f.Text[min(f.body.start, len(f.Text)-1)] != '{' {
		opening = f.line()
	}
	for at := number; at > opening && at > number-farthest; at-- {
		text := strings.TrimSpace(f.Line(at))
		if depth := terms.Indent(f.Line(at)); at == number || text != "" && text != "{" && depth < indent {
			switch indent = depth; {
			case fallbackLabel.In(text):
				return conditional, at
			case caseLabel.In(text):
				return namedCase, at
			case conditionLine.In(text) && (at != number || !strings.ContainsAny(text[:1], "/#")):
				return conditional, at
			}
		}
	}
	return unconditional, 0
}

// isEmptyArm reports whether a loop or a condition, other than one for failures, holds only comments.
func (f *function) isEmptyArm(opening int) bool {
	return !failureHandling.In(f.Line(opening)) && holdsOnly(f.File, opening, fillerLine.In)
}

// holdsOnly reports whether there are lines below an opening one, and each is a comment or passes the test.
func holdsOnly(file *syntax.File, opening int, test func(string) bool) bool {
	const longest = 20
	for at := opening + 1; at < opening+longest; at++ {
		switch line := strings.TrimSpace(file.Line(at)); {
		case at > file.LineCount(), line != "" && line != "{" && terms.Indent(file.Line(at)) <= terms.Indent(file.Line(opening)):
			return at > opening+1
		case line != "" && !commentLine.In(line) && !test(line):
			return false
		}
	}
	return false
}

// armIsIdle reports whether the lines below a case label do no work.
func (f *function) armIsIdle(label int) bool {
	const longestArm = 12
	var b body
	e := &evaluator{function: f, handler: f.isRoute(), locals: map[string]value{}}
	for at := label + 1; at <= f.lastLine(); at++ {
		line := f.Line(at)
		if strings.TrimSpace(line) != "" && terms.Indent(line) <= terms.Indent(f.Line(label)) {
			return at > label+1 && b.idle() && !b.result.state && !b.result.refuses && !b.throws
		}
		code, _ := lex(f.File, strings.TrimRight(line, "; "), 0, len(strings.TrimRight(line, "; ")))
		if at > label+longestArm || len(code) > 0 && !code[0].is("break", "continue") && (code.find("=", ":=") >= 0 || !e.absorb(&b, code, f.Has(syntax.LastIsResult))) {
			return false
		}
	}
	return b.idle() && !b.result.state && !b.result.refuses && !b.throws
}

const (
	fallbackLabel terms.Pattern = `^(\} ?)?(default\b|else\s*(\{|:|->|$)|_\s*(=>|if\b)|case _|\*\)|(other|\w*unknown\w*) =>)`
	caseLabel     terms.Pattern = `^(case|when|is|in) |^[\w:.'"|, -]+(\([\w, .]*\)|\{[\w, .]*\})?\s*(=>|->)|^[\w|"-]+\)` +
		`|^(\} ?)?(else ?if|elif|elsif|if)\b[^&|]*[^!=]===? ?(["':]\w|[A-Z]\w+(\.|::)\w)[^&|]*$`
	conditionLine   terms.Pattern = `^(\} ?)?(if|else|elif|elsif|unless|guard|for|while|catch|except|rescue|switch|match)\b|\s(if|unless)\s`
	failureHandling terms.Phrase  = `\b(catch|except|rescue|default|else|err|error|nil|null|none)\b`
	fillerLine      terms.Pattern = `^(pass|\.\.\.|\{|:|NULL;|RETURN( (0|NULL|NEW|TRUE|FALSE))?;)$`
)
