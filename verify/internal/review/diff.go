package review

import "sort"

// Each round costs about linear time, so this bounds the whole.
const maxAnchorRounds = 8

// side is a stretch of one version: its lines as numbers, and which of them changed.
type side struct {
	lines   []int
	changed []bool
}

func (s side) cut(from, to int) side { return side{s.lines[from:to], s.changed[from:to]} }

// markCommon clears the lines that both sides have, by patience diff: it anchors
// on lines that are unique in both. Unlike a shortest diff it is never quadratic.
func markCommon(a, b side, rounds int) {
	for len(a.lines) > 0 && len(b.lines) > 0 && a.lines[0] == b.lines[0] {
		a.changed[0], b.changed[0] = false, false
		a, b = a.cut(1, len(a.lines)), b.cut(1, len(b.lines))
	}
	for i, j := len(a.lines)-1, len(b.lines)-1; i >= 0 && j >= 0 && a.lines[i] == b.lines[j]; i, j = i-1, j-1 {
		a.changed[i], b.changed[j] = false, false
		a, b = a.cut(0, i), b.cut(0, j)
	}
	if len(a.lines) == 0 || len(b.lines) == 0 || rounds == 0 {
		return
	}
	found := anchors(a.lines, b.lines)
	if len(found) == 0 {
		return
	}
	var from anchor
	for _, at := range found {
		markCommon(a.cut(from.a, at.a), b.cut(from.b, at.b), rounds-1)
		a.changed[at.a], b.changed[at.b] = false, false
		from = anchor{at.a + 1, at.b + 1}
	}
	markCommon(a.cut(from.a, len(a.lines)), b.cut(from.b, len(b.lines)), rounds-1)
}

type anchor struct{ a, b int }

// anchors returns the longest series of unique lines that both sides have in the same order.
func anchors(a, b []int) []anchor {
	const repeated = -1
	places := func(lines []int) map[int]int {
		at := make(map[int]int, len(lines))
		for i, line := range lines {
			if _, seen := at[line]; seen {
				i = repeated
			}
			at[line] = i
		}
		return at
	}
	inA, inB := places(a), places(b)

	type link struct {
		anchor
		previous *link
	}
	var ends []*link
	for i, line := range a {
		j, shared := inB[line]
		if !shared || j == repeated || inA[line] == repeated {
			continue
		}
		length := sort.Search(len(ends), func(n int) bool { return ends[n].b > j })
		next := &link{anchor: anchor{i, j}}
		if length > 0 {
			next.previous = ends[length-1]
		}
		if length == len(ends) {
			ends = append(ends, next)
		}
		ends[length] = next
	}
	series := make([]anchor, len(ends))
	if len(ends) > 0 {
		for n, at := len(ends)-1, ends[len(ends)-1]; at != nil; n, at = n-1, at.previous {
			series[n] = at.anchor
		}
	}
	return series
}
