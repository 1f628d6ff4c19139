package tamper

import (
	"path"
	"slices"

	"gitpf/verify/internal/syntax"
)

// scriptTest returns the whole of a script that declares no tests, and whose name says that it is one; or nil.
func scriptTest(file *syntax.File, declared []*unit) *unit {
	if !file.Has(syntax.Commands) || len(declared) > 0 || !hasRunnerName(file.Path) || file.Root() == nil {
		return nil
	}
	return &unit{Name: path.Base(file.Path), Node: file.Root(), Body: file.Root(), IsTest: true}
}

// ShowsTests reports whether a file seems to hold a test, where Declarations cannot list them.
func ShowsTests(file *syntax.File) bool {
	if !file.Has(syntax.Unmatched) {
		return file != nil && file.Language.Tests.Line != "" && file.Language.Tests.Line.MatchString(file.Text)
	}
	all := units(file)
	return scriptTest(file, all) != nil || slices.ContainsFunc(all, func(u *unit) bool { return u.IsTest })
}
