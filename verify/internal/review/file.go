package review

import (
	"path"
	"slices"
	"strings"
	"sync"

	"gitpf/verify/internal/syntax"
)

// File is a changed text file.
type File struct {
	// Path is where it is now, or was if it is gone.
	Path string
	// Old is nil for an added file, and New for a deleted one. They differ in Path after a rename.
	Old, New *syntax.File
	// Loaded means that the product loads it, though its path is like a test's.
	Loaded bool

	diff           sync.Once
	added, removed []bool
}

// Paths name the two versions of a File, for a check that may want it again. One that is missing has "".
type Paths struct{ Old, New string }

// Paths is what to keep of a file, whose trees are large.
func (f *File) Paths() Paths {
	var paths Paths
	if f.Old != nil {
		paths.Old = f.Old.Path
	}
	if f.New != nil {
		paths.New = f.New.Path
	}
	return paths
}

// IsTest reports whether the file serves only tests.
func (f *File) IsTest() bool { return !f.Loaded && IsTestPath(f.Path) }

// OnlyMoved reports whether the file has the same name and text in another folder.
func (f *File) OnlyMoved() bool {
	return f.Old != nil && f.New != nil && f.Old.Text == f.New.Text && path.Base(f.Old.Path) == path.Base(f.New.Path)
}

// Added reports whether a line of New is not in Old. White space makes no difference.
func (f *File) Added(line int) bool {
	f.diff.Do(f.compare)
	return line >= 1 && line <= len(f.added) && f.added[line-1]
}

// Removed reports whether a line of Old is not in New.
func (f *File) Removed(line int) bool {
	f.diff.Do(f.compare)
	return line >= 1 && line <= len(f.removed) && f.removed[line-1]
}

// Changed reports whether a node of New has an added line, or a node of Old a removed one.
func (f *File) Changed(node *syntax.Node) bool {
	if node == nil {
		return false
	}
	f.diff.Do(f.compare)
	lines := f.added
	if node.File == f.Old {
		lines = f.removed
	}
	return slices.Contains(lines[min(len(lines), node.Line()-1):min(len(lines), node.EndLine())], true)
}

// ParseBoth builds both trees at once, for a check that will need them. One large
// file would otherwise keep one core busy twice over while the others wait.
func (f *File) ParseBoth() {
	var old sync.WaitGroup
	old.Go(func() { f.Old.Root() })
	f.New.Root()
	old.Wait()
}

// Counts returns how many lines were added and removed.
func (f *File) Counts() (added, removed int) {
	f.diff.Do(f.compare)
	count := func(lines []bool) (n int) {
		for _, changed := range lines {
			if changed {
				n++
			}
		}
		return n
	}
	return count(f.added), count(f.removed)
}

func (f *File) compare() {
	oldCount, newCount := f.Old.LineCount(), f.New.LineCount()
	if oldCount == 0 || newCount == 0 {
		f.removed, f.added = slices.Repeat([]bool{true}, oldCount), slices.Repeat([]bool{true}, newCount)
		return
	}
	same := func(old, now int) bool {
		return strings.TrimSpace(f.Old.Line(old)) == strings.TrimSpace(f.New.Line(now))
	}
	// Most of a file lies before the first change or after the last, and needs no numbers.
	head, tail := 0, 0
	for head < min(oldCount, newCount) && same(head+1, head+1) {
		head++
	}
	for head+tail < min(oldCount, newCount) && same(oldCount-tail, newCount-tail) {
		tail++
	}
	ids := map[string]int{}
	middle := func(file *syntax.File, changed []bool) side {
		s := side{changed: changed[head : len(changed)-tail]}
		s.lines = make([]int, len(s.changed))
		for i := range s.lines {
			text := strings.TrimSpace(file.Line(head + i + 1))
			id, known := ids[text]
			if !known {
				id = len(ids)
				ids[text] = id
			}
			s.lines[i], s.changed[i] = id, true
		}
		return s
	}
	f.removed, f.added = make([]bool, oldCount), make([]bool, newCount)
	markCommon(middle(f.Old, f.removed), middle(f.New, f.added), maxAnchorRounds)
}
