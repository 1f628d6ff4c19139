package githooks

import (
	"slices"
	"strings"

	"gitpf/internal/text"
)

// lineMark ends each line that we add to someone else's file. As a comment it
// also hides a CRLF file's carriage return from the shell.
const lineMark = " # git pf"

const maxHookFile = 10 << 20

// lines is a text file that can be edited and saved with no other byte changed.
type lines struct {
	bom          string
	text         []string // without "\n", but with any "\r"
	crlf         bool
	unterminated bool // the last line has no line ending
}

func readLines(path string) (*lines, error) {
	content, err := text.ReadFile(path, maxHookFile)
	return splitLines(string(content)), err
}

func splitLines(content string) *lines {
	body := string(text.UTF8([]byte(content)))
	file := &lines{bom: text.Mark([]byte(content)), crlf: strings.Contains(body, "\r\n")}
	if body == "" {
		return file
	}
	if file.unterminated = !strings.HasSuffix(body, "\n"); file.unterminated {
		body += file.carriageReturn() + "\n"
	}
	file.text = strings.Split(strings.TrimSuffix(body, "\n"), "\n")
	return file
}

func (l *lines) carriageReturn() string {
	if l.crlf {
		return "\r"
	}
	return ""
}

func (l *lines) String() string {
	if len(l.text) == 0 {
		return l.bom
	}
	body := strings.Join(l.text, "\n")
	if l.unterminated {
		return l.bom + strings.TrimSuffix(body, l.carriageReturn())
	}
	return l.bom + body + "\n"
}

// insert adds marked lines before line at.
func (l *lines) insert(at, indent int, added ...string) {
	for i, line := range added {
		l.text = slices.Insert(l.text, at+i, strings.Repeat(" ", indent)+line+lineMark+l.carriageReturn())
	}
}

func isMarked(line string) bool { return strings.HasSuffix(strings.TrimSpace(line), lineMark) }
