package stubs

import (
	"path"
	"slices"
	"strings"

	"gitpf/internal/lazy"
	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

func everywhere(int, int) bool { return true }

// key tells a function from the others of its file, overloads aside.
func (f *function) key() string {
	if f.name == "" || f.attribute {
		return f.name + squeeze(f.mount)
	}
	return f.title()
}

func byKey(file *syntax.File) map[string][]*function {
	functions := map[string][]*function{}
	for _, f := range read(file, everywhere).functions {
		functions[f.key()] = append(functions[f.key()], f)
	}
	return functions
}

// compare corrects a verdict by the function's earlier versions: a stub that was there is not new, and a body that worked was gutted.
func compare(s subject, v verdict, earlier []*function) verdict {
	const mostNamesakes = 50
	if len(earlier) > 1 {
		earlier = earlier[:min(len(earlier), mostNamesakes)]
		earlier = slices.DeleteFunc(slices.Clone(earlier), func(f *function) bool { return squeeze(f.header) != squeeze(s.header) })
	}
	for _, f := range earlier {
		before := subjectOf(f)
		before.concrete = s.concrete
		was := judge(before)
		if was.found() && was.severity == v.severity && (before.does.idle() || before.evidence(was) == s.evidence(v)) ||
			before.does.hollow() && before.does.guards == 0 && (v.line == 0 || was.severity == review.Block) {
			return verdict{}
		}
	}
	for _, r := range rules {
		if len(earlier) == 1 && s.isShrunkFor(r) {
			if lost := r.since(s, analyze(earlier[0])); lost.severity == review.Block || !v.found() {
				lost.rule = r
				v = lost
			}
		}
	}
	return v
}

func (s subject) isShrunkFor(r *rule) bool { return r.shrunk != nil && r.shrunk(s) }

// squeeze leaves what no formatter changes.
func squeeze(text string) string {
	return strings.Clone(strings.Join(terms.Names(text), " "))
}

// evidence is the offending line, or the body where that is at fault.
func (s subject) evidence(v verdict) string {
	if v.line > 0 && !s.does.idle() {
		return v.rule.ID + squeeze(s.Line(v.line))
	}
	var kept []string
	for _, t := range s.code(s.body) {
		if t.kind != symbol && !slices.Contains(s.parameters, t.text) {
			kept = append(kept, strings.ReplaceAll(t.text, s.name, ""))
		}
	}
	return v.rule.ID + strings.Join(kept, " ")
}

// dropMoved clears a suspect for each stub that the change took away elsewhere, or under another name.
func dropMoved(repo *review.Repository, suspects []suspect, shrunk []move) []suspect {
	endings := map[string]bool{}
	for _, s := range suspects {
		endings[family(s.Path)] = true
	}
	gone, names := map[string]int{}, map[string]int{}
	for _, m := range shrunk {
		if !endings[family(m.from)] {
			continue
		}
		// Undoing the change would add the stubs that it removed. One that it filled in did not move.
		undone := &review.File{Path: m.from, Old: repo.File(review.After, m.to), New: repo.File(review.Before, m.from)}
		if undone.New == nil {
			continue
		}
		for _, s := range inspect(newChange(undone)) {
			if !s.kept {
				gone[s.evidence]++
				names[s.Rule+s.name]++
			}
		}
	}
	return slices.DeleteFunc(suspects, func(s suspect) bool {
		if gone[s.evidence] > 0 {
			gone[s.evidence]--
			return true
		}
		names[s.Rule+s.name]--
		return s.name != "" && names[s.Rule+s.name] >= 0
	})
}

// family is the same for files between which code can move.
func family(name string) string {
	if syntax.LanguageOf(name).Has(syntax.Web) {
		return "web"
	}
	return path.Ext(name)
}

var inherits = lazy.Regexp(`(?m)^[\w \t]*\bclass \w+\((.*)\):|^[\w \t]*\b(?:class|object|struct) \w+(?:<[^>]*>)?(?:\(.*?\))? ?(?::|<|extends) ?([\w.:, ]+)` +
	`|^\s*(?:include|prepend) (.*)$|^\t\*?([\w.]+)$`)

// dropOverridden clears the methods of a class that a subclass supplies, and the empty hooks of any class that has one.
func dropOverridden(repo *review.Repository, suspects []suspect) []suspect {
	methods := map[string][]string{}
	var owners []string
	for _, s := range suspects {
		if s.owner != "" {
			if methods[s.owner] == nil {
				owners = append(owners, s.owner)
			}
			methods[s.owner] = append(methods[s.owner], s.name)
		}
	}
	supplied, extended, built := map[[2]string]bool{}, map[string]bool{}, map[string]bool{}
	for _, name := range repo.Search(review.After, owners...) {
		file := repo.File(review.After, name)
		if file == nil || !isChecked(name, false) {
			continue
		}
		for _, s := range suspects {
			built[s.owner] = built[s.owner] || s.ifBuilt && builds(file, s.owner)
		}
		var parents []string
		for _, match := range inherits.FindAllStringSubmatch(file.Text, -1) {
			parents = append(parents, terms.Names(strings.Join(match[1:], " "))...)
		}
		if parents = slices.DeleteFunc(parents, func(parent string) bool { return methods[parent] == nil }); len(parents) == 0 {
			continue
		}
		for _, parent := range parents {
			extended[parent] = extended[parent] || !file.Has(syntax.Structural)
		}
		for _, f := range read(file, everywhere).functions {
			for _, parent := range parents {
				if f.owner != parent {
					supplied[[2]string{parent, f.name}] = true
				}
			}
		}
	}
	return slices.DeleteFunc(suspects, func(s suspect) bool {
		return supplied[[2]string{s.owner, s.name}] || extended[s.owner] && s.sparesHooks || s.ifBuilt && (extended[s.owner] || !built[s.owner])
	})
}

func builds(file *syntax.File, class string) bool {
	if !strings.Contains(file.Text, " "+class+"(") {
		return false
	}
	for node := range file.Root().All(syntax.CallRole) {
		if call, _ := node.Call(); call.Name == class {
			return true
		}
	}
	return false
}
