package wiring

import (
	"path"
	"slices"
	"strings"

	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

var unusedCode = rule{
	Rule:   review.Rule{ID: "unused-code", Check: checkName, Summary: "Nothing uses a new function or component", Fix: "call or render it where it is needed, or remove it"},
	survey: &review.Survey[*judge, candidate]{Note: newFunctions, Judge: (*judge).reportUnused}, onRequest: true,
}

// reportUnused makes one finding a file, so that a copied kit of components does not drown the report.
func (j *judge) reportUnused(functions []candidate) {
	for unused := unusedFunctions(j.repo, capped(j.repo, withoutLibraryAPI(j.repo, functions)), j.changed); len(unused) > 0; {
		first := unused[0]
		var names []string
		for ; len(unused) > 0 && unused[0].path == first.path; unused = unused[1:] {
			names = append(names, unused[0].name)
		}
		j.warn(first.path, first.line, excerpt("nothing uses the new "+strings.Join(names, ", ")))
	}
}

// calledByName are the functions that a runtime or a framework finds by itself, outside the pages that it loads.
const calledByName = "main init handler lambda_handler setup teardown activate deactivate register middleware proxy create_app make_app " +
	"application upgrade downgrade up down load loader action headers handle handleError config readObject writeObject readResolve writeReplace readObjectNoData"

// newFunctions lists the added functions that their own file does not use.
func newFunctions(file *review.File) (found []candidate) {
	if !file.New.Has(syntax.Grammar) || !adds(file, "func ", "function", "=>", "def ", "fn ", "fun ", "private ", "static ") || isFoundByPlace(file.New) {
		return nil
	}
	var fresh []*syntax.Function
	names := map[string]bool{}
	for _, f := range file.New.Functions() {
		if terms.IsName(f.Name) && f.Body != nil && file.Added(f.Node.Line()) && !isCalledImplicitly(f) {
			fresh, names[f.Name] = append(fresh, f), true
		}
	}
	if len(fresh) == 0 {
		return nil
	}
	old, uses := mentioned(file.Old, names), usesIn(file.New, names)
	entry := file.New.Language.IsEntry.Of(file.New)
	for _, f := range fresh {
		if old[f.Name] || slices.ContainsFunc(uses[f.Name], func(use *syntax.Node) bool { return isUseOf(f, use) }) {
			continue
		}
		if judged, exported := reach(f, uses[f.Name], entry); judged {
			found = append(found, candidate{path: file.Path, line: f.Node.Line(), name: strings.Clone(f.Name), exported: exported})
		}
	}
	return found
}

func isFoundByPlace(file *syntax.File) bool {
	base := path.Base(file.Path)
	return terms.HoldsAny(base, ".config.", ".d.") || strings.HasPrefix(base, "+") || file.Has(syntax.OnlyDeclares|syntax.BuildScript) ||
		terms.OneOf(base, file.Language.LoadedByName) || terms.InFolder(file.Path, "migrations migrate")
}

// mentioned returns those of the names that a file has as words.
func mentioned(file *syntax.File, names map[string]bool) map[string]bool {
	set := map[string]bool{}
	if file != nil {
		for word := range strings.FieldsFuncSeq(file.Text, terms.EndsName) {
			if names[word] {
				set[word] = true
			}
		}
	}
	return set
}

// usesIn also reads strings and macros, which may name a function.
func usesIn(file *syntax.File, names map[string]bool) map[string][]*syntax.Node {
	uses := map[string][]*syntax.Node{}
	file.Root().Walk(func(node *syntax.Node) bool {
		if node.Is(syntax.Identifier, syntax.String) || node.Kind() == "preproc_arg" || node.Kind() == "token_tree" {
			for word := range strings.FieldsFuncSeq(node.Text(), terms.EndsName) {
				if names[word] {
					uses[word] = append(uses[word], node)
				}
			}
			return false
		}
		return !node.Is(syntax.Comment)
	})
	return uses
}

func isUseOf(f *syntax.Function, use *syntax.Node) bool {
	declares := use.Parent.Is(syntax.Assignment) && use.Parent.Contains(f.Node)
	return !f.Node.Contains(use) && !declares && !isInExport(use)
}

// isInExport reports whether a script's name is what an export statement hands out.
func isInExport(name *syntax.Node) bool {
	node := name.Parent
	if node.Is(syntax.FunctionRole, syntax.Lambda) && name.FieldName() == "name" {
		node = node.Parent
	}
	for ; node != nil && !node.Is(syntax.Block, syntax.FunctionRole, syntax.Lambda); node = node.Parent {
		if node.Kind() == "export_statement" {
			declares := name.FieldName() == "name" || name.Parent == node || name.Parent.Is(syntax.Arguments) && node.Field("value") != nil
			return declares || name.FieldName() == "alias" || name.Parent.Parent == node
		}
		if node.Is(syntax.Assignment) && terms.Mentions(node.Field("left").Text(), "exports") {
			return true
		}
	}
	return false
}

func isCalledImplicitly(f *syntax.Function) bool {
	above := strings.TrimSpace(f.Node.File.Line(f.Node.Line() - 1))
	return terms.OneOf(f.Name, calledByName) || f.Name == strings.ToUpper(f.Name) || f.Name == f.Owner || len(f.Node.Annotations()) > 0 ||
		strings.HasPrefix(f.Name, "__") || strings.HasPrefix(f.Name, "pytest_") || terms.HoldsAny(above, "//export ", "//go:", "nolint")
}

// reach says whether all of a function's callers would name it in this repository, and whether it is exported.
func reach(f *syntax.Function, mentions []*syntax.Node, entryPoint bool) (judged, exported bool) {
	file := f.Node.File
	head := file.Text[f.Node.Start:max(f.Node.Start, f.Body.Start)]
	if file.Language.Reach == nil {
		return f.Node.Is(syntax.FunctionRole) && terms.Mentions(head, "private"), false
	}
	judged, exported = file.Language.Reach(f, head, entryPoint)
	return judged, exported || file.Has(syntax.Exports) && slices.ContainsFunc(mentions, isInExport)
}

// withoutLibraryAPI leaves out what a published package offers to other projects.
func withoutLibraryAPI(repo *review.Repository, functions []candidate) []candidate {
	published := map[string]bool{}
	return slices.DeleteFunc(functions, func(f candidate) bool {
		if !f.exported {
			return false
		}
		kind := path.Join(path.Dir(f.path), path.Ext(f.path))
		if _, known := published[kind]; !known {
			published[kind] = isPublished(repo, f.path)
		}
		return published[kind]
	})
}

func isPublished(repo *review.Repository, name string) bool {
	for dir := path.Dir(name); ; dir = path.Dir(dir) {
		for _, manifest := range syntax.LanguageOf(name).Manifests {
			if file := repo.File(review.After, path.Join(dir, manifest.Name)); file != nil {
				return manifest.Publishes(file.Text)
			}
		}
		if dir == "." {
			return false
		}
	}
}
