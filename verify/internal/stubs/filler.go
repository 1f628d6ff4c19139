package stubs

import (
	"strings"

	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
)

// isPlainlyFiller matches text that has no other use than to be replaced.
func isPlainlyFiller(text string) bool {
	return reads(text, `lorem ipsum dolor|^\W*(this is (a|an|some|just) )?placeholder (text|content|summary|description|copy|body|message|response|report|title|paragraph)\b( ?[-–—:.,]| for | until |$)`+
		`|\b(real|actual|final) [\w ]{1,30} (go|goes|will go) here|^[^<\[{(]{0,40}\b(content|text|summary|description|body|copy|details|findings|title) (go|goes|will go) here\W*$`+
		`|^\W*replace (this|me)( (text|copy|paragraph|content|section))? with (a|an|the|your|real|actual)\b`)
}

func hasFillerHint(text string) bool { return reads(text, `lorem|placeholder| here|replace`) }

// treatsAsData matches code that looks for a text, or offers it as a hint or a fallback.
func treatsAsData(text string) bool {
	return reads(text, `placeholder|hint|prompt|sample|example|default|preview|match|includes|contains|startswith|prefix|replace|index|regex|compile|[=!]=|\|\||\?|\b(or|if|in|case|when) `)
}

func isStarterWord(word string) bool {
	return listed(word, `scaffold init starter skeleton boilerplate prompt default new blank lorem filler usage help`)
}

// judgeFiller finds filler in the strings from which a function makes its output.
func judgeFiller(s subject) verdict {
	about := s.name + " " + s.owner + " " + s.Path[strings.LastIndex(s.Path, "/")+1:]
	if s.body.end-s.body.start > longestStub || s.Has(syntax.JSX) || !hasFillerHint(s.text(s.body)) ||
		hasWord(about, isSampleWord) || hasWord(about, isFakeWord) || hasWord(about, isStarterWord) || strings.Contains(s.header, "Preview") {
		return verdict{}
	}
	for _, t := range s.code(s.body) {
		if t.kind != quoted || !isPlainlyFiller(t.text) || !s.owns(t.start) || !s.added(s.LineAt(t.start)) || strings.Contains(s.doc, t.text) {
			continue
		}
		line := s.LineAt(t.start)
		first, _, _ := strings.Cut(t.text, "\n")
		around := strings.Replace(s.Line(line), first, "", 1)
		if strings.Trim(around, " \t\"'`,") == "" {
			around = s.Line(line - 1)
		}
		if kind, _ := s.branchAt(t.start); kind == unconditional && !treatsAsData(around) {
			return verdict{rule: placeholderText, severity: review.Block, line: line, says: "puts filler text in its output"}
		}
	}
	return verdict{}
}

// isFillerHelp matches a command's help that its generator wrote, or that is a note to write it.
func isFillerHelp(text string) bool {
	return reads(text, `\b(short|long|help|usage|about|description)\s*[:=(]\s*["'\x60]`+
		`(a (brief|longer) description (of your|that spans)|(todo|fixme)\W+(add|write|fill in) (an? |the )?(description|help|usage))`)
}

// findFillerHelp finds filler in what a program says of its own commands.
func findFillerHelp(c change) []lineFinding {
	if !c.New.Has(syntax.Grammar) || hasWord(c.Path, isSampleWord) || hasWord(c.Path, isScaffoldWord) {
		return nil
	}
	var found []lineFinding
	for line := range c.addedLines("description", "todo", "fixme") {
		if isFillerHelp(line.text) && !isCommentLine(strings.TrimSpace(line.text)) && !c.inString(line) {
			found = append(found, lineFinding{placeholderText, review.Block, line.number, showsFiller, line.text})
		}
	}
	return found
}

func isScaffoldWord(word string) bool {
	return listed(word, `scaffold init new starter skeleton boilerplate generate generator templates`)
}
