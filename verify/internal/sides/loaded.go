// Package sides tells a change's tests from its code, and joins one version's code with the other's tests.
package sides

import (
	"iter"
	"path"
	"slices"
	"sort"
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
	return loadedBy(repo, side, loadersOf(repo, side, telltalesOf(paths), isProduct), paths)
}

// LoadedByAnyOf is LoadedByProduct for the product's files among some, which spares the search of the whole tree.
func LoadedByAnyOf(repo *review.Repository, side review.Side, files, paths []string) map[string]bool {
	return loadedBy(repo, side, loadersAmong(repo, side, files, telltalesOf(paths), isProduct), paths)
}

// CanBeLoaded reports whether a path is like a test's, and yet the product could load it.
func CanBeLoaded(name string) bool { return review.IsTestPath(name) && !isOnlyBuiltForTests(name) }

func isProduct(name string) bool { return !review.IsTestPath(name) && !isTool(name) }

func telltalesOf(paths []string) (names []string) {
	for _, name := range paths {
		if !isOnlyBuiltForTests(name) {
			names = append(names, telltales(name)...)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

func loadedBy(repo *review.Repository, side review.Side, loaders iter.Seq[*syntax.File], paths []string) map[string]bool {
	var globs []string
	for file := range loaders {
		if !supportsTests(file) {
			globs = append(globs, loadsOf(file)...)
		}
	}
	loaded := map[string]bool{}
	if len(globs) == 0 {
		return loaded
	}
	candidates := slices.Concat(paths, slices.DeleteFunc(slices.Clone(repo.Paths(side)), func(name string) bool { return !review.IsTestPath(name) }))
	candidates = slices.Compact(slices.Sorted(slices.Values(slices.DeleteFunc(candidates, isOnlyBuiltForTests))))
	for len(globs) > 0 {
		var next []string
		for _, glob := range slices.Compact(slices.Sorted(slices.Values(globs))) {
			for _, name := range startingWith(candidates, fixedPart(glob)) {
				if !loaded[name] && matches(glob, name) {
					if loaded[name] = true; syntax.LanguageOf(name).Has(syntax.Grammar) {
						next = append(next, loadsOf(repo.File(side, name))...)
					}
				}
			}
		}
		globs = next
	}
	return loaded
}

func startingWith(sorted []string, prefix string) []string {
	from, _ := slices.BinarySearch(sorted, prefix)
	rest := sorted[from:]
	return rest[:sort.Search(len(rest), func(i int) bool { return !strings.HasPrefix(rest[i], prefix) })]
}

func fixedPart(glob string) string {
	if at := strings.IndexAny(glob, "*?[{"); at >= 0 {
		return glob[:at]
	}
	return glob
}

func matches(glob, name string) bool {
	return glob == name || strings.HasPrefix(name, fixedPart(glob)) && doublestar.MatchUnvalidated(glob, name)
}

func matchesAny(globs []string, name string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return matches(glob, name) })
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
	return terms.InFolder(name, toolFolders) || review.InAgentsFolder(name) || toolSettings.In(base) || terms.OneOf(base, language.LoadedByName) || language.Has(syntax.BuildScript)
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
	return loadersAmong(repo, side, repo.Search(side, names...), names, counts)
}

func loadersAmong(repo *review.Repository, side review.Side, files, names []string, counts func(string) bool) iter.Seq[*syntax.File] {
	return func(yield func(*syntax.File) bool) {
		for _, name := range files {
			if !syntax.LanguageOf(name).Has(syntax.Grammar) || !counts(name) {
				continue
			}
			// A bundle already holds what it loaded.
			if file := repo.File(side, name); file != nil && mayLoad(file, names) && !review.IsMinified(file) && !yield(file) {
				return
			}
		}
	}
}

// mayLoad spares most files the parser.
func mayLoad(file *syntax.File, names []string) bool {
	names = slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !spells(file.Text, name) })
	for number := 1; len(names) > 0 && number <= file.LineCount(); number++ {
		line := file.Line(number)
		if slices.ContainsFunc(names, func(name string) bool { return spells(line, name) }) && loadsFile.In(line) {
			return true
		}
	}
	return false
}

// spells is terms.Mentions for a file's name too, which may be several words, as test-utils is.
func spells(text, name string) bool {
	if strings.ContainsFunc(name, terms.EndsName) {
		return strings.Contains(text, name)
	}
	return terms.Mentions(text, name)
}

// loadsOf gives globs for what a file's code imports, and for the paths that it spells out where it reads a file.
func loadsOf(file *syntax.File) (globs []string) {
	const longestPath = 4096
	spelt := map[int][]string{}
	file.Root().Walk(func(n *syntax.Node) bool {
		if n.IsInlineTest() || n.Is(syntax.Annotation) || n.IsDocstring() {
			return false
		}
		if loads := file.Language.Loads; loads != nil {
			globs = append(globs, loads(n)...)
		}
		if n.Is(syntax.String) && len(n.Text()) <= longestPath && readsFile.In(file.Line(n.Line())) && !strings.ContainsAny(n.Text(), "*?[{\n") {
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
