// Package planyaml reads the YAML of plans, which people and models write
// loosely and their tools read line by line.
package planyaml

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

// MaxSize is the most bytes of YAML that are read.
const MaxSize = 1 << 20

// The parser's work grows faster than its input, so these bound it.
const (
	maxTokens     = 20_000
	maxNesting    = 32
	maxSeparators = 100_000
)

// Value is a YAML text, list or map. A text is kept as written, so 08 and 2.10 are no numbers.
type Value struct {
	Line   int
	Text   string
	Items  []Value
	Fields []Field
	// size is about the length that it has with its aliases written out.
	size int
}

// Field is an entry of a map.
type Field struct {
	Name string
	Value
}

// Key is the name in lower case, without dashes and underscores.
func (f Field) Key() string { return normalKey(f.Name) }

func normalKey(name string) string {
	return strings.ReplaceAll(strings.ReplaceAll(strings.ToLower(name), "_", ""), "-", "")
}

// Get gives the value of a key, which is empty where the map lacks it.
func (v Value) Get(key string) Value {
	for _, f := range v.Fields {
		if f.Key() == key {
			return f.Value
		}
	}
	return Value{}
}

// Has reports whether the map has a key.
func (v Value) Has(key string) bool {
	return slices.ContainsFunc(v.Fields, func(f Field) bool { return f.Key() == key })
}

// List takes a lone value as a list of one, and leaves out empty entries.
func (v Value) List() []Value {
	items := v.Items
	if items == nil {
		items = []Value{v}
	}
	return slices.DeleteFunc(slices.Clone(items), func(item Value) bool { return item.String() == "" })
}

// Words reads a list of names, or one text with commas between them.
func (v Value) Words() []string {
	var words []string
	for _, item := range v.List() {
		if v.Items != nil {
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
func (v Value) String() string {
	var parts []string
	for _, item := range v.Items {
		parts = append(parts, item.String())
	}
	for _, f := range v.Fields {
		parts = append(parts, f.Name+": "+f.String())
	}
	return strings.TrimSpace(v.Text + strings.Join(parts, ", "))
}

// CheckSize refuses what is too large for Read, or for QuoteProse.
func CheckSize(source string) error {
	if len(source) > MaxSize {
		return TooLargeAt(strings.Count(source[:MaxSize], "\n")+1, "the YAML is over 1 MB")
	}
	// The lexer takes hundreds of bytes for each, before its tokens can be counted.
	if strings.Count(source, ",")+strings.Count(source, "\n") > maxSeparators {
		return TooLargeAt(1, "the YAML has over 100,000 lines and commas")
	}
	return nil
}

// Read parses one document. It refuses aliases that expand past a bound.
func Read(source string) (Value, error) {
	if err := CheckSize(source); err != nil {
		return Value{}, err
	}
	tokens := lexer.Tokenize(source)
	if err := checkShape(tokens); err != nil {
		return Value{}, err
	}
	file, err := parser.Parse(tokens, 0, parser.AllowDuplicateMapKey())
	if located, ok := errors.AsType[yaml.Error](err); ok && located.GetToken() != nil {
		return Value{}, ErrorAt(located.GetToken().Position.Line, "not valid YAML: %s", located.GetMessage())
	}
	switch {
	case err != nil:
		return Value{}, ErrorAt(1, "not valid YAML: %v", err)
	case len(file.Docs) > 1 && file.Docs[1].Body != nil:
		return Value{}, ErrorAt(file.Docs[1].Body.GetToken().Position.Line, "a second YAML document starts here")
	case len(file.Docs) == 0:
		return Value{}, nil
	}
	c := converter{anchors: map[string]Value{}}
	root := c.convert(file.Docs[0].Body, 0)
	return root, c.err
}

func checkShape(tokens token.Tokens) error {
	if len(tokens) > maxTokens {
		return ErrorAt(tokens[maxTokens].Position.Line, "there are over %d YAML tokens", maxTokens)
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
			return ErrorAt(t.Position.Line, "nested more than %d levels deep", maxNesting)
		}
	}
	return nil
}

type converter struct {
	anchors map[string]Value
	err     error
}

func (c *converter) convert(node ast.Node, depth int) Value {
	if node == nil || c.err != nil {
		return Value{}
	}
	v := Value{Line: node.GetToken().Position.Line}
	if depth > maxNesting {
		c.err = ErrorAt(v.Line, "nested more than %d levels deep", maxNesting)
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
			c.err = ErrorAt(v.Line, "*%s is an alias with no anchor: put text in quotes", node.Value.GetToken().Value)
		}
		return anchored
	case *ast.LiteralNode:
		v.Text = node.Value.Value
	case *ast.SequenceNode:
		for _, entry := range node.Values {
			item := c.convert(entry, depth+1)
			v.Items, v.size = append(v.Items, item), v.size+item.size
		}
	case *ast.MappingNode:
		c.fill(&v, node.Values, depth+1)
	default:
		v.Text = node.GetToken().Value
	}
	if v.size += len(v.Text) + 8; v.size > 2*MaxSize && c.err == nil {
		c.err = TooLargeAt(v.Line, "aliases expand to over 2 MB")
	}
	return v
}

func (c *converter) fill(v *Value, pairs []*ast.MappingValueNode, depth int) {
	var merged []Field
	seen := map[string]bool{}
	for _, pair := range pairs {
		key := c.convert(pair.Key, depth)
		f := Field{key.Text, c.convert(pair.Value, depth)}
		f.Line, v.size = key.Line, v.size+key.size+f.size
		// Each of these adds a demand, so that two of them leave no doubt.
		if last := len(v.Fields) - 1; last >= 0 && v.Fields[last].Key() == f.Key() && (f.Key() == "contains" || f.Key() == "exports") {
			first := &v.Fields[last].Value
			if first.Items == nil {
				*first = Value{Line: first.Line, Items: first.List()}
			}
			first.Items = slices.Concat(first.Items, f.List())
			continue
		}
		if seen[f.Key()] && c.err == nil {
			c.err = ErrorAt(f.Line, "%s is given twice", f.Name)
		}
		if seen[f.Key()] = true; pair.Key.IsMergeKey() && f.Fields != nil {
			merged = f.Fields
		} else {
			v.Fields = append(v.Fields, f)
		}
	}
	for _, f := range merged {
		if !seen[f.Key()] {
			v.Fields = append(v.Fields, f)
		}
	}
}
