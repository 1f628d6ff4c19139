package sides

import (
	"maps"
	"slices"
	"strings"

	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

// names is what one version of the changed code calls things.
type names struct {
	used map[string]bool
	// declared are the names on changed lines that others can use.
	declared []*syntax.Node
}

func (s *names) add(file *syntax.File, differs func(line int) bool) {
	file.Root().Walk(func(n *syntax.Node) bool {
		if n.Is(syntax.Identifier) {
			if s.used[n.Text()] = true; differs(n.Line()) && isDeclared(n) {
				s.declared = append(s.declared, n)
			}
		}
		return !n.IsInlineTest()
	})
}

// isDeclared tells the name of a function, type, field or constant where it is given. A local one is nothing to tests.
func isDeclared(n *syntax.Node) bool {
	if n.Parent.Is(syntax.CallRole, syntax.Member, syntax.Binary) || n.Enclosing(syntax.Import) != nil {
		return false
	}
	return terms.OneOf(n.FieldName(), "name left declarator property") && n.Enclosing(syntax.FunctionRole, syntax.Lambda) == nil ||
		n.FieldName() == "name" && n.Parent.Is(syntax.FunctionRole)
}

// byOutline groups the names that the other version lacks by their declarations, in which all such names are blanked.
// The whole declaration tells apart those with the same first line.
func (s *names) byOutline(other *names, whole bool) map[string][]string {
	groups := map[string][]string{}
	for _, n := range s.declared {
		if other.used[n.Text()] {
			continue
		}
		words := terms.Names(n.File.Line(n.Line()))
		if whole {
			words = n.Parent.Tokens()
		}
		for i, word := range words {
			if s.used[word] && !other.used[word] {
				words[i] = ""
			}
		}
		outline := n.Parent.Kind() + " " + strings.Join(words, " ")
		if !slices.Contains(groups[outline], n.Text()) {
			groups[outline] = append(groups[outline], strings.Clone(n.Text()))
		}
	}
	return groups
}

// Renamed maps to its new name each name that the changed code files gave up, and that no other code still has.
func Renamed(repo *review.Repository, code []review.Paths) map[string]string {
	old, now := &names{used: map[string]bool{}}, &names{used: map[string]bool{}}
	for _, paths := range code {
		file := repo.Reload(paths)
		old.add(file.Old, file.Removed)
		now.add(file.New, file.Added)
	}
	renamed, taken := map[string]string{}, map[string]bool{}
	for _, whole := range []bool{true, false} {
		gone, fresh := old.byOutline(now, whole), now.byOutline(old, whole)
		for _, outline := range slices.Sorted(maps.Keys(gone)) {
			from := slices.DeleteFunc(gone[outline], func(name string) bool { return renamed[name] != "" })
			to := slices.DeleteFunc(fresh[outline], func(name string) bool { return taken[name] })
			if len(from) == 1 && len(to) == 1 {
				renamed[from[0]], taken[to[0]] = to[0], true
			}
		}
	}
	for _, name := range repo.Search(review.After, slices.Sorted(maps.Keys(renamed))...) {
		if !review.IsTestPath(name) && !isTool(name) {
			rest := &names{used: map[string]bool{}}
			rest.add(repo.File(review.After, name), func(int) bool { return false })
			maps.DeleteFunc(renamed, func(from, _ string) bool { return rest.used[from] })
		}
	}
	return renamed
}

// Rename gives identifiers their new names. Strings and comments stay.
func Rename(path string, data []byte, renamed map[string]string) []byte {
	if len(renamed) == 0 {
		return data
	}
	var patches []syntax.Patch
	for n := range syntax.Verbatim(path, data).Root().All(syntax.Identifier) {
		if name := renamed[n.Text()]; name != "" {
			patches = append(patches, syntax.Patch{Start: n.Start, End: n.End, Before: name, Replaces: true})
		}
	}
	if len(patches) == 0 {
		return data
	}
	return syntax.Apply(data, patches)
}
