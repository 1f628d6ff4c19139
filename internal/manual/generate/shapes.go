package main

import (
	"cmp"
	"fmt"
	"go/types"
	"reflect"
	"regexp"
	"slices"
	"strings"
)

// shapes describes Go types as encoding/json writes them. A type that is used once is
// described in place. Any other has a section, as has a set of words that all have comments.
type shapes struct {
	*source
	uses   map[*types.Named]int
	titles map[*types.Named]string
}

// field is one of a struct's. One that is embedded has no key.
type field struct {
	*types.Var
	key      string
	optional bool
}

func fieldsOf(t types.Type) (fields []field) {
	object, ok := t.Underlying().(*types.Struct)
	for i := 0; ok && scalar(t) == "" && i < object.NumFields(); i++ {
		own := object.Field(i)
		key, options, _ := strings.Cut(reflect.StructTag(object.Tag(i)).Get("json"), ",")
		if !own.Embedded() {
			key = cmp.Or(key, own.Name())
		}
		if key != "-" && (own.Exported() || own.Embedded()) {
			fields = append(fields, field{own, key, strings.Contains(options, "omit")})
		}
	}
	return fields
}

// scalar is "" for a list, a map or an object.
func scalar(t types.Type) string {
	known := map[string]string{
		"time.Time": "time", "time.Duration": "nanoseconds", "[]byte": "base64", "encoding/json.RawMessage": "any JSON", module + "gitstate.OID": "git id",
	}
	basic, isBasic := t.Underlying().(*types.Basic)
	switch name := known[types.Unalias(t).String()]; {
	case name != "" || !isBasic:
		return name
	case basic.Info()&types.IsNumeric != 0:
		return "number"
	case basic.Info()&types.IsBoolean != 0:
		return "boolean"
	}
	return "string"
}

// unwrap gives the type inside any pointers, lists and maps, the words for those, and the path through them.
func unwrap(t types.Type) (inner types.Type, words, path string) {
	for scalar(t) == "" {
		switch u := t.Underlying().(type) {
		case *types.Pointer:
			t = u.Elem()
		case *types.Map:
			t, words, path = u.Elem(), words+"map of ", path+".KEY"
		case interface{ Elem() types.Type }:
			t, words, path = u.Elem(), words+"list of ", path+"[]"
		default:
			return types.Unalias(t), words, path
		}
	}
	return types.Unalias(t), words, path
}

func (s shapes) count(t types.Type) {
	t, _, _ = unwrap(t)
	if named, ok := t.(*types.Named); ok {
		if s.uses[named]++; s.uses[named] > 1 {
			return
		}
	}
	for _, f := range fieldsOf(t) {
		s.count(f.Type())
	}
}

func (s shapes) nameShared() {
	byName := map[string][]*types.Named{}
	for named, uses := range s.uses {
		words := values(named)
		explained := len(words) > 0 && !slices.ContainsFunc(words, func(c *types.Const) bool { return s.comments[c.Pos()] == "" })
		if s.titles[named] == "" && (explained || uses > 1 && len(fieldsOf(named)) > 0) {
			name := strings.ToLower(wordStart.ReplaceAllString(strings.TrimSuffix(named.Obj().Name(), "JSON"), "$1 $2"))
			byName[name] = append(byName[name], named)
		}
	}
	for name, namesakes := range byName {
		for _, named := range namesakes {
			if s.titles[named] = capital(name); len(namesakes) > 1 {
				folder := strings.TrimPrefix(strings.TrimPrefix(named.Obj().Pkg().Path(), module), "internal/")
				s.titles[named] += " (" + strings.Split(folder, "/")[0] + ")"
			}
		}
	}
}

var wordStart = regexp.MustCompile(`([a-z])([A-Z])`)

func (s shapes) sections(of []*types.Named) (text string) {
	for _, named := range of {
		text += fmt.Sprintf("\n### %s\n%s", s.titles[named], s.describe(named))
	}
	return text
}

// link is "" for a type that has no section.
func (s shapes) link(t types.Type) string {
	named, _ := t.(*types.Named)
	if title := s.titles[named]; title != "" {
		return fmt.Sprintf("[%s](#%s)", title, strings.NewReplacer(" ", "-", "(", "", ")", "").Replace(strings.ToLower(title)))
	}
	return ""
}

// answer describes one thing that a command prints.
func (s shapes) answer(t types.Type, lead string) string {
	switch link := s.link(t); {
	case link != "":
		return "\n" + strings.TrimSpace(lead+link+". "+strings.SplitAfter(s.about(t), ". ")[0]) + "\n"
	case lead != "":
		return "\n" + strings.TrimSpace(lead+s.about(t)) + "\n" + table("Field | Type | Meaning", s.rows(t, "", false))
	}
	return s.describe(t)
}

func (s shapes) describe(t types.Type) (text string) {
	if about := s.about(t); about != "" {
		text = "\n" + about + "\n"
	}
	if named, ok := t.(*types.Named); ok && scalar(t) != "" {
		var rows [][]string
		for _, c := range values(named) {
			rows = append(rows, []string{code(textOf(c.Val())), inPlainWords(s.comments[c.Pos()], c.Name(), nil)})
		}
		return text + table("Value | Meaning", rows)
	}
	return text + table("Field | Type | Meaning", s.rows(t, "", false))
}

func (s shapes) about(t types.Type) string {
	if named, ok := t.(*types.Named); ok {
		return inPlainWords(s.comments[named.Obj().Pos()], named.Obj().Name(), fieldsOf(t))
	}
	return ""
}

func (s shapes) rows(t types.Type, prefix string, optional bool) (rows [][]string) {
	fields := fieldsOf(t)
	joinable := false
	for i, f := range fields {
		inner, wrappers, path := unwrap(f.Type())
		link, name := s.link(inner), code(prefix+f.key)
		if f.optional || optional {
			name += "?"
		}
		kind, meaning := wrappers+cmp.Or(link, scalar(inner), "object"), inPlainWords(s.comments[f.Pos()], f.Name(), fields)
		inPlace := link == "" && scalar(inner) == ""
		if named, ok := inner.(*types.Named); ok && link == "" && len(values(named)) > 0 {
			var words []string
			for _, c := range values(named) {
				words = append(words, textOf(c.Val()))
			}
			// A comment that names values knows which of them this field takes.
			if !slices.ContainsFunc(words, func(word string) bool { return strings.Contains(s.comments[f.Pos()], code(word)) }) {
				meaning = strings.TrimSpace(meaning + " One of " + code(words...) + ".")
			}
		}
		switch last := len(rows) - 1; {
		case f.key == "" && inPlace:
			_, mayLack := f.Type().(*types.Pointer)
			rows = append(rows, s.rows(inner, prefix, mayLack)...)
		case f.key == "":
			rows = append(rows, []string{code(prefix + "…"), link, "All its fields stand here too."})
		case inPlace:
			rows = append(append(rows, []string{name, kind, cmp.Or(meaning, s.about(inner))}), s.rows(inner, prefix+f.key+path+".", false)...)
		case joinable && meaning == "" && rows[last][1] == kind && (rows[last][2] == "" || strings.Contains(rows[last][2], code(f.key))):
			rows[last][0] += ", " + name
			// The comment is on both now, so it must say which is which.
			if first := fields[i-1]; s.comments[first.Pos()] != "" {
				rows[last][2] = inPlainWords(s.comments[first.Pos()], "", fields)
			}
		default:
			rows = append(rows, []string{name, kind, meaning})
		}
		joinable = f.key != "" && !inPlace
	}
	return rows
}

var (
	goName = regexp.MustCompile(`\b([A-Z]\w*|nil)\b`)
	verb   = regexp.MustCompile(`^(is|are|has|holds|lists|means that) `)
)

// inPlainWords turns the comment on a name into text for who sees only JSON. The name itself goes.
func inPlainWords(comment, name string, fields []field) string {
	keyOf := func(word string) string {
		if at := slices.IndexFunc(fields, func(f field) bool { return f.Name() == word && f.key != "" }); at >= 0 {
			return code(fields[at].key)
		}
		if word == "nil" {
			return "null"
		}
		return word
	}
	if rest, found := strings.CutPrefix(comment, name+" "); found && !strings.HasPrefix(rest, "and ") {
		return capital(goName.ReplaceAllStringFunc(verb.ReplaceAllString(rest, ""), keyOf))
	}
	return goName.ReplaceAllStringFunc(comment, keyOf)
}
