package text

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/sergi/go-diff/diffmatchpatch"

	"gitpf/internal/lazy"
)

// diffTime bounds the search in one file. What is left then shows as removed and added whole.
const diffTime = time.Second

// Indentation can be all that changed, so any spacing but one blank is a word.
const diffWord = lazy.Regexp(`[^[:space:]]+|[[:blank:]]{2,}|[\t\r]`)

// IsBinary judges content as git does.
func IsBinary(content string) bool {
	return strings.Contains(content[:min(len(content), 8000)], "\x00")
}

// LineDiff gives the lines of the hunks by which two texts differ, in the unified format.
func LineDiff(before, after string) (out []string) {
	const around = 3
	a, b := slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after))
	show := func(mark string, lines []string) {
		for _, line := range lines {
			line, ended := strings.CutSuffix(line, "\n")
			if out = append(out, mark+line); !ended {
				out = append(out, `\ No newline at end of file`)
			}
		}
	}
	for all := edits(a, b, time.Now().Add(diffTime)); len(all) > 0; {
		count := 1
		for count < len(all) && all[count].from-all[count-1].to <= 2*around {
			count++
		}
		first, last := all[0], all[count-1]
		lead, tail := min(around, first.from), min(around, len(a)-last.to)
		hunk := edit{first.from - lead, last.to + tail, first.newFrom - lead, last.newTo + tail}
		out = append(out, hunk.heading(a))
		at := hunk.from
		for _, e := range all[:count] {
			show(" ", a[at:e.from])
			show("-", a[e.from:e.to])
			show("+", b[e.newFrom:e.newTo])
			at = e.to
		}
		show(" ", a[at:hunk.to])
		all = all[count:]
	}
	return out
}

// WordDiff gives the lines of hunks that have no context, with [-removed-] and {+added+} words.
func WordDiff(before, after string) (out []string) {
	a, b := slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after))
	deadline := time.Now().Add(diffTime)
	for _, e := range edits(a, b, deadline) {
		marked := markWords(strings.Join(a[e.from:e.to], ""), strings.Join(b[e.newFrom:e.newTo], ""), deadline)
		out = append(append(out, e.heading(a)), strings.Split(strings.TrimSuffix(marked, "\n"), "\n")...)
	}
	return out
}

func markWords(before, after string, deadline time.Time) string {
	var out strings.Builder
	mark := func(open, part, end string) {
		for line := range strings.Lines(part) {
			words := strings.TrimSuffix(line, "\n")
			if words != "" {
				out.WriteString(open + words + end)
			}
			out.WriteString(line[len(words):])
		}
	}
	if after == "" {
		mark("[-", before, "-]")
		return out.String()
	}
	a, b := wordsOf(before), wordsOf(after)
	copied := 0
	for _, e := range edits(a.words, b.words, deadline) {
		from, to := a.span(e.from, e.to)
		newFrom, newTo := b.span(e.newFrom, e.newTo)
		out.WriteString(after[copied:newFrom])
		mark("[-", before[from:to], "-]")
		mark("{+", after[newFrom:newTo], "+}")
		copied = newTo
	}
	return out.String() + after[copied:]
}

type wording struct {
	words  []string
	places [][]int
}

func wordsOf(source string) wording {
	w := wording{places: diffWord.FindAllStringIndex(source, -1)}
	for _, place := range w.places {
		w.words = append(w.words, source[place[0]:place[1]])
	}
	return w
}

// span gives the bytes that a range of words takes. An empty one follows the word before it.
func (w wording) span(from, to int) (start, end int) {
	if to > 0 {
		end = w.places[to-1][1]
	}
	if from == to {
		return end, end
	}
	return w.places[from][0], end
}

// edit puts a range of new lines or words in the place of a range of old ones.
type edit struct{ from, to, newFrom, newTo int }

// heading is git's: the two ranges, and the last line above that starts as a definition does.
func (e edit) heading(old []string) string {
	// Looking further up for every hunk would take the square of a file's length.
	const linesAbove, longest = 2000, 80
	numbers := func(from, to int) string {
		if to-from == 1 {
			return fmt.Sprint(to)
		}
		return fmt.Sprint(min(from+1, to), ",", to-from)
	}
	heading := "@@ -" + numbers(e.from, e.to) + " +" + numbers(e.newFrom, e.newTo) + " @@"
	for _, line := range slices.Backward(old[max(0, e.from-linesAbove):e.from]) {
		if first := rune(line[0]); first <= unicode.MaxASCII && unicode.IsLetter(first) || first == '_' || first == '$' {
			return heading + " " + strings.TrimSpace(strings.ToValidUTF8(line[:min(len(line), longest)], ""))
		}
	}
	return heading
}

func edits(before, after []string, deadline time.Time) (all []edit) {
	a, b, inBefore, inAfter := shared(before, after)
	var next edit
	keep := func(old, now int) {
		if next.to, next.newTo = old, now; next.from < old || next.newFrom < now {
			all = append(all, next)
		}
		next = edit{from: old + 1, newFrom: now + 1}
	}
	// With a timeout of its own, the library tries a shortcut that the deadline does not stop.
	differ := diffmatchpatch.DiffMatchPatch{}
	for _, diff := range differ.DiffBisect(a, b, deadline) {
		for _, letter := range diff.Text {
			if letter == padding {
				continue
			}
			if diff.Type == diffmatchpatch.DiffEqual {
				keep(inBefore[0], inAfter[0])
			}
			if diff.Type != diffmatchpatch.DiffInsert {
				inBefore = inBefore[1:]
			}
			if diff.Type != diffmatchpatch.DiffDelete {
				inAfter = inAfter[1:]
			}
		}
	}
	keep(len(before), len(after))
	return all
}

// padding starts both texts, since DiffBisect needs two letters in each.
const padding = ' '

// shared spells the items that both sides have as a letter each, and gives their places.
// Leaving the others out makes a rewritten file as quick to compare as an edited one.
func shared(before, after []string) (a, b string, inBefore, inAfter []int) {
	const pastSurrogates = 0x10000
	old, letters := map[string]bool{}, map[string]rune{}
	for _, item := range before {
		old[item] = true
	}
	for _, item := range after {
		if letter := pastSurrogates + rune(len(letters)); old[item] && letters[item] == 0 && letter <= unicode.MaxRune {
			letters[item] = letter
		}
	}
	spell := func(items []string) (string, []int) {
		spelt, places := []rune{padding, padding}, []int(nil)
		for at, item := range items {
			if letter := letters[item]; letter != 0 {
				spelt, places = append(spelt, letter), append(places, at)
			}
		}
		return string(spelt), places
	}
	a, inBefore = spell(before)
	b, inAfter = spell(after)
	return a, b, inBefore, inAfter
}
