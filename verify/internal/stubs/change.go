package stubs

import (
	"cmp"
	"iter"
	"slices"
	"sort"
	"strings"
	"sync"

	"gitpf/verify/internal/review"
	"gitpf/verify/internal/terms"
)

// change is a changed file, with where in the new version lines were lost.
type change struct {
	*review.File
	// lost counts, for each line of New, the lines of Old that were removed in the hunk at or just before it.
	lost []int
	// touched counts the lines up to each one that were added, or follow a removal.
	touched []int
	strings func() spans
	models  func() []model
	// functions are the outermost of those that the change touched.
	functions spans
}

func newChange(file *review.File) change {
	count := file.New.LineCount()
	c := change{File: file, lost: make([]int, count+2), touched: make([]int, count+2)}
	c.strings = sync.OnceValue(func() spans { return stringsOf(file.New) })
	c.models = sync.OnceValue(func() []model { return readModels(c) })
	for old, now, removed := 1, 1, 0; now <= count+1; now++ {
		for ; file.Removed(old); old++ {
			if strings.TrimSpace(file.Old.Line(old)) != "" {
				removed++
			}
		}
		c.lost[now], c.touched[now] = removed, c.touched[now-1]
		if removed > 0 || file.Added(now) {
			c.touched[now]++
		}
		if !file.Added(now) {
			old, removed = old+1, 0
		}
	}
	return c
}

// touches reports whether the change wrote in a range of lines, or removed some from it or its end.
func (c change) touches(first, last int) bool {
	end := len(c.touched) - 1
	return c.touched[min(last, end)] > c.touched[min(first-1, end)] || c.lost[min(last+1, end)] > 0
}

// lostAround counts the lines that were removed within a few lines of one.
func (c change) lostAround(number int) int {
	const reach = 3
	return slices.Max(c.lost[max(0, number-reach):min(len(c.lost), number+reach+1)])
}

func (c change) linesBetween(first, last int) string {
	var lines []string
	for at := first; at <= last; at++ {
		lines = append(lines, c.New.Line(at))
	}
	return strings.Join(lines, "\n")
}

type addedLine struct {
	number, start int
	text          string
}

// addedLines yields the added lines that hold one of the hints, in any case.
func (c change) addedLines(hints ...string) iter.Seq[addedLine] {
	return func(yield func(addedLine) bool) {
		line := addedLine{}
		for text := range strings.Lines(c.New.Text) {
			line.number, line.text = line.number+1, strings.TrimSuffix(text, "\n")
			if c.Added(line.number) && terms.HoldsAny(strings.ToLower(text), hints...) && !yield(line) {
				return
			}
			line.start += len(text)
		}
	}
}

// lineFinding is what a rule over text saw.
type lineFinding struct {
	severity review.Severity
	line     int
	message  string
	// evidence is the same for the same fault in another place.
	evidence string
	// rule may be left out, for the one that looks.
	rule *rule
}

func blockAt(line int, message, evidence string) lineFinding {
	return lineFinding{severity: review.Block, line: line, message: message, evidence: evidence}
}

// findInText applies the rules that need no function, and keeps one finding for each line, in order.
func findInText(c change) []lineFinding {
	var found []lineFinding
	for _, r := range slices.Backward(rules) {
		for _, find := range r.text {
			for _, f := range find(c) {
				f.rule = cmp.Or(f.rule, r)
				found = append(found, f)
			}
		}
	}
	slices.SortStableFunc(found, func(a, b lineFinding) int {
		return cmp.Or(cmp.Compare(a.line, b.line), cmp.Compare(a.severity, b.severity))
	})
	return slices.CompactFunc(found, func(a, b lineFinding) bool { return a.line == b.line })
}

func (f lineFinding) blocks() bool { return f.severity == review.Block }

// between returns the findings on a range of lines.
func between(found []lineFinding, first, last int) []lineFinding {
	from := func(line int) int { return sort.Search(len(found), func(i int) bool { return found[i].line >= line }) }
	return found[from(first):from(last+1)]
}
