package syntax

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

// Tokens lists the node's words and operators in a form that no formatter changes:
// without comments, layout, commas, semicolons, redundant parentheses or a choice of quotes.
func (n *Node) Tokens() []string { return n.AppendTokens(nil) }

// AppendTokens adds the node's Tokens to a list.
func (n *Node) AppendTokens(tokens []string) []string {
	n.Walk(func(node *Node) bool {
		switch text := node.Text(); {
		case node.Role == Comment, node.Kind() == "line_continuation", node.File.Language.isLayout.Of(node):
			return false
		case node.Role == String && node.First(Identifier) == nil:
			if !node.IsDocstring() {
				tokens = append(tokens, `"`+node.StringValue())
			}
			return false
		case node.Role == Block && node.File.Has(Indented):
			tokens = append(tokens, "block"+strings.Repeat(".", len(node.Children())))
		case node.size > 1, isLayout(node, text):
		case node.Role == Number:
			tokens = append(tokens, canonicalNumber(text))
		case node.Kind() == "property_identifier" && node.FieldName() == "key":
			tokens = append(tokens, `"`+text)
		default:
			for word := range strings.FieldsSeq(text) {
				tokens = append(tokens, word)
			}
		}
		return true
	})
	return tokens
}

// IsDocstring tells a string that is documentation.
func (n *Node) IsDocstring() bool {
	return n.Is(String) && n.File.Has(Docstrings) && n.Parent.Kind() == "expression_statement"
}

func isLayout(node *Node, text string) bool {
	switch text {
	case ",", ";", `"`, "'":
		return true
	case "(", ")":
		// Parentheses that regroup an operation are kept.
		if parent := node.Parent; parent.Is(Wrapper) {
			return !parent.Unwrap().Is(Binary) || !parent.Parent.Is(Binary) && !strings.Contains(parent.Parent.Kind(), "unary")
		}
		return node.Parent.Is(Parameters, Collection) || node.Parent.Kind() == "tuple_pattern"
	}
	return false
}

func canonicalNumber(text string) string {
	text = strings.ToLower(strings.ReplaceAll(text, "_", ""))
	if strings.Contains(text, ".") && !strings.ContainsAny(text, "ex") {
		return strings.Trim(text, "0")
	}
	return text
}

// Fingerprint is a short digest of the nodes' Tokens.
func Fingerprint(nodes ...*Node) string {
	digest := sha256.New()
	for _, node := range nodes {
		digest.Write([]byte(strings.Join(node.Tokens(), "\x00") + "\x01"))
	}
	return hex.EncodeToString(digest.Sum(nil)[:12])
}

// StringValue returns a string literal's text without its prefix and quotes. Of
// its escapes only those of quotes are undone.
func (n *Node) StringValue() string {
	text := n.Text()
	if n.Kind() == "concatenated_string" {
		var joined strings.Builder
		for _, part := range n.Children() {
			joined.WriteString(part.StringValue())
		}
		return joined.String()
	}
	open := strings.IndexAny(text, "\"'`")
	if open < 0 || n.Kind() == "heredoc_body" {
		return strings.TrimPrefix(text, ":")
	}
	quote := text[open : open+1]
	if len(text) >= open+6 && strings.HasPrefix(text[open:], quote+quote+quote) {
		quote += quote + quote
	}
	inner := text[open+len(quote):]
	if end := strings.LastIndex(inner, quote); end >= 0 {
		inner = inner[:end]
	}
	return strings.ReplaceAll(strings.ReplaceAll(inner, `\"`, `"`), `\'`, `'`)
}
