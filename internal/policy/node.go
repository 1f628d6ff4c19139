package policy

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
)

type nodeKind int

const (
	absent nodeKind = iota
	scalar
	list
	mapping
)

// node is a YAML value. Scalars stay text, so that `true` can be a command and `08` a name.
type node struct {
	kind    nodeKind
	line    int
	text    string
	written string // the scalar with its quotes
	items   []node
	entries []entry
	flow    bool
	size    int // with aliases expanded
}

type entry struct {
	key   string
	line  int
	value node
}

func (n node) find(key string) (entry, bool) {
	for _, e := range n.entries {
		if canonical(e.key) == key {
			return e, true
		}
	}
	return entry{}, false
}

// canonical makes Auto-Advance and auto_advance the same word.
func canonical(word string) string {
	return strings.ReplaceAll(strings.ToLower(word), "-", "_")
}

// field is a node under the dotted name that messages call it by.
type field struct {
	node
	doc  *document
	name string
}

func (d *document) top() field { return field{node: d.root, doc: d} }

func (f field) given() bool { return f.kind != absent }

func (f field) fail(fix, format string, args ...any) {
	name := f.name
	if name == "" {
		name = "the file"
	}
	f.doc.fail(f.line, fix, "%s %s", name, fmt.Sprintf(format, args...))
}

// tolerate turns the fault that read finds into a warning, and reports whether there was none.
func (f field) tolerate(read func()) bool {
	doc := f.doc
	if doc.err != nil {
		return false
	}
	if read(); doc.err == nil {
		return true
	}
	doc.warnings = append(doc.warnings, doc.at(doc.fault.Line, "%s, and is ignored; %s", doc.fault.Cause, doc.fault.Fix))
	doc.err, doc.fault = nil, nil
	return false
}

func (f field) childName(key string) string { return strings.TrimPrefix(f.name+"."+key, ".") }

func (f field) child(e entry) field {
	e.value.line = e.line
	return field{node: e.value, doc: f.doc, name: f.childName(e.key)}
}

func (f field) pairs() []entry {
	if f.given() && f.kind != mapping {
		f.fail("write each as `key: value` on a line of its own", "must hold keys and values")
	}
	return f.entries
}

// get returns the value of a key. An absent one has its parent's line.
func (f field) get(key string) field {
	found := field{node: node{line: f.line}, doc: f.doc, name: f.childName(key)}
	seen := false
	for _, e := range f.pairs() {
		if canonical(e.key) != key {
			continue
		}
		if found = f.child(e); seen {
			found.fail("remove one of them", "is set twice")
		}
		seen = true
	}
	return found
}

// each returns the items of a list. A lone value is a list of one.
func (f field) each() []field {
	if f.given() && f.kind != list {
		return []field{f}
	}
	var items []field
	for _, item := range f.items {
		if item.kind != absent {
			items = append(items, field{node: item, doc: f.doc, name: f.name})
		}
	}
	return items
}

func (f field) asText() string {
	if f.given() && f.kind != scalar {
		f.fail("write one value, in quotes if it holds brackets or a colon", "must be text")
	}
	return strings.TrimSpace(f.text)
}

func (f field) asTexts() []string {
	var texts []string
	for _, item := range f.each() {
		if text := item.asText(); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

func (f field) asBool(unset bool) bool {
	switch text := f.asText(); strings.ToLower(text) {
	case "":
	case "true", "yes", "on":
		return true
	case "false", "no", "off":
		return false
	default:
		f.fail("write true or false", "cannot be %q", text)
	}
	return unset
}

func (f field) asCount() int {
	text := f.asText()
	if text == "" {
		return 0
	}
	count, err := strconv.Atoi(text)
	if err != nil || count < 0 {
		f.fail("write a whole number, 0 or more", "cannot be %q", text)
	}
	return count
}

// asOneOf reads one of the given words; the first is the default.
func (f field) asOneOf(words ...string) string {
	word := strings.ToLower(f.asText())
	if word == "" {
		return words[0]
	}
	if !slices.Contains(words, word) {
		f.fail("write one of "+strings.Join(words, ", "), "cannot be %q", f.text)
	}
	return word
}

// asName reads a required name, which must be safe in a trailer and on a command line.
func (f field) asName() string {
	name := f.asText()
	if name == "" {
		f.fail("add it", "is missing")
	} else if !isName(name) {
		f.fail(nameRule, "cannot be %q", name)
	}
	return name
}

// asKeyword reads the name of a gate or a role. With a full stop after it, it would be
// taken for one of the project's own, and such a gate checks nothing.
func (f field) asKeyword() string { return strings.TrimRight(f.asName(), ".") }

const nameRule = "use up to 64 of a-z, A-Z, 0-9, '.', '_' and '-', starting with a letter or digit"

func isName(name string) bool {
	return name != "" && len(name) <= 64 && onlyHas(name[:1], "") && onlyHas(name, "._-")
}

// onlyHas reports whether text is made of ASCII letters, digits and the given symbols.
func onlyHas(text, symbols string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool {
		alphanumeric := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
		return !alphanumeric && !strings.ContainsRune(symbols, r)
	})
}

// Nearest returns the first of the names that is fewest edits from word.
func Nearest(word string, names []string) string {
	word = strings.ToLower(oneLine(word))
	return slices.MinFunc(names, func(a, b string) int {
		return levenshtein.ComputeDistance(word, strings.ToLower(a)) - levenshtein.ComputeDistance(word, strings.ToLower(b))
	})
}
