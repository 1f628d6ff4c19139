package wiring

import (
	"errors"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
)

// The parser's work grows faster than its input, so these bound it.
const (
	maxTokens  = 20_000
	maxNesting = 32
)

// value is a YAML text, list or map. A text is kept as written, so 08 and 2.10 are no numbers.
type value struct {
	line   int
	text   string
	items  []value
	fields []field
	// size is about the length that it has with its aliases written out.
	size int
}

type field struct {
	name string
	value
}

func (f field) key() string { return normalKey(f.name) }

func normalKey(name string) string {
	return strings.ReplaceAll(strings.ReplaceAll(strings.ToLower(name), "_", ""), "-", "")
}

func (v value) has(key string) bool {
	return slices.ContainsFunc(v.fields, func(f field) bool { return f.key() == key })
}

// list takes a lone value as a list of one, and leaves out empty entries.
func (v value) list() []value {
	items := v.items
	if items == nil {
		items = []value{v}
	}
	return slices.DeleteFunc(slices.Clone(items), func(item value) bool { return item.String() == "" })
}

// words reads a list of names, or one text with commas between them.
func (v value) words() []string {
	var words []string
	for _, item := range v.list() {
		if v.items != nil {
			words = append(words, item.String())
			continue
		}
		for word := range strings.SplitSeq(item.String(), ",") {
			words = append(words, strings.TrimSpace(word))
		}
	}
	return slices.DeleteFunc(words, func(word string) bool { return word == "" })
}

// String also gives back a sentence that YAML took for a map.
func (v value) String() string {
	var parts []string
	for _, item := range v.items {
		parts = append(parts, item.String())
	}
	for _, f := range v.fields {
		parts = append(parts, f.name+": "+f.String())
	}
	return strings.TrimSpace(v.text + strings.Join(parts, ", "))
}

func readYAML(source string) (value, error) {
	tokens := lexer.Tokenize(source)
	if err := checkShape(tokens); err != nil {
		return value{}, err
	}
	file, err := parser.Parse(tokens, 0)
	if located, ok := errors.AsType[yaml.Error](err); ok && located.GetToken() != nil {
		return value{}, errorAt(located.GetToken().Position.Line, "not valid YAML: %s", located.GetMessage())
	}
	switch {
	case err != nil:
		return value{}, errorAt(1, "not valid YAML: %v", err)
	case len(file.Docs) > 1 && file.Docs[1].Body != nil:
		return value{}, errorAt(file.Docs[1].Body.GetToken().Position.Line, "a second YAML document starts here")
	case len(file.Docs) == 0:
		return value{}, nil
	}
	c := converter{anchors: map[string]value{}}
	root := c.convert(file.Docs[0].Body, 0)
	return root, c.err
}

func checkShape(tokens token.Tokens) error {
	if len(tokens) > maxTokens {
		return errorAt(tokens[maxTokens].Position.Line, "there are over %d YAML tokens", maxTokens)
	}
	brackets := 0
	for _, t := range tokens {
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			brackets++
		case token.SequenceEndType, token.MappingEndType:
			brackets = max(0, brackets-1)
		}
		if brackets > maxNesting || t.Type == token.SequenceEntryType && t.Position.Column > 4*maxNesting {
			return errorAt(t.Position.Line, "nested more than %d levels deep", maxNesting)
		}
	}
	return nil
}

type converter struct {
	anchors map[string]value
	err     error
}

func (c *converter) convert(node ast.Node, depth int) value {
	if node == nil || c.err != nil {
		return value{}
	}
	v := value{line: node.GetToken().Position.Line}
	if depth > maxNesting {
		c.err = errorAt(v.line, "nested more than %d levels deep", maxNesting)
	}
	switch node := node.(type) {
	case *ast.NullNode:
	case *ast.TagNode:
		return c.convert(node.Value, depth+1)
	case *ast.AnchorNode:
		v = c.convert(node.Value, depth+1)
		c.anchors[node.Name.GetToken().Value] = v
		return v
	case *ast.AliasNode:
		anchored, known := c.anchors[node.Value.GetToken().Value]
		if !known {
			c.err = errorAt(v.line, "*%s is an alias with no anchor: put text in quotes", node.Value.GetToken().Value)
		}
		return anchored
	case *ast.LiteralNode:
		v.text = node.Value.Value
	case *ast.SequenceNode:
		for _, entry := range node.Values {
			item := c.convert(entry, depth+1)
			v.items, v.size = append(v.items, item), v.size+item.size
		}
	case *ast.MappingNode:
		c.fill(&v, node.Values, depth+1)
	default:
		v.text = node.GetToken().Value
	}
	if v.size += len(v.text) + 8; v.size > 2*maxPlanSize && c.err == nil {
		c.err = errorAt(v.line, "aliases expand to over 2 MB")
	}
	return v
}

func (c *converter) fill(v *value, pairs []*ast.MappingValueNode, depth int) {
	var merged []field
	seen := map[string]bool{}
	for _, pair := range pairs {
		key := c.convert(pair.Key, depth)
		f := field{key.text, c.convert(pair.Value, depth)}
		f.line, v.size = key.line, v.size+key.size+f.size
		if seen[f.key()] && c.err == nil {
			c.err = errorAt(f.line, "%s is given twice", f.name)
		}
		if seen[f.key()] = true; pair.Key.IsMergeKey() && f.fields != nil {
			merged = f.fields
		} else {
			v.fields = append(v.fields, f)
		}
	}
	for _, f := range merged {
		if !seen[f.key()] {
			v.fields = append(v.fields, f)
		}
	}
}
