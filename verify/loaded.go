package verify

import (
	"path"
	"strings"
	"sync"

	"gitpf/verify/internal/review"
	"gitpf/verify/internal/sides"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/tamper"
)

// loadedByProduct returns what tells whether the product loads a changed file whose path is like a test's.
// Most changes touch a test, so the whole tree is searched only for a helper. Tests and data are
// taken for loaded where a file of the same change loads them.
func loadedByProduct(repo *review.Repository, files []FileChange) func(*review.File) bool {
	var changed, testLike []string
	for _, file := range files {
		if sides.CanBeLoaded(file.NewPath) {
			testLike = append(testLike, file.NewPath)
		} else if file.NewPath != "" && !review.IsVendored(file.NewPath) {
			changed = append(changed, file.NewPath)
		}
	}
	byChange := sync.OnceValue(func() map[string]bool { return sides.LoadedByAnyOf(repo, After, changed, testLike) })
	byAny := sync.OnceValue(func() map[string]bool { return sides.LoadedByProduct(repo, After, testLike) })
	return func(file *review.File) bool {
		switch {
		case file.New == nil || !sides.CanBeLoaded(file.Path) || file.OnlyMoved():
			return false
		case file.New.Has(syntax.Grammar|syntax.Template|syntax.Declarative) && !isPlainlyTests(file):
			return byAny()[file.Path]
		}
		return byChange()[file.Path]
	}
}

// isPlainlyTests wants more than a name such as test_runner.py, which a product may have, and a function such as test_link.
func isPlainlyTests(file *review.File) bool {
	folder, name := path.Split(file.Path)
	if !review.IsTestPath(folder+"_") && strings.Count(name, ".") < 2 {
		return false
	}
	file.ParseBoth()
	return tamper.HoldsTests(file.New)
}
