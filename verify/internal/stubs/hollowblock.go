package stubs

import (
	"strings"
	"sync"

	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

func asksForFields(text string) bool {
	return reads(text, `\b(fields?|columns?|properties|attributes|schema)\b`)
}

func isIDLine(text string) bool {
	return matches(text, `^(readonly |pub |private |public |val )?(\w+ )?(_?id|ID|Id)\b`)
}

func isBareTag(text string) bool { return matches(text, `^(TODO|FIXME|TBD)\W*$`) }

func isPreamble(text string) bool {
	return matches(text, `^(#!|package |<\?php|export \{\};?$|set -|(from \S+ )?import |using |namespace .*;|(?i:(begin|commit|start transaction|begin transaction|select 1);?$))`)
}

// findHollowBlocks finds a class, a type, an element or a whole file whose content is a note to write it.
func findHollowBlocks(c change, functions spans) []lineFinding {
	if c.New.Has(syntax.Settings) {
		return nil
	}
	var found []lineFinding
	isBlank := sync.OnceValue(c.isBlankFile)
	for line := range c.addedLines("todo", "fixme", "tbd", " here", "later", "to be ") {
		text := strings.TrimSpace(line.text)
		prose := strings.Trim(text, "/#*{}<!->% ")
		orders := ordersWork(prose) || confesses(prose) || isBareTag(prose)
		if !isCommentLine(text) || !orders && (!asksForFields(prose) || !hasTag(prose) && !defers(prose)) || isTicketed(prose) {
			continue
		}
		// The rules for functions know more of what excuses them, but not of markup.
		if functions.hold(line.start) && !strings.HasPrefix(text, "{/*") {
			continue
		}
		opening := c.openingOf(line.number)
		switch name := squeeze(c.New.Line(opening)); {
		case opening == 0 && c.Old == nil && isBlank():
			return []lineFinding{{marker, review.Block, line.number, "the file " + inPlaceOfWork, prose}}
		case opening == 0 || hasWord(name, isDoubleWord) || handlesFailure(name) || c.inString(line):
		case asksForFields(prose) && holdsOnly(c.New, opening, func(line string) bool { return isFillerLine(line) || isIDLine(line) }):
			found = append(found, lineFinding{emptySchema, review.Block, opening, "a type has a comment in place of its fields", name})
		case orders && c.Added(opening) && holdsOnly(c.New, opening, isFillerLine):
			found = append(found, lineFinding{marker, review.Block, line.number, "a block " + inPlaceOfWork, prose})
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
		if line = strings.TrimSpace(line); line != "" && !isCommentLine(line) && !isPreamble(line) {
			return false
		}
	}
	return c.New.Has(syntax.Grammar | syntax.Scanned | syntax.Schema)
}
