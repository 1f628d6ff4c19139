package review

import (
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

	diff           sync.Once
	added, removed []bool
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
	ids := map[string]int{}
	number := func(file *syntax.File) ([]int, []bool) {
		lines := make([]int, file.LineCount())
		for i := range lines {
			text := strings.TrimSpace(file.Line(i + 1))
			if _, known := ids[text]; !known {
				ids[text] = len(ids)
			}
			lines[i] = ids[text]
		}
		return lines, slices.Repeat([]bool{true}, len(lines))
	}
	var old, now []int
	old, f.removed = number(f.Old)
	now, f.added = number(f.New)
	markCommon(side{old, f.removed}, side{now, f.added}, maxAnchorRounds)
}
