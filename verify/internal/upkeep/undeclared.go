package upkeep

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

var undeclaredImport = rule{
	Rule: review.Rule{
		ID: "undeclared-import", Check: "stubs", Summary: "The code imports a package that no manifest declares.",
		Fix: "Add the package to the manifest, or do without it.",
	},
	survey: &review.Survey[*judge, imported]{Note: findImports, Judge: reportImports},
}

// ecosystem is a kind of manifest with its packages. Where a build refuses an undeclared import, none is needed.
type ecosystem struct {
	// manifest is among the Manifests of the languages that use it.
	manifest string
	// named gives the package that a node imports, or "" for the project's own files and the standard library.
	named func(*syntax.Node) string
	// lacks reports whether the manifests that rule a file leave a package out, and whether a fresh install is then sure to.
	lacks func(repo *review.Repository, file, name string) (lacking, certain bool)
}

var ecosystems = []*ecosystem{&npm, &pip}

// imported is a package that a file did not import before.
type imported struct {
	place
	from *ecosystem
	name string
	// needed means that product code cannot load without it.
	needed bool
}

func findImports(file *review.File) (found []imported) {
	at := slices.IndexFunc(ecosystems, func(e *ecosystem) bool {
		return slices.ContainsFunc(file.New.Language.Manifests, func(m syntax.Manifest) bool { return m.Name == e.manifest })
	})
	if at < 0 || isSpecimen(file.Path) || !addsImport(file) {
		return nil
	}
	for node := range file.New.Root().All(syntax.String, syntax.Identifier) {
		if !file.Added(node.Line()) {
			continue
		}
		name := ecosystems[at].named(node)
		// One that is tried, or made on a condition, is optional.
		if name == "" || node.Enclosing(syntax.Try, syntax.If) != nil || imports(textOf(file.Old), name) ||
			slices.ContainsFunc(found, func(other imported) bool { return other.name == name }) {
			continue
		}
		atLoad := node.Enclosing(syntax.FunctionRole, syntax.Lambda) == nil
		if atLoad || !file.IsTest() {
			found = append(found, imported{place{file.Path, node.Line()}, ecosystems[at], strings.Clone(name), atLoad && !file.IsTest()})
		}
	}
	return found
}

func mayImport(line string) bool { return terms.HoldsAny(line, "import", "require", "from ") }

func addsImport(file *review.File) bool {
	for _, line := range addedLines(file) {
		if mayImport(line) {
			return true
		}
	}
	return false
}

// imports reports whether a text seems to import a package.
func imports(text, name string) bool {
	if !strings.Contains(text, name) {
		return false
	}
	for line := range strings.Lines(text) {
		if mayImport(line) && holdsName(line, name) {
			return true
		}
	}
	return false
}

// holdsName reports whether a package's name stands in a text, and not just as part of a longer one.
func holdsName(text, name string) bool {
	continues := func(r rune) bool { return r == '-' || !terms.EndsName(r) }
	for from := 0; ; {
		at := strings.Index(text[from:], name)
		if at < 0 {
			return false
		}
		start, end := from+at, from+at+len(name)
		if (start == 0 || !continues(rune(text[start-1]))) && (end == len(text) || !continues(rune(text[end]))) {
			return true
		}
		from = end
	}
}

// reportImports asks the cheap questions first, for nearly every import is declared.
func reportImports(j *judge, all []imported) {
	slices.SortFunc(all, func(a, b imported) int { return cmp.Or(cmp.Compare(a.path, b.path), cmp.Compare(a.line, b.line)) })
	var lacking []imported
	open := map[string]bool{}
	for _, i := range all {
		if lacks, certain := i.from.lacks(j.repo, i.path, i.name); lacks {
			i.needed = i.needed && certain
			lacking, open[i.name] = append(lacking, i), true
		}
	}
	for _, explain := range []func(*review.Repository, map[string]bool){dropOwn, dropConfigured, dropImportedBefore} {
		if len(open) > 0 {
			explain(j.repo, open)
		}
	}
	for _, i := range lacking {
		if open[i.name] {
			j.report(i.needed, i.place, i.name+" is imported, and no manifest declares it")
		}
	}
}

// rootOf is what an alias or a search path would stand for: "app" of "@app/models".
func rootOf(name string) string {
	root, _, _ := strings.Cut(name, "/")
	return root
}

// dropOwn clears the names of the project's own files and folders, which a search path may lead to.
func dropOwn(repo *review.Repository, open map[string]bool) {
	own := map[string]bool{}
	for _, name := range repo.Paths(review.After) {
		for part := range strings.SplitSeq(name, "/") {
			stem, _, _ := strings.Cut(part, ".")
			own[stem] = true
		}
	}
	maps.DeleteFunc(open, func(name string, _ bool) bool { return own[strings.TrimPrefix(rootOf(name), "@")] })
}

// dropConfigured clears what any settings name: another package's manifest, an alias, an import map, a module's declaration, an image's build.
func dropConfigured(repo *review.Repository, open map[string]bool) {
	var words []string
	for name := range open {
		words = append(words, rootOf(name))
	}
	for _, holder := range repo.Search(review.After, words...) {
		isCode := syntax.LanguageOf(holder).Has(syntax.Grammar) && !terms.HoldsAny(path.Base(holder), "config", "rc.", ".d.ts", "setup.") &&
			!syntax.LanguageOf(holder).Has(syntax.Commands)
		if isCode || isProse(holder) && !strings.HasSuffix(holder, ".txt") || review.IsLockFile(holder) {
			continue
		}
		text := textOf(repo.File(review.After, holder))
		maps.DeleteFunc(open, func(name string, _ bool) bool {
			root := rootOf(name)
			for line := range strings.Lines(text) {
				isImport := strings.HasPrefix(line, "import ") || strings.HasPrefix(line, "} from") || strings.Contains(line, "require(")
				if !isImport && (holdsName(line, name) || terms.HoldsAny(line, root+"/*", root+`/"`, root+`"`, root+"'", root+":") && holdsName(line, root)) {
					return true
				}
			}
			return false
		})
	}
}

// dropImportedBefore clears what the project already did without declaring: its host may supply it.
func dropImportedBefore(repo *review.Repository, open map[string]bool) {
	for _, holder := range repo.Search(review.Before, slices.Collect(maps.Keys(open))...) {
		if syntax.LanguageOf(holder).Has(syntax.Grammar | syntax.Code) {
			text := textOf(repo.File(review.Before, holder))
			maps.DeleteFunc(open, func(name string, _ bool) bool { return imports(text, name) })
		}
	}
}
