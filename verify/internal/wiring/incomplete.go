package wiring

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

var incompleteArtifact = rule{
	Rule: review.Rule{ID: "incomplete-artifact", Check: checkName, Summary: "A file lacks a text, an export or the length that the must-haves ask for", Fix: "finish the file as the plan describes it"},
	plan: checkContents,
}

// checkContents passes a folder or a glob if any one file in it will do.
func checkContents(repo *review.Repository, m *MustHaves) (verdicts []verdict) {
	for _, a := range m.Artifacts {
		var v verdict
		files := a.files(repo)
		for i := 0; i < len(files) && a.MinLines+len(a.Contains)+len(a.Exports) > 0 && (i == 0 || len(v.unmet) > 0); i++ {
			if found := a.checkContent(repo, files[i]); i == 0 || len(found.unmet) == 0 {
				v = found
			}
		}
		if len(files) > 0 {
			verdicts = append(verdicts, v)
		}
	}
	return verdicts
}

func (a Artifact) checkContent(repo *review.Repository, name string) (v verdict) {
	file, problem := repo.Load(review.After, name)
	if file == nil {
		v.doubt(name, "the artifact's content was not read: %s", cmp.Or(problem, "it is no file"))
		return v
	}
	if file.LineCount() < a.MinLines {
		v.block(name, "it is shorter than the %d lines that the must-haves ask for", a.MinLines)
	}
	if len(a.Contains)+len(a.Exports) == 0 {
		return v
	}
	source := code(file)
	for _, text := range a.Contains {
		if !holds(file.Text, text) && !holds(source, text) {
			v.block(name, "it does not contain %q", text)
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
			v.block(name, "it does not export %q", export)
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
