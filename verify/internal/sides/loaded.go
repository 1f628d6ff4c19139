// Package sides tells a change's tests from its code, and joins one version's code with the other's tests.
package sides

import (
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
	const farthest = 3
	loaders := map[string][]string{}
	wanted := slices.DeleteFunc(slices.Clone(paths), isOnlyBuiltForTests)
	for range farthest {
		// A file that is named as a test leads to no product.
		found := loadersOf(repo, side, wanted, func(name string) bool { return !review.IsTestPath(path.Base(name)) && !isTool(name) })
		for _, name := range wanted {
			loaders[name] = found[name]
		}
		var next []string
		for _, name := range wanted {
			for _, loader := range found[name] {
				if _, asked := loaders[loader]; !asked && review.IsTestPath(loader) && !slices.Contains(next, loader) {
					next = append(next, loader)
				}
			}
		}
		wanted = next
	}
	loaded := map[string]bool{}
	for range farthest {
		for name, all := range loaders {
			loaded[name] = slices.ContainsFunc(all, func(loader string) bool {
				return loaded[loader] || !review.IsTestPath(loader) && !supportsTests(repo.File(side, loader))
			})
		}
	}
	return loaded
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

// loadersOf lists for each path the files that load it, among those that count.
func loadersOf(repo *review.Repository, side review.Side, paths []string, counts func(string) bool) map[string][]string {
	var names []string
	for _, name := range paths {
		stem, _, _ := strings.Cut(strings.TrimLeft(path.Base(name), "."), ".")
		names = append(names, stem)
		// A folder may be imported or embedded whole.
		if !review.IsTestPath(path.Base(name)) && path.Dir(name) != "." {
			names = append(names, strings.Split(path.Dir(name), "/")...)
		}
	}
	slices.Sort(names)
	names = slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
	loaders := map[string][]string{}
	for _, loader := range repo.Search(side, names...) {
		if !syntax.LanguageOf(loader).Has(syntax.Grammar) || !counts(loader) {
			continue
		}
		file := repo.File(side, loader)
		if file == nil || !mayLoad(file, names) {
			continue
		}
		globs := loadsOf(file)
		for _, name := range paths {
			if name != loader && slices.ContainsFunc(globs, func(glob string) bool { return glob == name || doublestar.MatchUnvalidated(glob, name) }) {
				loaders[name] = append(loaders[name], loader)
			}
		}
	}
	return loaders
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
