package sides

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

// Side is where a changed file belongs, as verify.Part tells it.
type Side struct{ Test, Inline, Code, Inert bool }

const (
	proseName terms.Phrase = `\.(md|markdown|rst|txt|adoc|asciidoc|rdoc)$|(^|/)(readme|licen[cs]e|copying|notice|authors|contributors|maintainers|changelog|changes|news)(-[a-z0-9.-]+)?$`
	picture   terms.Phrase = `\.(png|jpe?g|gif|svg|webp|ico|pdf)$`
	manifest  terms.Phrase = `(^|/)(package\.json|go\.(mod|work)|cargo\.toml|pyproject\.toml|setup\.(py|cfg)|pipfile|manifest\.in|pom\.xml|gemfile|composer\.json|cmakelists\.txt|` +
		`pnpm-workspace\.yaml|[tj]sconfig[^/]*\.json|(requirements|constraints)[^/]*\.(txt|in)|requirements/[^/]*|[^/]*\.(gradle|gradle\.kts|gemspec|csproj)|` +
		`makefile|dockerfile|jenkinsfile|azure-pipelines\.yml|renovate\.json|tox\.ini|\.[^/]*)$|^\.(github|gitlab|circleci|buildkite|devcontainer|vscode|idea|husky)/`
	// agentSetup is what git pf agent install writes in an agent's folder, besides Markdown.
	agentSetup terms.Phrase = `\.(json|toml)$|/git-pf\.[jt]s$`
)

const inputFolders = "testdata test-data test_data fixtures __fixtures__ __snapshots__"

func isManifest(name string) bool {
	return manifest.In(name) || review.IsLockFile(name) || review.InAgentsFolder(name)
}

func isProse(name string) bool {
	if review.IsTestPath(name) && !terms.InFolder(name, "doc docs") {
		// Other text there is what tests expect.
		return strings.HasPrefix(strings.ToLower(path.Base(name)), "readme") && !terms.InFolder(name, inputFolders)
	}
	return review.InAgentsFolder(name) && agentSetup.In(name) || proseName.In(name) && (!isManifest(name) || path.Ext(name) == ".md") ||
		picture.In(name) && (terms.InFolder(name, "doc docs .github") || path.Dir(name) == ".")
}

// isData tells a file that tests may have to themselves, wherever it lies.
func isData(name string) bool {
	return path.Dir(name) != "." && !isManifest(name) && !review.IsTestPath(name) && !terms.InFolder(name, "doc docs") &&
		!syntax.LanguageOf(name).Has(syntax.Grammar|syntax.Code|syntax.Template)
}

// owners knows who loads the changed files of one version.
type owners struct {
	product map[string]bool
	loaders map[string][]string
}

func ownersOf(repo *review.Repository, side review.Side, paths []string) owners {
	doubtful := slices.DeleteFunc(slices.Clone(paths), func(name string) bool {
		return !review.IsTestPath(name) && !isProse(name) && !review.InAgentsFolder(name)
	})
	o := owners{product: LoadedByProduct(repo, side, doubtful), loaders: map[string][]string{}}
	data := slices.DeleteFunc(slices.Clone(paths), func(name string) bool { return !isData(name) })
	var names []string
	for _, name := range data {
		names = append(names, telltales(name)...)
	}
	for file := range loadersOf(repo, side, names, func(string) bool { return true }) {
		globs := loadsOf(file)
		for _, name := range data {
			if matchesAny(globs, name) {
				o.loaders[name] = append(o.loaders[name], file.Path)
			}
		}
	}
	return o
}

func (o owners) isTest(name string) bool {
	if loaders := o.loaders[name]; len(loaders) > 0 {
		return !slices.ContainsFunc(loaders, func(loader string) bool { return !review.IsTestPath(loader) })
	}
	return review.IsTestPath(name) && !isProse(name) && !o.product[name]
}

// Split gives each changed file its side.
func Split(repo *review.Repository, files []review.Paths) []Side {
	var gone, present []string
	for _, paths := range files {
		if paths.Old != "" && paths.Old != paths.New {
			gone = append(gone, paths.Old)
		}
		if paths.New != "" {
			present = append(present, paths.New)
		}
	}
	before, after := ownersOf(repo, review.Before, gone), ownersOf(repo, review.After, present)
	sides, places := make([]Side, len(files)), make([]int, len(files))
	for i := range places {
		places[i] = i
	}
	review.InParallel(places, func(i int) {
		paths := files[i]
		isProseNow := func(name string) bool {
			return name == "" || isProse(name) && !before.product[name] && !after.product[name]
		}
		isTest := after.isTest(paths.New)
		if paths.Old != "" && paths.Old != paths.New {
			// Tests that are moved out of the run are tests still, and code that is moved among them is code.
			isTest = before.isTest(paths.Old) && (paths.New == "" || isTest || !LoadedByProduct(repo, review.After, []string{paths.New})[paths.New])
		}
		if isTest {
			sides[i].Test = testsDiffer(repo, paths)
		} else if !isProseNow(paths.Old) || !isProseNow(paths.New) {
			sides[i] = sideOfCode(repo.Reload(paths), paths)
			// An agent's folder does not excuse what the product loads.
			sides[i].Inert = sides[i].Inert && (!review.InAgentsFolder(paths.New) || !after.product[paths.New])
		}
	})
	return sides
}

func testsDiffer(repo *review.Repository, paths review.Paths) bool {
	if paths.Old != paths.New || terms.InFolder(paths.New, inputFolders) || !syntax.LanguageOf(paths.New).Has(syntax.Grammar) {
		return true
	}
	side := sideOfCode(repo.Reload(paths), paths)
	return side.Code || side.Inline
}

func sideOfCode(file *review.File, paths review.Paths) Side {
	code, tests := differences(file.Old, file.New)
	side := Side{Inline: tests, Code: paths.Old != paths.New || file.Old == nil || file.New == nil || code}
	// A file that the change itself takes out of the build is not excused by that.
	side.Inert = side.Code && (paths.Old == "" || isInert(paths.Old, file.Old)) && isInert(cmp.Or(paths.New, paths.Old), cmp.Or(file.New, file.Old))
	side.Inert = side.Inert || side.Code && paths.Old == paths.New && onlyTypesDiffer(file.Old, file.New)
	return side
}

func onlyTypesDiffer(old, now *syntax.File) bool {
	if old == nil || now == nil || now.Language.IsErased == nil || old.Root() == nil || now.Root() == nil || old.Root().Broken() || now.Root().Broken() {
		return false
	}
	return syntax.SameShape(old, now, now.Language.IsErased)
}

func isInert(name string, file *syntax.File) bool {
	return isManifest(name) || file != nil && (file.Has(syntax.OnlyDeclares) || file.Language.IsInert.Of(file))
}

// differences says whether the code of two versions differs in meaning, and whether their inline tests do.
func differences(old, now *syntax.File) (code, tests bool) {
	isOnlyCode := func(file *syntax.File) bool {
		return file.Root() != nil && !file.Has(syntax.InlineTests) && !file.Root().Broken()
	}
	if isOnlyCode(old) && isOnlyCode(now) {
		return interpreterOf(old) != interpreterOf(now) || !syntax.SameShape(old, now, func(*syntax.Node) bool { return false }), false
	}
	oldCode, oldTests := meaningOf(old)
	newCode, newTests := meaningOf(now)
	return oldCode != newCode, oldTests != newTests
}

func interpreterOf(file *syntax.File) string {
	if first := file.Line(1); strings.HasPrefix(first, "#!") {
		return first
	}
	return ""
}

// meaningOf gives a file's code and its inline tests, without comments and layout.
func meaningOf(file *syntax.File) (code, tests string) {
	switch {
	case file == nil:
		return "", ""
	case isCMakeLists(file.Path):
		return cmakeMeaning(file.Text)
	case file.Root() == nil:
		return withoutCommentLines(file), ""
	}
	inline := inlineTests(file)
	isIn := func(n *syntax.Node) bool {
		return slices.ContainsFunc(inline, func(test inlineTest) bool { return n.Start >= test.start && n.End <= test.item.End })
	}
	for _, test := range inline {
		tests += syntax.Fingerprint(test.item.Annotations()...) + test.item.Shape(func(*syntax.Node) bool { return false })
	}
	if file.Root().Broken() {
		return file.Text, tests
	}
	return interpreterOf(file) + file.Root().Shape(isIn), tests
}

func withoutCommentLines(file *syntax.File) string {
	var marks []string
	for trait, mark := range map[syntax.Trait]string{syntax.HashComments: "#", syntax.SlashComments: "//", syntax.DashComments: "--"} {
		if file.Has(trait) {
			marks = append(marks, mark)
		}
	}
	if len(marks) == 0 {
		return file.Text
	}
	var code strings.Builder
	for line := range strings.Lines(file.Text) {
		if bare := strings.TrimSpace(line); bare != "" && (!terms.StartsWithAny(bare, marks...) || strings.HasPrefix(bare, "#!")) {
			code.WriteString(strings.TrimRight(line, " \t\n") + "\n")
		}
	}
	return code.String()
}
