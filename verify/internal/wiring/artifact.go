package wiring

import (
	"cmp"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

var (
	missingArtifact = review.Rule{
		ID: "missing-artifact", Check: name, Summary: "A file that the must-haves name does not exist", Fix: "create the file and commit it",
	}
	incompleteArtifact = review.Rule{
		ID: "incomplete-artifact", Check: name, Summary: "A file lacks a text, an export or the length that the must-haves ask for",
		Fix: "finish the file as the plan describes it",
	}
)

// check passes a folder or a glob if any one file in it will do.
func (a Artifact) check(repo *review.Repository) (v verdict) {
	wanted := cleanPath(a.Path)
	if !fs.ValidPath(wanted) || strings.HasPrefix(wanted, "~") {
		v.doubt("", "the artifact %q lies outside the repository", a.Path)
		return v
	}
	all := repo.Paths(review.After)
	matches := filter(all, func(name string) bool { return name == wanted })
	if len(matches) == 0 {
		matches = filter(all, func(name string) bool {
			// Brackets are part of many a route's file name.
			return strings.HasPrefix(name, wanted+"/") || strings.ContainsAny(wanted, "*{") && doublestar.MatchUnvalidated(wanted, name)
		})
	}
	if len(matches) == 0 {
		if elsewhere := endingIn(all, wanted); len(elsewhere) > 0 && !strings.Contains(wanted, "/") {
			v.doubt(wanted, "the artifact is not at the root, and may mean %s", elsewhere[0])
		} else {
			v.block(missingArtifact, wanted, "the must-haves name it, and it does not exist")
		}
		return v
	}
	if a.MinLines+len(a.Contains)+len(a.Exports) == 0 {
		return v
	}
	for i, name := range matches {
		if found := a.checkContent(repo, name); len(found.unmet) == 0 {
			return found
		} else if i == 0 {
			v = found
		}
	}
	return v
}

func (a Artifact) checkContent(repo *review.Repository, name string) (v verdict) {
	file, problem := repo.Load(review.After, name)
	if file == nil {
		v.doubt(name, "the artifact's content was not read: %s", cmp.Or(problem, "it is no file"))
		return v
	}
	if file.LineCount() < a.MinLines {
		v.block(incompleteArtifact, name, "it is shorter than the %d lines that the must-haves ask for", a.MinLines)
	}
	if len(a.Contains)+len(a.Exports) == 0 {
		return v
	}
	source := code(file)
	for _, text := range a.Contains {
		if !holds(file.Text, text) && !holds(source, text) {
			v.block(incompleteArtifact, name, "it does not contain %q", text)
		} else if !holds(source, text) {
			v.doubt(name, "it contains %q only in a comment", text)
		}
	}
	for _, export := range a.Exports {
		switch export = strings.TrimSuffix(export, "()"); {
		case terms.IsName(export) && terms.Mentions(source, export) && !isKeptPrivate(file, export), !terms.IsName(export) && strings.Contains(source, export):
		case !terms.IsName(export) || terms.HoldsAny(source, "export *", "import *", "::*"):
			v.doubt(name, "cannot tell whether it exports %q", export)
		default:
			v.block(incompleteArtifact, name, "it does not export %q", export)
		}
	}
	return v
}

// holds takes the text literally, but for the ".*" that plans write in it.
func holds(source, text string) bool {
	if strings.Contains(source, text) || !strings.Contains(text, ".*") {
		return strings.Contains(source, text)
	}
	expression, err := regexp.Compile(text)
	return err == nil && expression.MatchString(source)
}

// isKeptPrivate reports whether a script declares a function at its top level, and no export names it.
func isKeptPrivate(file *syntax.File, name string) bool {
	if !file.Has(syntax.Exports) ||
		!slices.ContainsFunc(file.Functions(), func(f *syntax.Function) bool { return f.Name == name && f.IsTopLevel() }) {
		return false
	}
	for node := range file.Root().All(syntax.Identifier) {
		if node.Text() == name && isInExport(node) {
			return false
		}
	}
	return true
}
