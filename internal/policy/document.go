// Package policy reads a project's committed rules: .pf/config.yaml and the
// workflows. It takes bytes and returns values, and touches neither git nor disk.
package policy

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"

	"gitpf/internal/refusal"
	"gitpf/internal/text"
)

// MaxFile is the most bytes that a policy file may have.
const MaxFile = 1 << 20

const (
	maxDepth  = 32
	maxTokens = 20_000
	maxKeys   = 2_000
)

// limits are what one kind of file may hold.
type limits struct{ bytes, tokens int }

// document is one YAML file being read. It keeps the first error, and reads
// after that give zero values, so callers check once, at the end.
type document struct {
	path     string
	source   string
	tokens   token.Tokens
	root     node
	anchors  map[string]node
	warnings []string
	limits   limits
	err      error
	fault    *Fault
}

// open parses a file into nodes that keep their lines and their text as written.
func open(path string, data []byte) *document {
	return openWithin(limits{MaxFile, maxTokens}, path, data)
}

func openWithin(limits limits, path string, data []byte, options ...parser.Option) *document {
	d := &document{path: path, limits: limits, anchors: map[string]node{}, root: node{line: 1}}
	if len(data) > limits.bytes {
		d.failTooLarge(1, "shorten the file", "the file is over %d MB", limits.bytes>>20)
		return d
	}
	d.source = text.Decode(data)
	d.tokens = lexer.Tokenize(text.Typed(d.source))
	d.checkShape()
	if d.checkBraces(); d.err != nil {
		return d
	}
	file, err := parser.Parse(withNulls(d.tokens), 0, options...)
	if err != nil {
		d.failSyntax(err)
		return d
	}
	for _, doc := range file.Docs {
		if _, directive := doc.Body.(*ast.DirectiveNode); directive || doc.Body == nil {
			continue
		}
		body := d.convert(doc.Body)
		if body.kind == absent {
			continue
		}
		if d.root.kind != absent {
			d.fail(body.line, "remove the --- line above it", "a second YAML document starts here")
		}
		d.root = body
	}
	return d
}

// checkShape bounds the parser's work, which grows faster than its input.
func (d *document) checkShape() {
	if len(d.tokens) > d.limits.tokens {
		d.fail(d.tokens[d.limits.tokens].Position.Line, "shorten the file", "the file has over %d YAML tokens", d.limits.tokens)
		return
	}
	var indents []int
	var keys [maxDepth + 1]int
	brackets := 0
	for _, t := range d.tokens {
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			brackets++
		case token.SequenceEndType, token.MappingEndType:
			brackets = max(0, brackets-1)
		case token.SequenceEntryType, token.MappingKeyType, token.MappingValueType:
			if brackets > 0 {
				break
			}
			column := t.Position.Column
			if t.Type == token.MappingValueType && t.Prev != nil {
				column = t.Prev.Position.Column
			}
			outer, sibling := slices.BinarySearch(indents, column)
			indents = append(indents[:outer], column)
			if !sibling {
				keys[outer] = 0
			}
			if t.Type != token.SequenceEntryType {
				keys[outer]++
			}
			if keys[outer] > maxKeys {
				d.fail(t.Position.Line, "make it a list", "over %d keys stand side by side", maxKeys)
				return
			}
		}
		if brackets+len(indents) > maxDepth {
			d.fail(t.Position.Line, "flatten it", "nested more than %d levels deep", maxDepth)
			return
		}
	}
}

func (d *document) failSyntax(err error) {
	line, cause := 1, err.Error()
	if located, ok := errors.AsType[yaml.Error](err); ok && located.GetToken() != nil {
		line, cause = located.GetToken().Position.Line, located.GetMessage()
	}
	d.fail(line, `indent with spaces, and quote text that holds ": " or starts with a symbol`, "not valid YAML: %s", strings.ReplaceAll(cause, "'\t'", "tab"))
}

func (d *document) convert(from ast.Node) node {
	if from == nil || d.err != nil {
		return node{}
	}
	n := node{line: from.GetToken().Position.Line, size: 1}
	switch from := from.(type) {
	case *ast.NullNode:
	case *ast.TagNode:
		if !strings.HasPrefix(from.Start.Value, "!!") {
			d.fail(n.line, "put the value in quotes", "YAML reads a leading ! as a tag")
		}
		return d.convert(from.Value)
	case *ast.MappingKeyNode:
		return d.convert(from.Value)
	case *ast.AnchorNode:
		n = d.convert(from.Value)
		d.anchors[from.Name.GetToken().Value] = n
	case *ast.AliasNode:
		name := from.Value.GetToken().Value
		anchored, ok := d.anchors[name]
		if !ok {
			d.fail(n.line, "put the value in quotes if it is text or a glob", "*%s is an alias with no anchor before it", name)
		}
		return anchored
	case *ast.LiteralNode:
		n.kind, n.text = scalar, from.Value.Value
	case *ast.SequenceNode:
		n.kind = list
		for _, value := range from.Values {
			item := d.convert(value)
			n.items = append(n.items, item)
			n.size += item.size
		}
	case *ast.MappingNode:
		n.kind, n.flow = mapping, from.IsFlowStyle
		d.convertEntries(&n, from.Values)
	default:
		n.kind, n.text, n.written = scalar, from.GetToken().Value, strings.TrimSpace(from.GetToken().Origin)
	}
	if n.size += len(n.text); n.size > 2*d.limits.bytes {
		d.failTooLarge(n.line, "use fewer aliases", "aliases expand to over %d MB", 2*d.limits.bytes>>20)
	}
	return n
}

func (d *document) convertEntries(n *node, pairs []*ast.MappingValueNode) {
	var merged []entry
	for _, pair := range pairs {
		key, value := d.convert(pair.Key), d.convert(pair.Value)
		n.size += key.size + value.size
		if !pair.Key.IsMergeKey() {
			n.entries = append(n.entries, entry{key: key.text, line: key.line, value: value})
			continue
		}
		if n.size > 2*d.limits.bytes {
			return
		}
		merged = append(merged, value.entries...)
		for _, item := range value.items {
			merged = append(merged, item.entries...)
		}
	}
	if len(merged) == 0 {
		return
	}
	taken := map[string]bool{}
	n.entries = slices.DeleteFunc(append(n.entries, merged...), func(e entry) bool {
		overridden := taken[e.key]
		taken[e.key] = true
		return overridden
	})
}

func (d *document) fail(line int, fix, format string, args ...any) {
	if d.err == nil {
		d.fault = &Fault{Line: max(line, 1), Cause: oneLine(fmt.Sprintf(format, args...)), Fix: fix}
		d.err = refusal.CannotCheck("BAD_POLICY", "%s", d.at(line, format, args...)).WithFix("%s", oneLine(fix))
	}
}

func (d *document) failTooLarge(line int, fix, format string, args ...any) {
	if d.err == nil {
		d.fail(line, fix, format, args...)
		d.fault.TooLarge = true
	}
}

func (d *document) at(line int, format string, args ...any) string {
	return oneLine(fmt.Sprintf("%s:%d: %s", d.path, max(line, 1), fmt.Sprintf(format, args...)))
}

// oneLine keeps a file's text from breaking a message or steering a terminal.
func oneLine(text string) string {
	const limit = 400
	runes := []rune(text)
	if len(runes) > limit {
		runes = append(runes[:limit], '…')
	}
	for i, r := range runes {
		if unicode.IsControl(r) {
			runes[i] = ' '
		}
	}
	return string(runes)
}
