package marker

import (
	"strings"

	"gitpf/internal/lazy"
	"gitpf/internal/peers"
	"gitpf/internal/text"
)

// codeWord stands for a code span or block, so that the text around it is not joined.
const codeWord = "\uFFFC"

var listItem = lazy.Regexp(`^([-*+]|\d{1,9}[.)])[ \t]+`)

// withoutCode returns Markdown with each code block and span made a codeWord.
// It runs in hooks, each of which would pay 0.5 ms for loading goldmark.
func withoutCode(message string) string {
	var prose strings.Builder
	var fence string
	var fenceQuoted, inList, inParagraph bool
	for line := range strings.Lines(string(text.UTF8([]byte(message)))) {
		line = strings.TrimRight(line, " \t\r\n")
		text := strings.TrimLeft(line, " \t")
		quoted := strings.HasPrefix(text, ">")
		if fence != "" && (quoted || !fenceQuoted) {
			if fenceQuoted {
				text = strings.TrimLeft(text, "> \t")
			}
			if strings.HasPrefix(text, fence) && strings.Trim(text, fence[:1]) == "" {
				fence = ""
			}
			continue
		}
		content := strings.TrimLeft(text, "> \t")
		bullet := listItem.FindString(content)
		fence, fenceQuoted = peers.FenceOf(content[len(bullet):]), quoted
		indented := strings.HasPrefix(line, "    ") || strings.HasPrefix(strings.TrimLeft(line, " "), "\t")
		if fence != "" || (indented && !inParagraph && !inList) {
			prose.WriteString(codeWord + "\n")
			inParagraph = false
			continue
		}
		inList = bullet != "" || (inList && (text == "" || text != line || inParagraph))
		inParagraph = text != "" && text[0] != '#'
		writeWithoutSpans(&prose, line)
		prose.WriteByte('\n')
	}
	return prose.String()
}

// writeWithoutSpans copies a line. A span closes at the next run of as many
// backticks; it is not sought on later lines, so a stray backtick hides nothing.
func writeWithoutSpans(prose *strings.Builder, line string) {
	lastRun := map[int]int{}
	for start, end := nextRun(line, 0); start < end; start, end = nextRun(line, end) {
		lastRun[end-start] = start
	}
	copied, open := 0, 0
	for start, end := nextRun(line, 0); start < end; start, end = nextRun(line, end) {
		switch size := end - start; {
		case open == size:
			copied, open = end, 0
		case open == 0 && lastRun[size] > start && !strings.HasSuffix(line[:start], `\`):
			prose.WriteString(line[copied:start])
			prose.WriteString(codeWord)
			open = size
		}
	}
	prose.WriteString(line[copied:])
}

// nextRun finds a run of backticks; it is empty when there is none.
func nextRun(line string, from int) (start, end int) {
	offset := strings.IndexByte(line[from:], '`')
	if offset < 0 {
		return 0, 0
	}
	start = from + offset
	return start, len(line) - len(strings.TrimLeft(line[start:], "`"))
}
