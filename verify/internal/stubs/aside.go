package stubs

import (
	"path"
	"slices"
	"strings"

	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

// isAside reports whether a path holds examples, documentation or doubles, where unfinished code is in order.
func isAside(name string) bool {
	folders := strings.Split(path.Dir(name), "/")
	// Below a source root, com/example/demo is only a package name.
	if root := slices.IndexFunc(folders, sourceRoots.Has); root >= 0 {
		folders = folders[:root]
	}
	return slices.ContainsFunc(folders, func(folder string) bool { return asideFolders.Has(folder) || asideFolders.Has(terms.LastName(folder)) }) || asideName.In(path.Base(name))
}

// inPreview reports whether a line belongs to a view that only the editor draws.
func (c change) inPreview(number int) bool {
	const farthest = 200
	if !c.New.Has(syntax.NativeViews) {
		return false
	}
	depth := terms.Indent(c.New.Line(number)) + 1
	for at, annotated := number, false; at > max(0, number-farthest); at-- {
		line := c.New.Line(at)
		switch indent := terms.Indent(line); {
		case strings.TrimSpace(line) == "":
			annotated = false
		case indent > depth:
		case indent < depth, annotated && terms.StartsWithAny(strings.TrimSpace(line), "@", ")"):
			if previewMark.In(line) {
				return true
			}
			depth, annotated = indent, true
		default:
			annotated = false
		}
	}
	return false
}

const (
	asideFolders terms.List = `doc docs documentation example examples _examples sample samples demo demos tutorial tutorials exercises bench benches benchmark benchmarks
		stories .storybook mock fake fakes stubs stub testhelpers testsupport test_files playground scaffold scaffolds generators snippets typings seeds seeders factories`
	asideName   terms.Pattern = `\.(stories|story|example|sample|mock|fixture|d)\.`
	sourceRoots terms.List    = `java kotlin scala com org`
	// testServer matches the path of a server that exists for tests to call. Deeper down, "integration" is often product code.
	testServer  terms.Phrase  = `^(integration|e2e|smoke|acceptance|conformance)/|(^|/)(integration|e2e|smoke|test|mock|fake|stub|fixture)[-_]?(servers?|apps?|tests?)[/.]|[-_](tests|e2e)/`
	previewMark terms.Pattern = `^\s*(@\w*Preview\w*|#Preview)\b|: PreviewProvider\b`
)
