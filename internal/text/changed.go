package text

import (
	"slices"
	"strings"
	"time"
)

// ChangedLines numbers the lines that are new in a text, and those on either side of a removal.
// A line's ending is no change. The search gets far longer than a shown diff's, since an audit must find the same.
func ChangedLines(before, after string) (written, beside []int) {
	a, b := bareLines(before), bareLines(after)
	for _, e := range edits(a, b, time.Now().Add(time.Minute)) {
		for line := e.newFrom + 1; line <= e.newTo; line++ {
			written = append(written, line)
		}
		if e.newFrom == e.newTo {
			beside = append(beside, e.newFrom, e.newFrom+1)
		}
	}
	return written, slices.DeleteFunc(beside, func(line int) bool { return line < 1 || line > len(b) })
}

func bareLines(text string) (lines []string) {
	for line := range strings.Lines(text) {
		lines = append(lines, strings.TrimRight(line, "\r\n"))
	}
	return lines
}
