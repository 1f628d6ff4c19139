package peers

import (
	"iter"
	"slices"
	"strings"

	"gitpf/internal/lazy"
)

// Line is a line of Markdown.
type Line struct {
	Number int
	Text   string
	// Level counts the # of a heading, and Title is its text.
	Level int
	Title string
	// Code is true from the line that Opens a fence to the one that Closes it.
	Code, Opens, Closes bool
}

// Lines holds all that EachLine gives.
func Lines(text string) []Line {
	return slices.AppendSeq(make([]Line, 0, strings.Count(text, "\n")+1), EachLine(text))
}

// EachLine tells the headings and fences of a page from its other lines. It holds one line at a time:
// goldmark's tree of a 9 MB list takes up to 190 times that, and loading goldmark costs every hook 0.5 ms.
func EachLine(text string) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		number, fence := 0, Fence("")
		for raw := range strings.SplitSeq(text, "\n") {
			number++
			crossed, bare := fence.Crosses(raw), strings.TrimSpace(raw)
			line := Line{Number: number, Text: raw, Code: crossed || fence != "", Opens: crossed && fence != "", Closes: crossed && fence == ""}
			if title := strings.TrimLeft(bare, "#"); !line.Code && strings.HasPrefix(title, " ") {
				line.Level, line.Title = len(bare)-len(title), strings.TrimSpace(title)
			}
			if !yield(line) {
				return
			}
		}
	}
}

// Fence is the run of marks that opened a code block, or empty outside one.
type Fence string

// Crosses takes the next line, and reports whether it opens or closes a block.
func (f *Fence) Crosses(line string) bool {
	line = strings.TrimSpace(line)
	switch marks := FenceOf(line); {
	case marks != "" && *f == "":
		*f = Fence(marks)
	case marks != "" && marks == line && strings.HasPrefix(marks, string(*f)):
		*f = ""
	default:
		return false
	}
	return true
}

// FenceOf gives the backticks or tildes with which a trimmed line opens or closes a fence.
func FenceOf(line string) string {
	for _, mark := range []string{"`", "~"} {
		if rest := strings.TrimLeft(line, mark); len(line)-len(rest) >= 3 && !strings.Contains(rest, "`") {
			return line[:len(line)-len(rest)]
		}
	}
	return ""
}

// Section gives the lines from a heading to the next one of its level or above.
func Section(lines []Line, heading int) []Line {
	end := heading + 1
	for end < len(lines) && (lines[end].Level == 0 || lines[end].Level > lines[heading].Level) {
		end++
	}
	return lines[heading:end]
}

// Join makes text of lines again.
func Join(lines []Line) string {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(line.Text + "\n")
	}
	return strings.TrimSpace(text.String())
}

// Cells gives the cells of a table's row, or nothing for any other line.
func (l Line) Cells() []string {
	row, isRow := strings.CutPrefix(strings.TrimSpace(l.Text), "|")
	if !isRow || l.Code {
		return nil
	}
	cells := strings.Split(strings.TrimSuffix(strings.ReplaceAll(row, `\|`, "\n"), "|"), "|")
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(strings.ReplaceAll(cell, "\n", "|"))
	}
	return cells
}

// Field reads "**Key:** value" and its other spellings. The key is in lower case.
func (l Line) Field() (key, value string) {
	key, value, found := strings.Cut(l.Text, ":")
	if !found || l.Code {
		return "", ""
	}
	return strings.ToLower(strings.Trim(key, "-*_# \t")), strings.Trim(value, "* \t")
}

var frontmatter = lazy.Regexp(`(?s)^---[ \t]*\n(.*?)\n---[ \t]*(?:\n|$)`)

// SplitFront parts a file's frontmatter from its text.
func SplitFront(text string) (front, body string) {
	text = strings.TrimSpace(text)
	if match := frontmatter.FindStringSubmatchIndex(text); match != nil {
		return text[match[2]:match[3]], strings.TrimSpace(text[match[1]:])
	}
	return "", text
}
