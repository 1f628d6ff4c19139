package verify

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/go-git/go-git/v5/plumbing/format/gitattributes"

	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
)

// loader decides which changed files are read, and notes why the others are not.
type loader struct {
	repo       *review.Repository
	attributes gitattributes.Matcher
}

func newLoader(repo *review.Repository) loader {
	// They are read from before the change, which could otherwise excuse itself.
	var patterns []gitattributes.MatchAttribute
	if file := repo.File(Before, ".gitattributes"); file != nil {
		for line := range strings.Lines(file.Text) {
			if pattern, err := gitattributes.ParseAttributesLine(line, nil, false); err == nil && strings.Contains(line, "linguist-") {
				patterns = append(patterns, pattern)
			}
		}
	}
	return loader{repo: repo, attributes: gitattributes.NewMatcher(patterns)}
}

// leftOut says why a path is not the project's own writing, or returns "".
func (l loader) leftOut(name string) string {
	marked := func(attribute string) bool {
		found, _ := l.attributes.Match(strings.Split(name, "/"), []string{attribute})
		value := found[attribute]
		return value != nil && (value.IsSet() || value.Value() == "true")
	}
	switch {
	case name == "":
		return ""
	case review.IsVendored(name) || marked("linguist-vendored"):
		return "it is vendored"
	case review.HasGeneratedName(name) || review.IsLockFile(name) || marked("linguist-generated"):
		return "it is generated"
	}
	return ""
}

// load returns nil for a file that is not checked.
func (l loader) load(changed FileChange) *review.File {
	file := &review.File{Path: cmp.Or(changed.NewPath, changed.OldPath)}
	skip := func(reason string) *review.File {
		if changed.NewPath != "" {
			l.repo.NotChecked(file.Path, reason)
		}
		return nil
	}
	if changed.NotAFile != "" {
		return skip("it is " + changed.NotAFile)
	}
	if reason := l.leftOut(file.Path); reason != "" {
		if skip(reason); changed.OldPath == "" || l.leftOut(changed.OldPath) != "" {
			return nil
		}
		// Moving a file out of sight is deleting it.
		file.Path, changed.NewPath = changed.OldPath, ""
	}

	var oldProblem, newProblem string
	if changed.OldPath != "" {
		file.Old, oldProblem = l.repo.Load(Before, changed.OldPath)
	}
	if changed.NewPath != "" {
		file.New, newProblem = l.repo.Load(After, changed.NewPath)
	}
	if newProblem == review.Binary && file.Old.Has(syntax.Grammar) {
		// Some runners pass over a NUL in a comment, so source that turns binary counts as gone.
		skip(newProblem)
		newProblem = ""
	}
	latest := cmp.Or(file.New, file.Old)
	switch {
	case newProblem != "" || latest == nil:
		return skip(cmp.Or(newProblem, "it cannot be read"))
	case oldProblem != "" && oldProblem != review.Binary:
		return skip("before the change, " + oldProblem)
	case review.IsMinified(latest):
		return skip("it is minified")
	// A header that the change adds to a written file excuses nothing.
	case review.IsGenerated(latest) && (file.Old == nil || review.IsGenerated(file.Old)):
		return skip("it is generated")
	case addsTooManyTests(file):
		return skip("over 20,000 lines of its tests are new or changed")
	}
	return file
}

// addsTooManyTests bounds the time for one file: each changed assertion is read on both sides.
func addsTooManyTests(file *review.File) bool {
	const maxLines = 20000
	if !file.New.Has(syntax.Grammar) || file.New.LineCount() <= maxLines || !review.IsTestPath(file.Path) {
		return false
	}
	added, _ := file.Counts()
	return added > maxLines
}

func (l loader) noteUnparsed(file *review.File) {
	if problem := cmp.Or(file.New.Problem(), file.Old.Problem()); problem != "" {
		l.repo.NotChecked(file.Path, problem)
	} else if line := firstChangedError(file); line > 0 {
		l.repo.NotChecked(file.Path, fmt.Sprintf("the part from line %d does not parse", line))
	}
}

func firstChangedError(file *review.File) int {
	if !file.New.Parsed() {
		return 0
	}
	for node := range file.New.Root().All(syntax.Other) {
		if node.Kind() == "ERROR" && file.Changed(node) {
			return node.Line()
		}
	}
	return 0
}
