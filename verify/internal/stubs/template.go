package stubs

import (
	"path"
	"strings"

	"gitpf/internal/lazy"
	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

var (
	// shownText captures what stands between tags, alone on a line, or in a text widget.
	shownText = lazy.Regexp(`(?:^|>)([^<>{}"'=;]+)(?:<|$)|\bText\(\s*(?:text = )?["']([^"']+)["']`)
	tag       = lazy.Regexp(`(?s)<!--.*?-->|<style.*?</style>|</?(template|div|span|section|main|form|ul|p|h[1-6])\s*/?>|<script[^>]*>\s*</script>`)
)

func isFiller(text string) bool {
	return reads(text, `^\W*(todo:.*|placeholder( (text|content|page|component))?|.{0,40}\bplaceholder|.{0,40}\b(content|text|chart|form|table|list|description|component|details) (go here|goes|will go|here soon).{0,6}|.{0,40}\bgoes here`+
		`|.{0,40}\b(not (yet )?implemented( yet)?|to be implemented|will be implemented.{0,20})|(your|insert|add) (\w+ )?(text|content) here`+
		`|(your|insert) (\w+ )?(headline|heading|title|subtitle|tagline|slogan|description|copy|company name) here|insert( \w+){1,4}\]|(dummy|filler) (text|content)|[\w-]+ works!|find me in app/\S+)\W*$`)
}

func isPromise(text string) bool {
	return reads(text, `\bcoming soon\b|\bunder construction\b|^\W*(work in progress|tbd|todo|wip)\W*$|\bunder development\b|^hello,? world!?$`)
}

func showsSometimes(text string) bool {
	return matches(text, `&&|\?|\bv-(if|else|show|for)|\{[#:](if|else|each)|\{[%{]-? ?(if|else|for|range)|<% ?(if|else|unless)|@(if|else)|\*ngIf|\bif\b|\belse\b|\bcase\b|[bB]adge|disabled|\.map\(`)
}

func takesNoop(text string) bool {
	return matches(text, `<[bB]utton\b.* on(Click|Press)=\{noop\}|<form\b.* onSubmit=\{noop\}`)
}

func emptyAction(text string) bool {
	return reads(text, `(@|v-on:|on:?|\()(click|submit)\)?(\.\w+|\|\w+)*=(""|["{]\(\w*\) ?=> ?\{ ?\}["}]|["{](\(\w*\) ?=> ?)?console\.log\([^;]*\)["}])`)
}

const (
	showsFiller = "filler text would be shown to users"
	deadControl = "a control has a handler that does nothing"
)

// findPlaceholders finds filler in text that users see.
func findPlaceholders(c change) []lineFinding {
	markup := c.New.Has(syntax.Template|syntax.JSX) || strings.HasSuffix(c.Path, ".blade.php")
	if !markup && !c.New.Has(syntax.DrawsText) || hasWord(path.Base(c.Path), isTeaserWord) {
		return nil
	}
	var found []lineFinding
	for line := range c.addedLines("lorem", "soon", "construction", "todo", "tbd", "placeholder", " here", "implemented", "progress", "development", "works!", "world", "find me", "replace", "[insert ", "dummy", "filler") {
		if hasLorem(line.text) && (markup || c.New.Has(syntax.Web)) && !isCommentLine(strings.TrimSpace(line.text)) && !isHint(line.text) {
			found = append(found, lineFinding{placeholderText, review.Block, line.number, showsFiller, line.text})
			continue
		}
		for _, match := range shownText.FindAllStringSubmatch(line.text, -1) {
			text := strings.TrimSpace(match[1] + match[2])
			tagged := match[2] != "" || strings.HasPrefix(match[0], ">") && strings.HasSuffix(match[0], "<") ||
				markup && strings.HasSuffix(strings.TrimSpace(c.New.Line(line.number-1)), ">") && strings.TrimSpace(line.text) == text
			if !tagged || isCommentLine(strings.TrimSpace(line.text)) || !markup && !c.New.Has(syntax.Web) && match[2] == "" {
				continue
			}
			if severity := c.weighText(text, line.number); severity != "" {
				found = append(found, lineFinding{placeholderText, severity, line.number, showsFiller, text})
			}
		}
	}
	return found
}

func hasLorem(text string) bool { return reads(text, `lorem ipsum dolor`) }

// isHint matches filler that is meant: an input's hint, or a sample to measure or search for.
func isHint(text string) bool {
	return reads(text, `placeholder|sample|preview|\blorem\w* =|includes|match|test\(`)
}

func isTeaserWord(word string) bool {
	return listed(word, `soon teaser placeholder skeleton maintenance construction preview lorem`)
}

func (c change) weighText(text string, number int) review.Severity {
	around := func(reach int) string { return c.linesBetween(number-reach, number) }
	switch {
	case strings.Contains(around(6), "Preview"):
	case strings.Contains(strings.ToLower(text), "lorem ipsum"):
		return review.Block
	case isLabel(around(0)):
	case isFiller(text), isPlainlyFiller(text):
		return blockIf(!showsSometimes(around(2)))
	case !isPromise(text) || showsSometimes(around(3)):
	case len(text) <= len("todo") && terms.CountMentions(strings.ToLower(c.New.Text), "done") > 0, text == "Todo":
	default:
		// On a page with other content it is an announcement.
		const shortPage = 30
		return blockIf(c.New.LineCount() <= shortPage || strings.Contains(around(5), "return"))
	}
	return ""
}

func isLabel(text string) bool { return reads(text, `<(label|option|th|code)\b`) }

// findEmptyMarkup finds, in templates, handlers that do nothing and components with no content.
func findEmptyMarkup(c change) []lineFinding {
	if !c.New.Has(syntax.Template | syntax.JSX) {
		return nil
	}
	var found []lineFinding
	for line := range c.addedLines("click", "submit", "onpress") {
		if (c.New.Has(syntax.Template) && emptyAction(line.text) || takesNoop(line.text)) && !isInert(line.text) && !strings.Contains(line.text, ".stop") && !strings.Contains(line.text, "click.prevent") {
			found = append(found, lineFinding{emptyHandler, review.Block, line.number, deadControl, line.text})
		}
	}
	name := strings.TrimSuffix(path.Base(c.Path), path.Ext(c.Path))
	if c.Old != nil || !c.New.Has(syntax.SingleFile) || hasWord(name, mayShowNothing) {
		return found
	}
	script := scriptsOnly(c.New.Text)
	page := scriptBlock.ReplaceAllString(c.New.Text, "")
	if namesContent(name) {
		page = classAttribute.ReplaceAllString(page, "")
	}
	shown := strings.TrimSpace(tag.ReplaceAllString(page, ""))
	props := declaredProps(c.New, script)
	unused := 0
	for _, prop := range props {
		if terms.CountMentions(c.New.Text, prop) == 1 && !strings.Contains(page, ":"+strings.Join(wordsOf(prop), "-")) {
			unused++
		}
	}
	switch {
	case strings.Contains(page, "<") && !hasEffect(script) && (shown == "" || isOwnName(strings.Join(wordsOf(shown), ""), name)):
		found = append(found, lineFinding{emptyComponent, review.Block, 1, name + " renders nothing", c.New.Text})
	case unused > 0 && !strings.Contains(page, "props") && !sharesProps(script):
		found = append(found, lineFinding{unusedProps, blockIf(unused == len(props)), 1, name + " does not use its props", c.New.Text})
	}
	return found
}

var (
	propList       = lazy.Regexp(`defineProps<\{([^}]*)\}|defineProps\(\[([^\]]*)\]|props: \[([^\]]*)\]|export let (\w+)|let \{([^}]*)\}[^=]*= \$props|interface Props \{([^}]*)\}`)
	propObject     = lazy.Regexp(`(?:defineProps\(|\bprops: )\s*\{`)
	classAttribute = lazy.Regexp(` class="[^"]*"`)
	propName       = lazy.Regexp(`(?:^|[,;\n])\s*["']?(\w+)`)
)

func hasEffect(text string) bool {
	return matches(text, `\b(onMount\w*|mounted|watch\w*|render|effect|use[A-Z]\w+|navigateTo|redirect)\b`)
}

// sharesProps matches a script that hands all its props to other code.
func sharesProps(text string) bool {
	return matches(text, `[(,.] ?\$?props ?[,)}]|\b(mixins|extends):`)
}

func declaredProps(file *syntax.File, script string) []string {
	var names []string
	for _, list := range propList.FindAllStringSubmatch(script, -1) {
		text, _, _ := strings.Cut(strings.Join(list[1:], ""), "{")
		for _, name := range propName.FindAllStringSubmatch(text, -1) {
			names = append(names, name[1])
		}
	}
	if at := propObject.FindStringIndex(script); at != nil {
		code, _ := lex(file, script, at[1]-1, len(script))
		for i, end := 1, code.closer(0); i < end; i++ {
			if code[i].opens() {
				i = code.closer(i)
			} else if code[i].kind == word && code[i-1].is("{", ",") && code[i+1].is(":") {
				names = append(names, code[i].text)
			}
		}
	}
	return names
}
