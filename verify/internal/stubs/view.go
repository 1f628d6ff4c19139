package stubs

import (
	"cmp"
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
	if name := strings.TrimSuffix(path.Base(c.Path), path.Ext(c.Path)); c.Old == nil && c.New.Has(syntax.SingleFile) && !badStatus.In(name) {
		add(fileView(c.New, name), 1, name, c.New.Text)
	}
	return found
}

func fileView(file *syntax.File, name string) (v view) {
	script, page := strings.Join(scriptBlock.FindAllString(file.Text, -1), "\n"), scriptBlock.ReplaceAllString(file.Text, "")
	if namesContent(name) {
		page = classAttribute.ReplaceAllString(page, "")
	}
	shown, props := strings.TrimSpace(tag.ReplaceAllString(page, "")), declaredProps(file)
	unused := slices.DeleteFunc(slices.Clone(props), func(prop string) bool {
		return terms.CountMentions(file.Text, prop) != 1 || strings.Contains(page, ":"+strings.Join(terms.Words(prop), "-"))
	})
	// Styles of its own may be all that an ornament needs.
	ornament := strings.Contains(page, "<style") && !namesContent(name) || terms.HoldsAny(shown, "...", "…")
	switch {
	case strings.Contains(page, "<") && !ornament && !scriptEffect.In(script) && (shown == "" || isOwnName(strings.Join(terms.Words(shown), ""), name)):
		v.empty = verdict{severity: review.Block, says: rendersNothing}
	case len(unused) > 0 && !strings.Contains(page, "props") && !sharedProps.In(script):
		v.deaf = verdict{severity: review.BlockIf(len(unused) == len(props)), says: "does not use its props"}
	}
	return v
}

var (
	tag            = lazy.Regexp(`(?s)<!--.*?-->|<style.*?</style>|</?(template|div|span|section|main|form|ul|p|h[1-6])\s*/?>|<script[^>]*>\s*</script>`)
	classAttribute = lazy.Regexp(` class="[^"]*"`)
)

func declaredProps(file *syntax.File) (names []string) {
	for node := range file.Root().All() {
		for _, prop := range propsIn(node).Children() {
			if first := prop.First(syntax.Identifier, syntax.String); first.Is(syntax.String) {
				names = append(names, first.StringValue())
			} else if first != nil && !strings.HasPrefix(prop.Text(), "...") {
				names = append(names, first.Text())
			}
		}
	}
	return names
}

// propsIn returns the node whose children are a component's props, if this one declares them.
func propsIn(node *syntax.Node) *syntax.Node {
	switch name, value := node.Field("function", "key", "name"), node.Field("value"); {
	case name.Text() == "defineProps":
		return cmp.Or(append(node.Field("type_arguments").Children(), node.Field("arguments").Child(syntax.Collection))...)
	case name.Text() == "props" && node.Kind() == "pair" && value.Is(syntax.Collection):
		return value
	case name.Text() == "Props":
		return node.Field("body")
	case value.Text() == "$props()":
		return name
	case strings.HasPrefix(node.Text(), "export let "):
		return node.Field("declaration")
	}
	return nil
}

const (
	scriptEffect terms.Pattern = `\b(onMount\w*|mounted|watch\w*|render|effect|use[A-Z]\w+|navigateTo|redirect)\b`
	// sharedProps matches a script that hands all its props to other code.
	sharedProps terms.Pattern = `[(,.] ?\$?props ?[,)}]|\b(mixins|extends):`
)

var scriptBlock = lazy.Regexp(`(?s)<script[^>]*>(.*?)</script>`)
