package upkeep

import (
	"iter"
	"path"
	"slices"
	"strings"

	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

// addedLines yields the lines that a change wrote, without the space around them.
func addedLines(file *review.File) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for number := 1; number <= file.New.LineCount(); number++ {
			if file.Added(number) && !yield(number, strings.TrimSpace(file.New.Line(number))) {
				return
			}
		}
	}
}

func textOf(file *syntax.File) string {
	if file == nil {
		return ""
	}
	return file.Text
}

// isSpecimen reports whether a file is there to be shown, copied or fed to a test, so that anything in it may be meant.
func isSpecimen(name string) bool {
	return slices.ContainsFunc(terms.Words(path.Dir(name)), func(word string) bool {
		return terms.OneOf(strings.TrimSuffix(word, "s"), "testdata fixture snapshot example sample template doc")
	})
}

func isProse(name string) bool {
	return terms.EndsWithAny(name, ".md", ".mdx", ".rst", ".txt", ".adoc")
}

// liesIn reports whether a line begins inside a node with one of the roles. It is false where there is no grammar.
func liesIn(file *syntax.File, line int, roles ...syntax.Role) bool {
	for node := range file.Root().All(roles...) {
		if node.Line() < line && line <= node.EndLine() {
			return true
		}
	}
	return false
}

// above yields the folders that hold a path, nearest first.
func above(name string) iter.Seq[string] {
	return func(yield func(string) bool) {
		dir := path.Dir(name)
		for yield(dir) && dir != path.Dir(dir) {
			dir = path.Dir(dir)
		}
	}
}
