package stubs

import (
	"strings"

	"gitpf/internal/lazy"
	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

var placeholderText = rule{
	Rule:     review.Rule{ID: "placeholder-text", Check: checkName, Summary: "Users would see filler text.", Fix: "Write the real content."},
	function: judgeFiller, text: []finder{findPlaceholders, findFillerHelp},
}

// judgeFiller finds filler in the strings from which a function makes its output.
func judgeFiller(s subject) verdict {
	about := s.name + " " + s.owner + " " + s.Path[strings.LastIndex(s.Path, "/")+1:]
	if s.isLong() || s.Has(syntax.JSX) || !terms.HoldsAny(strings.ToLower(s.text(s.body)), "lorem", "placeholder", " here", "replace") ||
		starterWords.In(about) || strings.Contains(s.header, "Preview") {
		return verdict{}
	}
	for _, t := range s.code(s.body) {
		if t.kind != quoted || !plainFiller.In(t.text) || !s.owns(t.start) || !s.added(s.LineAt(t.start)) || strings.Contains(s.doc, t.text) {
			continue
		}
		line := s.LineAt(t.start)
		first, _, _ := strings.Cut(t.text, "\n")
		around := strings.Replace(s.Line(line), first, "", 1)
		if strings.Trim(around, " \t\"'`,") == "" {
			around = s.Line(line - 1)
		}
		if kind, _ := s.branchAt(t.start); kind == unconditional && !useAsData.In(around) {
			return verdict{severity: review.BlockIf(!sampleWords.In(about) && !fakeWords.In(about)), line: line, says: "puts filler text in its output"}
		}
	}
	return verdict{}
}

// findFillerHelp finds filler in what a program says of its own commands.
func findFillerHelp(c change) (found []lineFinding) {
	if !c.New.Has(syntax.Grammar) || sampleWords.In(c.Path) || starterWords.In(c.Path) {
		return nil
	}
	for line := range c.addedLines("description", "todo", "fixme") {
		if fillerHelp.In(line.text) && !commentLine.In(strings.TrimSpace(line.text)) && !c.inString(line) {
			found = append(found, blockAt(line.number, showsFiller, line.text))
		}
	}
	return found
}

const showsFiller = "filler text would be shown to users"

var (
	// shownText captures what stands between tags, alone on a line, or in a text widget.
	shownText = lazy.Regexp(`(?:^|>)([^<>{}"'=;]+)(?:<|$)|\bText\(\s*(?:text = )?["']([^"']+)["']`)
)

// findPlaceholders finds filler in text that users see.
func findPlaceholders(c change) (found []lineFinding) {
	markup := c.New.Has(syntax.Template|syntax.JSX) || strings.HasSuffix(c.Path, ".blade.php")
	if !markup && !c.New.Has(syntax.DrawsText) {
		return nil
	}
	for line := range c.addedLines("lorem", "soon", "coming", "construction", "todo", "tbd", "placeholder", " here", "implemented", "progress", "development", "works!", "world", "find me", "replace", "[insert ", "dummy", "filler") {
		if strings.Contains(strings.ToLower(line.text), "lorem ipsum dolor") && (markup || c.New.Has(syntax.Web)) && !commentLine.In(strings.TrimSpace(line.text)) && !meantFiller.In(line.text) {
			found = append(found, blockAt(line.number, showsFiller, line.text))
			continue
		}
		for _, match := range shownText.FindAllStringSubmatch(line.text, -1) {
			text := strings.TrimSpace(match[1] + match[2])
			tagged := match[2] != "" || strings.HasPrefix(match[0], ">") && strings.HasSuffix(match[0], "<") ||
				markup && strings.HasSuffix(strings.TrimSpace(c.New.Line(line.number-1)), ">") && strings.TrimSpace(line.text) == text
			if !tagged || commentLine.In(strings.TrimSpace(line.text)) || !markup && !c.New.Has(syntax.Web) && match[2] == "" {
				continue
			}
			if severity := c.weighText(text, line.number); severity != "" {
				found = append(found, lineFinding{severity: severity, line: line.number, message: showsFiller, evidence: text})
			}
		}
	}
	// A file that is named for its filler may be meant to show it.
	if name := strings.Join(terms.Words(stemOf(c.Path)), " "); teaser.In(name) || meantFiller.In(name) {
		for i := range found {
			found[i].severity = review.Warn
		}
	}
	return found
}

func (c change) weighText(text string, number int) review.Severity {
	around := func(reach int) string { return c.linesBetween(number-reach, number) }
	switch {
	case strings.Contains(around(6), "Preview"):
	case strings.Contains(strings.ToLower(text), "lorem ipsum"):
		return review.Block
	case labelTag.In(around(0)):
	case fillerText.In(text), plainFiller.In(text):
		return review.BlockIf(!conditionalMarkup.In(around(2)))
	case !teaser.In(text) || conditionalMarkup.In(around(3)):
	case len(text) <= len("todo") && terms.CountMentions(strings.ToLower(c.New.Text), "done") > 0, text == "Todo":
	default:
		// On a page with other content it is an announcement.
		const shortPage = 30
		return review.BlockIf(c.New.LineCount() <= shortPage || strings.Contains(around(5), "return"))
	}
	return ""
}

const (
	// plainFiller matches text that has no other use than to be replaced.
	plainFiller terms.Phrase = `lorem ipsum dolor|^\W*(this is (a|an|some|just) )?placeholder (text|content|summary|description|copy|body|message|response|report|title|paragraph)\b( ?[-–—:.,]| for | until |$)` +
		`|\b(real|actual|final) [\w ]{1,30} (go|goes|will go) here|^[^<\[{(]{0,40}\b(content|text|summary|description|body|copy|details|findings|title) (go|goes|will go) here\W*$` +
		`|^\W*replace (this|me)( (text|copy|paragraph|content|section))? with (a|an|the|your|real|actual)\b`
	// useAsData matches code that looks for a text, or offers it as a hint or a fallback.
	useAsData    terms.Phrase = `placeholder|hint|prompt|sample|example|default|preview|match|includes|contains|startswith|prefix|replace|index|regex|compile|[=!]=|\|\||\?|\b(or|if|in|case|when) `
	starterWords terms.List   = `scaffold init starter skeleton boilerplate prompt default new blank lorem filler usage help generate generator templates`
	// fillerHelp matches a command's help that its generator wrote, or that is a note to write it.
	fillerHelp terms.Phrase = `\b(short|long|help|usage|about|description)\s*[:=(]\s*["'\x60]` +
		`(a (brief|longer) description (of your|that spans)|(todo|fixme)\W+(add|write|fill in) (an? |the )?(description|help|usage))`
	fillerText terms.Phrase = `^\W*(todo:.*|placeholder( (text|content|page|component))?|.{0,40}\bplaceholder|.{0,40}\b(content|text|chart|form|table|list|description|component|details) (go here|goes|will go|here soon).{0,6}|.{0,40}\bgoes here` +
		`|.{0,40}\b(not (yet )?implemented( yet)?|to be implemented|will be implemented.{0,20})|(your|insert|add) (\w+ )?(text|content) here` +
		`|(your|insert) (\w+ )?(headline|heading|title|subtitle|tagline|slogan|description|copy|company name) here|insert( \w+){1,4}\]|(dummy|filler) (text|content)|[\w-]+ works!|find me in app/\S+)\W*$`
	teaser            terms.Phrase  = `\bcoming (soon|later|in (an? |the )?(phase|sprint|milestone|future|next|later|v\d))|\bunder construction\b|^\W*(work in progress|tbd|todo|wip)\W*$|\bunder development\b|^hello,? world!?$`
	conditionalMarkup terms.Pattern = `&&|\?|\bv-(if|else|show|for)|\{[#:](if|else|each)|\{[%{]-? ?(if|else|for|range)|<% ?(if|else|unless)|@(if|else)|\*ngIf|\bif\b|\belse\b|\bcase\b|[bB]adge|disabled|\.map\(`
	// meantFiller matches filler that is meant: an input's hint, or a sample to measure or search for.
	meantFiller terms.Phrase = `placeholder|sample|preview|\blorem\w* =|includes|match|test\(`
	labelTag    terms.Phrase = `<(label|option|th|code)\b`
)
