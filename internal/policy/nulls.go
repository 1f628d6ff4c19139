package policy

import "github.com/goccy/go-yaml/token"

// withNulls spells out the null after each key or dash that has no value. The parser
// would do so itself, but by moving every later token each time: 0.6 s for 10,000 such keys.
func withNulls(tokens token.Tokens) token.Tokens {
	filled := make(token.Tokens, 0, len(tokens))
	brackets := 0
	for _, t := range tokens {
		filled = append(filled, t)
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			brackets++
		case token.SequenceEndType, token.MappingEndType:
			brackets--
		case token.MappingValueType, token.SequenceEntryType:
			if brackets == 0 && lacksValue(t) {
				at := *t.Position
				at.Column++
				filled = append(filled, token.New("null", " null", &at))
			}
		}
	}
	return filled
}

func lacksValue(mark *token.Token) bool {
	key, next := mark.Prev, mark.Next
	for next != nil && next.Type == token.CommentType {
		next = next.Next
	}
	if key == nil || next == nil || next.Position.Line == mark.Position.Line {
		return false
	}
	if mark.Type == token.SequenceEntryType {
		return next.Type == token.SequenceEntryType && next.Position.Column <= mark.Position.Column
	}
	if before := key.Prev; before != nil && before.Position.Line == key.Position.Line && before.Type != token.SequenceEntryType {
		// An anchor or a tag hides the column at which the key starts.
		return false
	}
	if next.Type == token.SequenceEntryType {
		return next.Position.Column < key.Position.Column
	}
	return next.NextType() == token.MappingValueType && next.Position.Column <= key.Position.Column
}

// checkBraces bounds the same work inside {}: the keys of one map, and all keys with no value.
func (d *document) checkBraces() {
	type bracket struct {
		isMap        bool
		keys, colons int
	}
	var open []bracket
	valueless := 0
	for _, t := range d.tokens {
		if t.Type == token.MappingStartType || t.Type == token.SequenceStartType {
			open = append(open, bracket{isMap: t.Type == token.MappingStartType})
		}
		if len(open) == 0 {
			continue
		}
		inner := &open[len(open)-1]
		closes := t.Type == token.MappingEndType || t.Type == token.SequenceEndType
		if t.Type == token.MappingValueType {
			inner.colons++
		} else if inner.isMap && (closes || t.Type == token.CollectEntryType) && t.PreviousType() != token.MappingStartType {
			if inner.colons == 0 || t.PreviousType() == token.MappingValueType {
				valueless++
			}
			inner.keys, inner.colons = inner.keys+1, 0
		}
		if max(inner.keys, valueless) > maxKeys {
			d.fail(t.Position.Line, "write it without braces", "over %d keys in braces stand side by side or have no value", maxKeys)
			return
		}
		if closes {
			open = open[:len(open)-1]
		}
	}
}
