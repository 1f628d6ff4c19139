package stubs

import (
	"slices"
	"strings"

	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

// contract names the methods that a framework's parent types demand, and for which a constant or nothing is a full answer.
type contract struct{ parents, methods string }

var contracts = []contract{
	{"Node", "updateDOM importDOM exportDOM updateFromJSON"},
	{"Kernel", "schedule commands"},
	{"ServiceProvider", "register registerPolicies"},
	{"FormRequest", "authorize rules"},
	{"Notification Mailable", "toArray attachments"},
	{"Representable", "updateUIView updateUIViewController updateNSView updateNSViewController"},
	{"Accessor", "registerOnChange registerOnTouched"},
	{"Component", "getSnapshotBeforeUpdate getDerivedStateFromProps"},
	{"WidgetType", "updateDOM ignoreEvent"},
	{"ContentProvider", "insert update delete getType"},
}

// fillsContract reports whether the method is there because its parent demands it, and rightly has nothing to do.
func (s subject) fillsContract() bool {
	if !s.mayBeRequired() || !s.does.hollow() || !s.does.result.blank() {
		return false
	}
	return slices.ContainsFunc(contracts, func(c contract) bool {
		return terms.Mentions(c.methods, s.name) && slices.ContainsFunc(strings.Fields(c.parents), s.extendsKind)
	})
}

// extendsKind reports whether the name of one of the owner's parents has an ending.
func (f *function) extendsKind(ending string) bool {
	return slices.ContainsFunc(terms.Names(f.ownerHeader), func(name string) bool { return name != f.owner && strings.HasSuffix(name, ending) })
}

// declines reports whether a subclass answers a request to act with "I did not", which claims no work.
func (s subject) declines() bool {
	return (s.overrides() || terms.Mentions(s.ownerHeader, "extends")) && effectVerbs.Has(s.verb()) && len(s.statements) == 1 && strings.EqualFold(strings.TrimPrefix(s.code(s.statements[0]).String(), "return "), "false ")
}

// fillsRequiredProp reports whether the function is a callback for a component that is no control, and that may demand one.
func (f *function) fillsRequiredProp() bool {
	if !f.attribute || !f.Has(syntax.Components) {
		return false
	}
	element, words := f.node.Enclosing(syntax.Element), terms.Words(f.name)
	names := strings.FieldsFunc(element.Text()[:min(len(element.Text()), 100)], func(r rune) bool { return r != '.' && terms.EndsName(r) })
	return len(names) > 0 && isCapitalized(names[0]) && !widgetWords.In(names[0]) && len(words) > 1 && notices.Has(words[len(words)-1])
}

const (
	widgetWords terms.List = `button btn form input field textarea select checkbox switch toggle link item pressable touchable fab`
	// notices: each tells a parent what happened, which it need not care about.
	notices terms.List = `change update select toggle click press tap move reset clear refresh edit`
)
