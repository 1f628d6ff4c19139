package wiring

import (
	"slices"
	"strings"

	"gitpf/internal/lazy"
	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

var (
	wholeModuleUse = lazy.Regexp(`^export \*|^import \* as|\.\.\.require\(|exports\b.*= *require\(|\bimport\(|^from \S+ import \*`)
	defaultImport  = lazy.Regexp(`^import \w+.* from |\bdefault as\b|^(?:const|let|var) \w+ = require\(`)
)

// unusedFunctions takes any mention outside a comment for a use: in a test, a template or the docs too.
func unusedFunctions(repo *review.Repository, functions []candidate, changed []string) []candidate {
	// The change itself nearly always has the use, which spares the search of the whole repository.
	slices.Sort(changed)
	unused := withoutUsed(repo, functions, changed)
	others := slices.DeleteFunc(repo.Search(review.After, tracesOf(unused)...), func(name string) bool {
		_, wasRead := slices.BinarySearch(changed, name)
		return wasRead
	})
	return withoutUsed(repo, unused, others)
}

// module is the name under which a function's whole file may be imported, or "".
func (c candidate) module() string {
	if module := stem(c.path); c.exported && len(module) > 1 {
		return module
	}
	return ""
}

// tracesOf lists the texts of which a file that uses one of the functions has at least one.
func tracesOf(functions []candidate) []string {
	var texts []string
	for _, f := range functions {
		texts = append(texts, f.name)
		if module := f.module(); module != "" {
			texts = append(texts, "/"+module, "."+module+" import")
		}
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

// withoutUsed leaves out the functions that one of the files uses, and all of them if a file cannot be read.
func withoutUsed(repo *review.Repository, functions []candidate, files []string) []candidate {
	traces, names := tracesOf(functions), map[string]bool{}
	for _, f := range functions {
		names[f.name] = true
	}
	for _, name := range files {
		if len(functions) == 0 {
			break
		} else if terms.InFolder(name, ".planning .pf .session") {
			continue
		}
		file, problem := repo.Load(review.After, name)
		if problem != "" {
			repo.NotChecked(name, "it may use the new functions, but "+problem)
			return nil
		}
		if file == nil || !terms.HoldsAny(file.Text, traces...) {
			continue
		}
		named, imported := usesAmong(names, file)
		functions = slices.DeleteFunc(functions, func(f candidate) bool {
			return f.path != name && (named[f.name] || len(imported) > 0 && imported[f.module()])
		})
	}
	return functions
}

// usesAmong returns those of the names that a file's code has, and the words of its imports of whole modules.
func usesAmong(names map[string]bool, file *syntax.File) (named, imported map[string]bool) {
	named, imported = map[string]bool{}, map[string]bool{}
	for _, line := range codeLines(file) {
		for word := range strings.FieldsFuncSeq(line, terms.EndsName) {
			if names[word] {
				named[word] = true
			}
		}
		// A default export, or a whole module, is taken under any name.
		if terms.HoldsAny(line, "import", "export", "require") && (wholeModuleUse.MatchString(line) || defaultImport.MatchString(line)) {
			for part := range strings.FieldsFuncSeq(line, func(r rune) bool { return r != '-' && terms.EndsName(r) }) {
				imported[part] = true
			}
		}
	}
	return named, imported
}
