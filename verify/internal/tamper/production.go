package tamper

import (
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

// production is what the change did to the code under test.
type production struct {
	// shrank means that a file's removed lines have a name or value that its added lines lack.
	// A lost test, case or assertion may then have gone with its behaviour, which only the proof can tell.
	changed, shrank bool
	// retired holds the names and strings that left a file altogether; arrived, those that are new to one.
	retired, arrived set
	// balance is how many more times each word was removed than added.
	balance      map[string]int
	deletedStems set
	// trimmed holds the functions that lost code, in files that gained no word.
	trimmed      set
	removedLines int
}

func newProduction() *production {
	return &production{retired: set{}, arrived: set{}, balance: map[string]int{}, trimmed: set{}}
}

func readProduction(repo *review.Repository, files []review.Paths) *production {
	p := newProduction()
	p.deletedStems = deletedStems(files)
	var mu sync.Mutex
	review.InParallel(files, func(paths review.Paths) {
		one := newProduction()
		one.add(repo.Reload(paths))
		mu.Lock()
		defer mu.Unlock()
		p.changed, p.removedLines = p.changed || one.changed, p.removedLines+one.removedLines
		p.shrank = p.shrank || one.shrank
		maps.Copy(p.retired, one.retired)
		maps.Copy(p.arrived, one.arrived)
		maps.Copy(p.trimmed, one.trimmed)
		for name, count := range one.balance {
			p.balance[strings.Clone(name)] += count
		}
	})
	// So far whole names were counted, so that each is taken apart only once.
	names := p.balance
	p.balance = map[string]int{}
	for name, count := range names {
		for _, word := range nameWords(name) {
			p.balance[word] += count
		}
	}
	return p
}

func isProduction(name string) bool {
	return !review.IsTestPath(name) && syntax.LanguageOf(name).Has(syntax.Grammar|syntax.Product) && !isConfig(name)
}

// codeLines is how many lines of a file come before its inline tests.
func codeLines(file *syntax.File) int {
	if file.Has(syntax.InlineTests) {
		if at := file.Language.Tests.Inline.FindStringIndex(file.Text); at != nil {
			return file.LineAt(at[0]) - 1
		}
	}
	return file.LineCount()
}

func (p *production) add(file *review.File) {
	read := func(side *syntax.File, differs func(int) bool, weight int) (changed set, code string) {
		changed = set{}
		var all strings.Builder
		for number := range codeLines(side) {
			line := side.Line(number + 1)
			if isCommentLine(line) {
				continue
			}
			if all.WriteString(line + "\n"); !differs(number+1) || strings.TrimSpace(line) == "" {
				continue
			}
			p.changed = true
			p.removedLines += max(0, weight)
			for name := range strings.FieldsFuncSeq(line, terms.EndsName) {
				changed.add(name)
				p.balance[name] += weight
			}
			if strings.ContainsAny(line, "\"'`0123456789") {
				changed.add(literalsIn(line)...)
			}
		}
		return changed, all.String()
	}
	removed, oldCode := read(file.Old, file.Removed, 1)
	added, newCode := read(file.New, file.Added, -1)
	p.shrank = removed.shared(added) < len(removed)
	arrived := absentFrom(added, oldCode)
	maps.Copy(p.arrived, arrived)
	maps.Copy(p.retired, absentFrom(removed, newCode))
	if len(arrived) == 0 && file.New != nil && len(terms.Squeeze(newCode)) < len(terms.Squeeze(oldCode)) {
		last := codeLines(file.Old)
		for _, f := range file.Old.Functions() {
			if f.Name != "" && f.Node.Line() <= last && file.Changed(f.Node) {
				p.trimmed.add(f.Name)
			}
		}
	}
}

// stemOf is the same for a file and the file of its tests.
func stemOf(name string) string {
	return strings.Join(nameWords(strings.TrimSuffix(path.Base(name), path.Ext(name))), "")
}

// absentFrom removes the words that code has as a name or a literal.
func absentFrom(words set, code string) set {
	// Taking a line apart is slow, and a small change has few words that a line could hold.
	const few = 32
	mayHold := func(line string) bool {
		bare := strings.ReplaceAll(line, "_", "")
		for word := range words {
			if strings.Contains(line, word) || strings.Contains(bare, word) {
				return true
			}
		}
		return false
	}
	for line := range strings.Lines(code) {
		if len(words) == 0 {
			return nil
		}
		if len(words) > few || mayHold(line) {
			for _, word := range slices.Concat(terms.Names(line), literalsIn(line)) {
				delete(words, word)
			}
		}
	}
	return words
}

// retires reports whether the change took one of the names or strings out of the code.
func (p *production) retires(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		return p.retired[word] && !p.arrived[word] && len(word) > 2 && !isCommon(word)
	})
}

// reduces reports whether the code speaks less of something that the texts speak of.
func (p *production) reduces(texts []string) bool {
	return slices.ContainsFunc(nameWords(strings.Join(texts, " ")), func(word string) bool { return p.balance[word] > 0 })
}

// cutsDown reports whether a test calls a function that now does less.
func (p *production) cutsDown(test *profile) bool { return test.calls.shared(p.trimmed) > 0 }

// isRewritten reports whether so much code went that the behaviour of any test may have gone with it.
func (p *production) isRewritten() bool {
	const lines = 60
	return p.removedLines >= lines
}
