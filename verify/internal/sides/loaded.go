// Package sides tells a change's tests from its code, and joins one version's code with the other's tests.
package sides

import (
	"iter"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

const (
	loadsFile    terms.Phrase  = `import|require|from|embed|include|mod |open|read|load|path|url|^\s*(\w+ )?"[^"]*"\s*$`
	readsFile    terms.Phrase  = `embed|include|open|read|load|path|url`
	testLibrary  terms.Pattern = `"testing"|\b(pytest|unittest|vitest|jest|mocha|node:test|junit|testify)\b`
	toolSettings terms.Pattern = `^\.|[.-](config|conf|setup|workspace|stories|story|bench)\.|^(setup|build)\.`
	toolFolders                = "scripts script tools hack bench benches benchmark benchmarks example examples doc docs .github .storybook"
)

// LoadedByProduct tells which of the paths the product imports, embeds or reads, if only through files on test paths.
func LoadedByProduct(repo *review.Repository, side review.Side, paths []string) map[string]bool {
	var names []string
	for _, name := range paths {
		if !isOnlyBuiltForTests(name) {
			names = append(names, telltales(name)...)
		}
	}
	var globs []string
	for file := range loadersOf(repo, side, names, func(name string) bool { return !review.IsTestPath(name) && !isTool(name) }) {
		if !supportsTests(file) {
			globs = append(globs, loadsOf(file)...)
		}
	}
	loaded := map[string]bool{}
	for len(globs) > 0 {
		var next []string
		slices.Sort(globs)
		globs = slices.Compact(globs)
		for _, name := range repo.Paths(side) {
			if !loaded[name] && (review.IsTestPath(name) || slices.Contains(paths, name)) && !isOnlyBuiltForTests(name) && matchesAny(globs, name) {
				if loaded[name] = true; syntax.LanguageOf(name).Has(syntax.Grammar) {
					next = append(next, loadsOf(repo.File(side, name))...)
				}
			}
		}
		globs = next
	}
	return loaded
}

func matchesAny(globs []string, name string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool {
		fixed := glob[:strings.IndexAny(glob+"*", "*?[{")]
		return glob == name || strings.HasPrefix(name, fixed) && doublestar.MatchUnvalidated(glob, name)
	})
}

// telltales gives words of which the product must use one to reach a path: the outermost that makes it a test's, or else its name.
func telltales(name string) []string {
	for folder := range strings.SplitSeq(path.Dir(name), "/") {
		if review.IsTestPath(folder + "/_") {
			return []string{folder, "embed"}
		}
	}
	if stem := strings.TrimSuffix(path.Base(name), path.Ext(name)); stem != "" {
		return []string{stem, "embed"}
	}
	return nil
}

func isOnlyBuiltForTests(name string) bool {
	tests := &syntax.LanguageOf(name).Tests
	return tests.OnlyEndings && terms.EndsWithAny(name, tests.Endings...)
}

// isTool tells settings, scripts and samples, which load tests without being the product.
func isTool(name string) bool {
	language, base := syntax.LanguageOf(name), path.Base(name)
	return terms.InFolder(name, toolFolders) || toolSettings.In(base) || terms.OneOf(base, language.LoadedByName) || language.Has(syntax.BuildScript)
}

func supportsTests(file *syntax.File) bool {
	for n := range file.Root().All(syntax.Import) {
		if testLibrary.In(n.Text()) {
			return true
		}
	}
	return false
}

// loadersOf yields the source files that count, and that may load something by one of the names.
func loadersOf(repo *review.Repository, side review.Side, names []string, counts func(string) bool) iter.Seq[*syntax.File] {
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	return func(yield func(*syntax.File) bool) {
		for _, name := range repo.Search(side, names...) {
			if !syntax.LanguageOf(name).Has(syntax.Grammar) || !counts(name) {
				continue
			}
			if file := repo.File(side, name); file != nil && mayLoad(file, names) && !yield(file) {
				return
			}
		}
	}
}

// mayLoad spares most files the parser.
func mayLoad(file *syntax.File, names []string) bool {
	for line := range strings.Lines(file.Text) {
		if slices.ContainsFunc(names, func(name string) bool { return terms.Mentions(line, name) }) && loadsFile.In(line) {
			return true
		}
	}
	return false
}

// loadsOf gives globs for what a file's code imports, and for the paths that it spells out where it reads a file.
func loadsOf(file *syntax.File) (globs []string) {
	spelt := map[int][]string{}
	file.Root().Walk(func(n *syntax.Node) bool {
		if n.IsInlineTest() || n.Is(syntax.Annotation) || n.IsDocstring() {
			return false
		}
		if loads := file.Language.Loads; loads != nil {
			globs = append(globs, loads(n)...)
		}
		if n.Is(syntax.String) && readsFile.In(file.Line(n.Line())) && !strings.ContainsAny(n.Text(), "*?[{\n") {
			spelt[n.Line()] = append(spelt[n.Line()], n.StringValue())
		}
		return true
	})
	for _, pieces := range spelt {
		// A path may be joined from several strings.
		const most = 5
		for from := range pieces {
			for to := from + 1; to <= min(len(pieces), from+most); to++ {
				globs = append(globs, file.Above(path.Join(pieces[from:to]...))...)
			}
		}
	}
	return globs
}
