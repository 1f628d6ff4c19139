package stubs

import (
	"slices"
	"strings"
	"sync"

	"gitpf/internal/lazy"
	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

var marker = rule{
	Rule:     review.Rule{ID: "marker", Check: checkName, Summary: "A comment stands in for the work.", Fix: "Do what the comment describes, then remove it."},
	function: judgeMarker, text: []finder{findHollowBlocks, findEmptyClaims}, certain: true,
}

const inPlaceOfWork = "has a comment in place of the work"

// judgeMarker finds a comment that stands where the work should be.
func judgeMarker(s subject) verdict {
	var doubt verdict
	for _, r := range s.comments() {
		line := s.LineAt(r.start)
		if !s.owns(r.start) || !s.added(line) && !s.added(s.LineAt(r.end-1)) {
			continue
		}
		v := verdict{severity: s.weigh(r), line: line, says: inPlaceOfWork}
		if v.severity == review.Block {
			return v
		} else if v.found() && !doubt.found() {
			doubt = v
		}
	}
	admits := docAdmission.In(s.doc) || confession.In(s.doc) || todoTag.In(s.doc) && !improvement.In(s.doc) && s.does.hollow() && s.does.result.blank()
	if admits && s.does.idle() && !s.does.result.state && !s.does.throws && !s.isDeclaration() && !forSubclass.In(s.doc) && s.added(s.line()) && (s.name != "" || s.isRoute()) {
		return verdict{severity: review.Block, says: "is documented as unfinished, and does nothing"}
	}
	return doubt
}

var taggedOrder = lazy.Regexp(`(?i)^\W*(?:todo|fixme)\b(?:\([^)]*\)|[\w ]{1,12}:)?\W*(?:actually |really )?(\w+)`)

// ordersWork reports whether a tagged comment names work to do, and not a thought.
func ordersWork(prose string) bool {
	verb := orderIn(prose)
	return isWorkVerb(verb) || orderVerbs.Has(verb)
}

// orderIn returns the word after a comment's tag.
func orderIn(prose string) string {
	if match := taggedOrder.FindStringSubmatch(prose); match != nil {
		return match[1]
	}
	return ""
}

// findHollowBlocks finds a class, a type, an element or a whole file whose content is a note to write it.
func findHollowBlocks(c change) (found []lineFinding) {
	if c.New.Has(syntax.Settings) {
		return nil
	}
	isBlank := sync.OnceValue(c.isBlankFile)
	for line := range c.addedLines("todo", "fixme", "tbd", " here", "later", "to be ") {
		text := strings.TrimSpace(line.text)
		prose := strings.Trim(text, "/#*{}<!->% ")
		orders := ordersWork(prose) || confession.In(prose) || todoTag.In(prose) && len(terms.Names(prose)) == 1
		if !commentLine.In(text) || !orders && (!aboutFields.In(prose) || !todoTag.In(prose) && !deferral.In(prose)) || ticket.In(prose) {
			continue
		}
		// The rules for functions know more of what excuses them, but not of markup.
		if c.functions.hold(line.start) && !strings.HasPrefix(text, "{/*") {
			continue
		}
		opening := c.openingOf(line.number)
		switch name := squeeze(c.New.Line(opening)); {
		case opening == 0 && c.Old == nil && isBlank():
			return []lineFinding{blockAt(line.number, "the file "+inPlaceOfWork, prose)}
		case opening == 0 || failureHandling.In(name) || c.inString(line):
		case aboutFields.In(prose) && holdsOnly(c.New, opening, func(line string) bool { return fillerLine.In(line) || idLine.In(line) }):
			found = append(found, lineFinding{review.Block, opening, "a type has a comment in place of its fields", name, &emptySchema})
		case orders && c.Added(opening) && holdsOnly(c.New, opening, fillerLine.In):
			found = append(found, blockAt(line.number, "a block "+inPlaceOfWork, prose))
		}
	}
	return found
}

// openingOf finds the nearby line that opens the block of another, or returns 0.
func (c change) openingOf(number int) int {
	const farthest = 20
	for at := number - 1; at > max(0, number-farthest); at-- {
		if line := strings.TrimSpace(c.New.Line(at)); line != "" && line != "{" && terms.Indent(c.New.Line(at)) < terms.Indent(c.New.Line(number)) {
			return at
		}
	}
	return 0
}

func (c change) isBlankFile() bool {
	for line := range strings.Lines(c.New.Text) {
		if line = strings.TrimSpace(line); line != "" && !commentLine.In(line) && !preamble.In(line) {
			return false
		}
	}
	return c.New.Has(syntax.Grammar | syntax.Code | syntax.Schema)
}

// findEmptyClaims finds a script that announces as done the very step that the comment above leaves to do.
func findEmptyClaims(c change) (found []lineFinding) {
	if !c.New.Has(syntax.Commands) {
		return nil
	}
	for line := range c.addedLines("todo", "fixme") {
		text, message := strings.TrimSpace(line.text), c.New.Line(line.number+1)
		if !commentLine.In(text) || !ordersEffect(text) || ticket.In(text) || improvement.In(text) || !successMessage.In(message) || successDenial.In(message) {
			continue
		}
		// The step is known by its verb or its destination, if the code above speaks of neither.
		const reach = 50
		order, destination, _ := strings.Cut(text, " to ")
		above := strings.ToLower(c.linesBetween(line.number-reach, line.number-1) + order)
		step := slices.DeleteFunc(terms.Words(destination), func(word string) bool { return len(word) < 4 || strings.Contains(above, word) })
		if verb := strings.ToLower(orderIn(text)); strings.Count(above, verb) == 1 {
			step = append(step, verb)
		}
		if slices.ContainsFunc(terms.Words(message), func(word string) bool {
			return slices.Contains(step, word) || slices.Contains(step, strings.TrimSuffix(word, "ed"))
		}) {
			found = append(found, blockAt(line.number, "the script reports a step that is only a comment", text))
		}
	}
	return found
}

const (
	implementOrder terms.Phrase  = `^\W*(todo|fixme)\b(\([^)]*\)|[\w ]{1,12}:)?\W*(implement|fill in|wire|hook up|finish)\b`
	docAdmission   terms.Phrase  = `^\W*(todo\W+implement|stub\b|placeholder\b)|\bnot (yet )?implemented\b|\b(placeholder|stub) (implementation|for now)|\bto be implemented\b`
	ticket         terms.Pattern = `#\d+|\b[A-Z]{2,}-\d+|https?://`
	orderVerbs     terms.List    = `implement call wire hook fill finish navigate open show define integrate`
	aboutFields    terms.Phrase  = `\b(fields?|columns?|properties|attributes|schema)\b`
	idLine         terms.Pattern = `^(readonly |pub |private |public |val )?(\w+ )?(_?id|ID|Id)\b`
	preamble       terms.Pattern = `^(#!|package |<\?php|export \{\};?$|set -|(from \S+ )?import |using |namespace .*;|(?i:(begin|commit|start transaction|begin transaction|select 1);?$))`
	successMessage terms.Phrase  = `^\s*(echo|printf) .*\b(complete|completed|done|finished|succeeded|successful|successfully)\b`
	successDenial  terms.Phrase  = `\b(not|no|skip\w*|without|except|manually|now|next|please|remember)\b`
)
