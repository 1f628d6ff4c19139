package main

import (
	"runtime"
	"slices"
	"strings"
	"testing"
)

// A new dependency that has no licence file, or brings C of its own, fails here and not on the day of a release.
func TestEachLinkedModuleHasItsNotice(t *testing.T) {
	notices, err := ofModules(runtime.GOOS)
	if err != nil {
		t.Fatal(err)
	}
	for module, holder := range map[string]string{"github.com/tree-sitter/tree-sitter-go@": "Max Brunsfeld", "golang.org/x/text@": "The Go Authors"} {
		if !slices.ContainsFunc(notices, func(n notice) bool { return strings.HasPrefix(n.work, module) && strings.Contains(n.texts[0], holder) }) {
			t.Errorf("no notice of %s names %s", module, holder)
		}
	}
}

func TestWorkOfUnknownTermsIsRefused(t *testing.T) {
	if _, err := licencesOf(goPackage{ImportPath: bindings + "/lua", CFiles: []string{"parser.c"}}); err == nil {
		t.Error("a grammar that is not listed passed")
	}
	if _, err := read("example.com/bare@v1.0.0"); err == nil {
		t.Error("a module with no licence file passed")
	}
}
