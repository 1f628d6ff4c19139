package stubs

import (
	"slices"
	"strings"

	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

func (s subject) jsxView() view {
	name := s.name
	if name == "render" {
		name = s.owner
	}
	if !s.Has(syntax.Components) || !isCapitalized(name) || s.isRoute() || s.property || badStatus.In(name) || s.isExplained() || s.isLong() {
		return view{}
	}
	root := s.node.First(syntax.Element)
	if root == nil {
		if s.Has(syntax.JSX) && s.does.hollow() && s.does.result.blank() && s.does.guards == 0 {
			// A framework's slot, or a default that is handed over, is rightly blank.
			if namesContent(name) || len(s.parameters) > 0 || !s.Language.IsEntry.Of(s.File) && !s.isHandedOver() {
				return view{empty: verdict{severity: review.BlockIf(!s.hasOwnWords() && !s.posesAsDouble()), says: rendersNothing}}
			}
		}
		return view{}
	}
	unused := slices.DeleteFunc(slices.Clone(s.parameters), func(name string) bool { return isReadIn(s.node.Field("body"), name) })
	shown := readMarkup(root)
	alone := len(s.statements) == 1
	switch says := strings.Join(terms.Words(shown.text), ""); {
	case alone && shown.static && shown.plain && says == "" && (!shown.styled || namesContent(name) || len(s.comments()) > 0):
		return view{empty: verdict{severity: review.Block, says: rendersNothing}}
	case len(unused) > 0 && len(unused) == len(s.parameters) && !strings.HasPrefix(unused[0], "_"):
		return view{deaf: verdict{severity: review.BlockIf(shown.static || len(unused) > 1), says: usesNoProps}}
	case len(unused) > 0 && len(unused) == len(s.parameters) && shown.static && (s.declaresProps() || namesContent(name) && strings.Count(s.header, ": _") > 1):
		return view{deaf: verdict{severity: review.Block, says: usesNoProps}}
	case alone && shown.static && shown.plain && isOwnName(says, name) && !terms.HoldsAny(shown.text, "...", "…") && (!shown.styled || namesContent(name)):
		return view{empty: verdict{severity: review.BlockIf(shown.elements == 1 && !shown.styled || contentWords.In(name)), says: rendersOwnName}}
	case len(unused) > 0 && !strings.Contains(s.header, "...") && slices.ContainsFunc(unused, func(name string) bool { return !strings.HasPrefix(name, "_") && name != "ref" }):
		return view{deaf: verdict{severity: review.BlockIf(len(unused) > 1 && len(unused)*2 > len(s.parameters)), says: "does not use all of its props"}}
	}
	return view{}
}

// namesContent goes by the last word that tells: a PriceChart shows something, a ChartGlow need not.
func namesContent(name string) bool {
	words := slices.DeleteFunc(terms.Words(name), func(word string) bool { return word == "component" })
	return len(words) > 0 && contentWords.Has(words[len(words)-1])
}

// declaresProps reports whether the file gives a component props of its own, which no caller's contract forces on it.
func (s subject) declaresProps() bool {
	for node := range s.Root().All() {
		fields, own := node.Field("body", "value"), node.Field("name")
		if own.Kind() == "type_identifier" && fields.First(syntax.Identifier) != nil && fields.Text()[0] == '{' && terms.Mentions(s.header, own.Text()) {
			return terms.CountMentions(s.Text, own.Text()) == 2 && !terms.Mentions(node.Text(), "extends")
		}
	}
	return false
}

func isOwnName(says, name string) bool {
	trim := func(text string) string {
		for _, ending := range []string{"works", "component", "page", "screen", "view"} {
			text = strings.TrimSuffix(text, ending)
		}
		return text
	}
	return says != "" && trim(says) == trim(strings.ToLower(name))
}

func isReadIn(body *syntax.Node, name string) bool {
	for node := range body.All(syntax.Identifier) {
		if node.Text() == name && node.Kind() != "property_identifier" {
			return true
		}
	}
	return false
}

// markup sums up a JSX element.
type markup struct {
	text     string
	elements int
	// static: it holds no expression. plain: it has only layout tags. styled: one of them has an attribute.
	static, plain, styled bool
}

func readMarkup(root *syntax.Node) markup {
	m := markup{static: true, plain: true}
	for node := range root.All() {
		switch node.Kind() {
		case "jsx_text":
			m.text += node.Text()
		case "jsx_expression":
			m.static = m.static && (len(node.Children()) == 0 || fixedStyle.In(node.Parent.Text()))
		case "jsx_attribute":
			m.styled = true
			m.plain = m.plain && !strings.HasPrefix(node.Text(), "id=")
		case "jsx_opening_element", "jsx_self_closing_element":
			m.elements++
			m.plain = m.plain && (node.Field("name") == nil || plainTag.In(node.Field("name").Text()))
		}
	}
	return m
}

const (
	fixedStyle   terms.Pattern = `^style=\{(styles\.\w+|\{(\s*\w+: ([\d.]+|"[^"(]*"|'[^'(]*'),?)*\s*\})\}$`
	plainTag     terms.Pattern = `^(div|span|section|main|p|article|form|ul|table|h[1-6]|View|Text|Box|Container|Fragment|React\.Fragment)$`
	contentWords terms.List    = `page chart table list form dashboard panel view editor feed screen graph modal details
	picker selector chooser wizard calendar gallery viewer player uploader browser explorer builder manager menu sidebar navbar toolbar
	dialog drawer card summary profile settings report timeline history widget inbox cart checkout search filter filters tabs carousel board`
)
