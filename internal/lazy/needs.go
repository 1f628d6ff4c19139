package lazy

import (
	"regexp/syntax"
	"strings"
	"unicode/utf8"
)

// needs is the fixed text without which an expression cannot match. Looking for it is
// many times quicker than matching, and spares most expressions from being compiled.
// regexp has no such filter, and verify takes 30% more time without it. The zero value needs nothing.
type needs struct {
	// text is in lower case if anyCase is set.
	text    string
	anyCase bool
	// Without a text, each of these is needed, and one of the choices.
	each, choices []needs
}

func needsOf(expression *syntax.Regexp) needs {
	var n needs
	switch expression.Op {
	case syntax.OpLiteral:
		// Beyond ASCII, neither case nor invalid bytes compare simply.
		if text := string(expression.Rune); isASCII(text) {
			if n.text, n.anyCase = text, expression.Flags&syntax.FoldCase != 0; n.anyCase {
				n.text = strings.ToLower(text)
			}
		}
	case syntax.OpCapture, syntax.OpPlus:
		return needsOf(expression.Sub[0])
	case syntax.OpConcat:
		for _, part := range expression.Sub {
			if need := needsOf(part); !need.isNothing() {
				n.each = append(n.each, need)
			}
		}
	case syntax.OpAlternate:
		for _, choice := range expression.Sub {
			need := needsOf(choice)
			if need.isNothing() {
				return needs{}
			}
			n.choices = append(n.choices, need)
		}
	}
	return n
}

func (n *needs) isNothing() bool { return n.text == "" && n.each == nil && n.choices == nil }

func (n *needs) areIn(text *haystack) bool {
	switch {
	case n.anyCase:
		return text.mayHoldInAnyCase(n.text)
	case n.text != "":
		return strings.Contains(text.text, n.text)
	}
	for i := range n.each {
		if !n.each[i].areIn(text) {
			return false
		}
	}
	for i := range n.choices {
		if n.choices[i].areIn(text) {
			return true
		}
	}
	return n.choices == nil
}

// haystack is a text whose case is folded at most once.
type haystack struct{ text, folded string }

func (h *haystack) mayHoldInAnyCase(lower string) bool {
	if h.folded == "" {
		// The long s is the one letter that folds to ASCII and is not lowered to it.
		h.folded = strings.ReplaceAll(strings.ToLower(h.text), "ſ", "s")
	}
	return strings.Contains(h.folded, lower)
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}
