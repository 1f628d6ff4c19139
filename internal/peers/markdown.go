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

// EachLine tells the headings and fences of a page from its other lines.
func EachLine(text string) iter.Seq[Line] {
	return func(yield func(Line) bool) {
		number, fence := 0, ""
		for raw := range strings.SplitSeq(text, "\n") {
			number++
			line, bare := Line{Number: number, Text: raw, Code: fence != ""}, strings.TrimSpace(raw)
			marks := FenceOf(bare)
			switch title := strings.TrimLeft(bare, "#"); {
			case fence != "":
				if line.Closes = marks == bare && strings.HasPrefix(marks, fence); line.Closes {
					fence = ""
				}
			case marks != "":
				fence, line.Code, line.Opens = marks, true, true
			case strings.HasPrefix(title, " "):
				line.Level, line.Title = len(bare)-len(title), strings.TrimSpace(title)
			}
			if !yield(line) {
				return
			}
		}
	}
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
