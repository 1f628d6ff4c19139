package stubs

import (
	"path"
	"slices"
	"strings"

	"gitpf/internal/lazy"
	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

// view is what is wrong with a component of any kind: that it is empty, or deaf to its props.
type view struct{ empty, deaf verdict }

const rendersNothing, rendersOwnName, usesNoProps = "renders nothing", "renders only its own name", "uses none of its props"

// view reads a function as a Compose or a JSX component.
func (s subject) view() view {
	if !strings.Contains(s.header, "@Composable") {
		return s.jsxView()
	}
	if !isCapitalized(s.name) || s.mayDoNothing() || s.overrides() || s.hasOwnWords() || strings.Contains(s.header, "actual fun") || s.isLong() {
		return view{}
	}
	return nativeView(s.name, s.code(s.body), s.parameters)
}

// findInViews reports one fault of the components that are no functions.
func (c change) findInViews(fault func(view) verdict) (found []lineFinding) {
	add := func(v view, line int, name, evidence string) {
		if v := fault(v); v.found() {
			found = append(found, lineFinding{severity: v.severity, line: line, message: name + " " + v.says, evidence: evidence})
		}
	}
	for _, line := range c.viewLines("some view", "widget build") {
		name, v := c.viewAt(line)
		add(v, line.number, name, name)
	}
	if name := strings.TrimSuffix(path.Base(c.Path), path.Ext(c.Path)); c.Old == nil && c.New.Has(syntax.SingleFile) && !blankViews.In(name) {
		add(fileView(c.New, name), 1, name, c.New.Text)
	}
	return found
}

func fileView(file *syntax.File, name string) (v view) {
	script, page := strings.Join(scriptBlock.FindAllString(file.Text, -1), "\n"), scriptBlock.ReplaceAllString(file.Text, "")
	if namesContent(name) {
		page = classAttribute.ReplaceAllString(page, "")
	}
	shown, props := strings.TrimSpace(tag.ReplaceAllString(page, "")), declaredProps(file, script)
	unused := slices.DeleteFunc(slices.Clone(props), func(prop string) bool {
		return terms.CountMentions(file.Text, prop) != 1 || strings.Contains(page, ":"+strings.Join(terms.Words(prop), "-"))
	})
	switch {
	case strings.Contains(page, "<") && !scriptEffect.In(script) && (shown == "" || isOwnName(strings.Join(terms.Words(shown), ""), name)):
		v.empty = verdict{severity: review.Block, says: rendersNothing}
	case len(unused) > 0 && !strings.Contains(page, "props") && !sharedProps.In(script):
		v.deaf = verdict{severity: review.BlockIf(len(unused) == len(props)), says: "does not use its props"}
	}
	return v
}

var (
	tag            = lazy.Regexp(`(?s)<!--.*?-->|<style.*?</style>|</?(template|div|span|section|main|form|ul|p|h[1-6])\s*/?>|<script[^>]*>\s*</script>`)
	propList       = lazy.Regexp(`defineProps<\{([^}]*)\}|defineProps\(\[([^\]]*)\]|props: \[([^\]]*)\]|export let (\w+)|let \{([^}]*)\}[^=]*= \$props|interface Props \{([^}]*)\}`)
	propObject     = lazy.Regexp(`(?:defineProps\(|\bprops: )\s*\{`)
	classAttribute = lazy.Regexp(` class="[^"]*"`)
	propName       = lazy.Regexp(`(?:^|[,;\n])\s*["']?(\w+)`)
)

func declaredProps(file *syntax.File, script string) (names []string) {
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

const (
	scriptEffect terms.Pattern = `\b(onMount\w*|mounted|watch\w*|render|effect|use[A-Z]\w+|navigateTo|redirect)\b`
	// sharedProps matches a script that hands all its props to other code.
	sharedProps terms.Pattern = `[(,.] ?\$?props ?[,)}]|\b(mixins|extends):`
)

var scriptBlock = lazy.Regexp(`(?s)<script[^>]*>(.*?)</script>`)
