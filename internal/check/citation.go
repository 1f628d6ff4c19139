package check

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"gitpf/gitstate"
	"gitpf/internal/gate"
	"gitpf/verify"
)

// citation looks for a line that exists in a changed file. A file that has no
// lines to name (deleted, empty, binary) is cited by its path alone.
func (c Subject) citation(_ context.Context, e *gate.Evidence) error {
	said := c.Said
	for _, finding := range e.Findings {
		said += "\n" + finding.String()
	}
	said = strings.ReplaceAll(said, filepath.ToSlash(c.Repo.Root)+"/", " ")
	wrong := gate.Citation{Missing: true}
	for _, change := range c.work() {
		wrong.Changed = append(wrong.Changed, change.Path())
		cited := citedLines(said, change.Path())
		if len(cited) == 0 {
			continue
		}
		lines, err := c.countLines(change.New)
		if err != nil {
			return err
		}
		for _, line := range cited {
			if lines == 0 || line >= 1 && line <= lines {
				return nil
			}
			if line > lines {
				wrong.Beyond, wrong.End = fmt.Sprintf("%s:%d", change.Path(), line), lines
			}
		}
	}
	e.Citation = wrong
	return nil
}

// citedLines returns the line of each mention of a file, or 0 where none is given.
// A mention may leave out leading folders.
func citedLines(text, name string) []int {
	var lines []int
	for more := true; more; _, name, more = strings.Cut(name, "/") {
		for from := 0; ; {
			at := strings.Index(text[from:], name)
			if at < 0 {
				break
			}
			before, after := strings.TrimSuffix(text[:from+at], "./"), text[from+at+len(name):]
			from += at + len(name)
			previous, _ := utf8.DecodeLastRuneInString(before)
			next, _ := utf8.DecodeRuneInString(strings.TrimPrefix(after, "."))
			if !inPath(previous) && !inPath(next) {
				lines = append(lines, leadingLine(after))
			}
		}
	}
	return lines
}

func inPath(r rune) bool {
	return unicode.IsLetter(r) && !unicode.Is(unicode.Han, r) || unicode.IsDigit(r) || strings.ContainsRune("/_-", r)
}

// leadingLine reads ":41", ":L41" or "#L41".
func leadingLine(after string) int {
	if !strings.HasPrefix(after, ":") && !strings.HasPrefix(after, "#L") {
		return 0
	}
	digits := strings.TrimPrefix(after[1:min(len(after), 12)], "L")
	line, _ := strconv.Atoi(digits[:len(digits)-len(strings.TrimLeft(digits, "0123456789"))])
	return line
}

// countLines gives 0 for a file that has no lines to cite.
func (c Subject) countLines(file gitstate.File) (int, error) {
	if !file.IsRegular() {
		return 0, nil
	}
	data, err := c.Repo.Blob(string(file.ID), verify.MaxFileSize)
	if errors.Is(err, gitstate.ErrTooLarge) || len(data) == 0 && err == nil || bytes.IndexByte(data, 0) >= 0 {
		return 0, nil
	}
	return bytes.Count(bytes.TrimSuffix(data, []byte("\n")), []byte("\n")) + 1, err
}
