package verify

import (
	"sync"

	"gitpf/verify/internal/mutate"
	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
)

// Mutant is one small break of a changed line, which a test ought to notice.
type Mutant = mutate.Mutant

// Mutants lists the mutants of a change's production lines, and what could not be read.
// The order is always the same, and takes files and lines in turns, so that a
// caller with little time can try the first few.
func Mutants(change Change) ([]Mutant, []Gap, error) {
	var mu sync.Mutex
	var files [][]Mutant
	repo := review.NewRepository(change.Source)
	err := scan(change, repo, func(file *review.File) {
		if file.New.Has(syntax.Code) && !file.IsTest() {
			repo.NotChecked(file.Path, "no grammar reads it, so it has no mutants")
		}
		// With a command dropped or a condition reversed, the next one may act on files that it was never meant for.
		if file.New.Has(syntax.Commands) && !file.IsTest() {
			repo.NotChecked(file.Path, "a broken script could do harm, so it has no mutants")
			return
		}
		found := mutate.Find(file)
		mu.Lock()
		defer mu.Unlock()
		files = append(files, found)
	})
	return mutate.Spread(files), repo.Gaps(), err
}
