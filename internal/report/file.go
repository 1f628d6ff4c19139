package report

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/story"
)

// File is one file of a change.
type File struct {
	story.ChangedFile
	// Remark tells of a link, or of a mode that changed.
	Remark  string `json:"remark,omitempty"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	// LeftOut says what of the file is not shown, and why.
	LeftOut string `json:"left_out,omitempty"`
	Lines   []Line `json:"-"`
	// Notes are the file's findings that stand at none of Lines, and Noted counts all of them.
	Notes []Note `json:"-"`
	Noted int    `json:"findings"`
	// Unrun means that some of Lines are marked so.
	Unrun bool `json:"-"`
}

// Line is a line of a diff. An added one has no Old number, and a removed one no New.
type Line struct {
	Old, New int
	Text     string
	// Skipped counts the unchanged lines before it that are not shown, and Cut the characters after Text.
	Skipped, Cut int
	// Unended means that the file ends here, without a line feed.
	Unended bool
	// Unrun means that the line was added, and no test ran it.
	Unrun bool
	Notes []Note
}

// reader reads one file after another, while there is room for their lines.
type reader struct {
	repo    *gitstate.Repo
	content story.Content
	room    int
}

// texts is a changed file's two sides.
type texts struct {
	file     gitstate.FileChange
	old, new []string
	edits    []gitstate.Edit
	// returns is set where only one side ends its lines with carriage returns, which must then show.
	returns  bool
	versions map[string]version
}

const linkMode, submoduleMode = "120000", "160000"

func (r *reader) read(changed gitstate.FileChange, notes []*Note) (File, error) {
	file := describe(changed)
	t, leftOut, err := r.texts(changed)
	if err != nil {
		return file, err
	}
	file.LeftOut, file.Noted = leftOut, len(notes)
	placed := map[int]bool{}
	if t != nil {
		anchored := map[anchor][]Note{}
		for _, note := range notes {
			at, err := r.locate(note, t)
			if err != nil {
				return file, err
			} else if at != (anchor{}) {
				anchored[at] = append(anchored[at], *note)
			}
		}
		r.fill(&file, t, anchored)
	}
	for _, line := range file.Lines {
		for _, note := range line.Notes {
			placed[note.Number] = true
		}
	}
	for _, note := range notes {
		if !placed[note.Number] {
			file.Notes = append(file.Notes, *note)
		}
	}
	return file, nil
}

func describe(changed gitstate.FileChange) File {
	file := File{ChangedFile: story.FileOf(changed)}
	before, after := changed.Old, changed.New
	if before.Path != "" && after.Path != "" && before.Mode != after.Mode {
		file.Remark = "mode " + before.Mode + " → " + after.Mode
	} else if before.Mode == linkMode || after.Mode == linkMode {
		file.Remark = "symbolic link"
	}
	return file
}

// texts gives nil, and the reason, for a file that has no lines to show.
func (r *reader) texts(changed gitstate.FileChange) (*texts, string, error) {
	var data [2][]byte
	for i, side := range []gitstate.File{changed.Old, changed.New} {
		if side.Path == "" {
			continue
		} else if side.Mode == submoduleMode {
			return nil, "a submodule", nil
		}
		var err error
		switch data[i], err = r.repo.Blob(string(side.ID), maxFileSize); {
		case errors.Is(err, gitstate.ErrTooLarge):
			return nil, fmt.Sprintf("a file of over %d MB", maxFileSize>>20), nil
		case errors.Is(err, gitstate.ErrNotFound):
			return nil, "its content is not in this clone", nil
		case err != nil:
			return nil, "", err
		case bytes.IndexByte(data[i], 0) >= 0:
			return nil, "a binary file", nil
		}
	}
	t := &texts{file: changed, old: splitLines(data[0]), new: splitLines(data[1]), versions: map[string]version{}}
	crlf := []byte("\r\n")
	t.returns = len(t.old) > 0 && len(t.new) > 0 && bytes.Contains(data[0], crlf) != bytes.Contains(data[1], crlf)
	var err error
	t.edits, err = r.edits(changed.Old.ID, changed.New.ID, len(t.old), len(t.new))
	return t, "", err
}

func splitLines(data []byte) []string { return slices.Collect(strings.Lines(string(data))) }

func (r *reader) edits(from, to gitstate.OID, oldLines, newLines int) ([]gitstate.Edit, error) {
	switch {
	case from == to || oldLines+newLines == 0:
		return nil, nil
	case oldLines == 0 || newLines == 0:
		return []gitstate.Edit{{Old: gitstate.Span{End: oldLines}, New: gitstate.Span{End: newLines}}}, nil
	}
	return r.repo.Edits(from, to)
}

// fill gives a file its changed lines and those that have findings, each with some around it.
func (r *reader) fill(file *File, t *texts, anchored map[anchor][]Note) {
	const context = 3
	rows := t.rows()
	notesAt := func(row anchor) []Note {
		return slices.Concat(anchored[anchor{old: row.old}], anchored[anchor{new: row.new}])
	}
	wanted := make([]bool, len(rows))
	for i, row := range rows {
		switch {
		case row.old == 0:
			file.Added++
		case row.new == 0:
			file.Removed++
		case len(notesAt(row)) == 0:
			continue
		}
		for near := max(0, i-context); near <= min(len(rows)-1, i+context); near++ {
			wanted[near] = true
		}
	}
	skipped, beyond := 0, 0
	for i, row := range rows {
		switch {
		case !wanted[i]:
			skipped++
		case len(file.Lines) == maxFileLines || r.room == 0:
			beyond++
		default:
			line := t.line(row)
			line.Skipped, line.Notes = skipped, notesAt(row)
			file.Lines, skipped, r.room = append(file.Lines, line), 0, r.room-1
		}
	}
	if beyond == 0 {
		return
	}
	noun, limit, whole := "lines", maxLines, "report"
	if beyond == 1 {
		noun = "line"
	}
	if len(file.Lines) == maxFileLines {
		limit, whole = maxFileLines, "file"
	}
	file.LeftOut = fmt.Sprintf("%d %s, past the limit of %d for a %s", beyond, noun, limit, whole)
}

// rows lists every line of both sides, in the order of a diff.
func (t *texts) rows() []anchor {
	var rows []anchor
	var at anchor
	keepUpTo := func(old int) {
		for at.old < old {
			at = anchor{at.old + 1, at.new + 1}
			rows = append(rows, at)
		}
	}
	for _, edit := range t.edits {
		for keepUpTo(edit.Old.Start); at.old < edit.Old.End; at.old++ {
			rows = append(rows, anchor{old: at.old + 1})
		}
		for ; at.new < edit.New.End; at.new++ {
			rows = append(rows, anchor{new: at.new + 1})
		}
	}
	keepUpTo(len(t.old))
	return rows
}

func (t *texts) line(row anchor) Line {
	side, number := t.new, row.new
	if number == 0 {
		side, number = t.old, row.old
	}
	text, ended := strings.CutSuffix(side[number-1], "\n")
	text, returned := strings.CutSuffix(text, "\r")
	if returned && t.returns {
		text += "␍"
	}
	line := Line{Old: row.old, New: row.new, Unended: !ended && t.file.New.Mode != linkMode}
	line.Text, line.Cut = cut(text)
	return line
}

// cut returns the start of a line, and how many characters follow it.
func cut(text string) (string, int) {
	runes := []rune(text)
	if len(runes) <= maxLineLength {
		return strings.Clone(text), 0
	}
	return string(runes[:maxLineLength]), len(runes) - maxLineLength
}
