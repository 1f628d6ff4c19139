package report

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"sort"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/story"
	"gitpf/verify"
)

// Note is a finding of verify's or of a reviewer's.
type Note struct {
	// Number counts from 1 within a report.
	Number int `json:"number"`
	// From is "verify" or "review".
	From string `json:"from"`
	// Severity is either block or warn, or P0 to P3.
	Severity string `json:"severity"`
	Rule     string `json:"rule,omitempty"`
	// Path and Line are as the finding gave them.
	Path    string `json:"path"`
	Line    int    `json:"line"`
	Message string `json:"message"`
	Fix     string `json:"fix,omitempty"`
	Waived  bool   `json:"waived"`
	// Round is the review's. Earlier means that a later verdict replaced it.
	Round   int  `json:"round,omitempty"`
	Earlier bool `json:"earlier"`
	// Remark says how its line relates to the diff, where that is not plain. Was is the line, if it has changed since.
	Remark string `json:"remark,omitempty"`
	Was    string `json:"was,omitempty"`

	on story.Content
	// named is the file's path from the root when the finding was made, and file is its path in the change.
	named, file string
	// mayBeGone is set where the line may be one that the change removed, and source is that line, if known.
	mayBeGone bool
	source    string
}

// Blocks reports whether the finding stands in the story's way.
func (n Note) Blocks() bool {
	return !n.Waived && !n.Earlier && (n.Severity == string(verify.Block) || n.Round > 0 && story.Finding{Priority: n.Severity}.Blocks())
}

// Place is "path:line", or as much of it as there is.
func (n Note) Place() string { return verify.Finding{Path: n.Path, Line: n.Line}.Place() }

// Origin names the rule or the review that made the finding.
func (n Note) Origin() string {
	switch {
	case n.Waived:
		return n.Rule + ", waived"
	case n.Earlier:
		return fmt.Sprintf("review %d, since replaced", n.Round)
	}
	return cmp.Or(n.Rule, fmt.Sprint("review ", n.Round))
}

func notesOf(subject Subject) []Note {
	notes := []Note{}
	if report := subject.Verify; report != nil {
		for i, findings := range [][]verify.Finding{report.Findings, report.Waived} {
			for _, f := range findings {
				notes = append(notes, Note{
					From: "verify", Severity: string(f.Severity), Rule: f.Rule, Path: f.Path, Line: f.Line, Message: f.Message, Fix: f.Fix,
					Waived: i > 0, on: subject.Verified, mayBeGone: f.Check == verify.Tests, source: f.Source,
				})
			}
		}
	}
	last, _ := subject.Dossier.LastVerdict()
	for _, verdict := range subject.Dossier.Statements {
		for _, f := range verdict.Findings {
			note := Note{From: "review", Severity: f.Priority, Line: f.Line, Message: f.Text, Round: verdict.Round, Earlier: verdict.Round < last.Round}
			if f.Path != "" {
				note.Path = path.Clean(f.Path)
			}
			if verdict.Content != nil {
				note.on = *verdict.Content
			}
			notes = append(notes, note)
		}
	}
	for i := range notes {
		notes[i].Number = i + 1
	}
	return notes
}

// anchor is a line of a file before or after the change, counted from 1. The zero anchor is no line.
type anchor struct{ old, new int }

// locate finds a note's line in the file as the report shows it.
func (r *reader) locate(note *Note, t *texts) (anchor, error) {
	line := note.Line
	switch {
	case line <= 0:
		return anchor{}, nil
	case note.named != t.file.New.Path && r.shows(note.on), note.mayBeGone && t.meansRemoved(line, note.source):
		return anchor{old: line}, nil
	case r.shows(note.on):
		return anchor{new: line}, nil
	}
	then, err := r.earlier(note, t)
	if errors.Is(err, gitstate.ErrNotFound) || errors.Is(err, gitstate.ErrTooLarge) {
		note.Remark = "made on a version of the file that cannot be read here"
		return anchor{}, nil
	} else if err != nil || line > len(then.lines) {
		return anchor{}, err
	}
	now, kept := follow(then.edits, line)
	if !kept {
		note.Remark = "the line has changed since"
		note.Was, _ = cut(strings.TrimSpace(then.lines[line-1]))
	}
	if then.removed {
		return anchor{old: min(now, len(t.old))}, nil
	}
	return anchor{new: min(now, len(t.new))}, nil
}

// shows reports whether the changed files are as they were in some content.
func (r *reader) shows(content story.Content) bool {
	return content.Tree == r.content.Tree || content.Digest.Files != "" && content.Digest == r.content.Digest
}

// version is a file as an earlier finding saw it, with the edits made since.
type version struct {
	lines []string
	edits []gitstate.Edit
	// removed means that the edits lead to the old side of the diff, since the file is gone or was by then.
	removed bool
}

func (r *reader) earlier(note *Note, t *texts) (version, error) {
	name := gitstate.FileName(note.on.Tree, note.named)
	if known, found := t.versions[name]; found {
		return known, nil
	}
	then := version{removed: t.file.New.Path == ""}
	id, err := r.repo.Resolve(name)
	if errors.Is(err, gitstate.ErrNotFound) && note.named == t.file.Old.Path {
		if _, err = r.repo.Resolve(string(note.on.Tree)); err == nil {
			then.removed = true
			id, err = r.repo.Resolve(gitstate.FileName(note.on.BaseTree, note.named))
		}
	}
	if err != nil {
		return version{}, err
	}
	data, err := r.repo.Blob(string(id), maxFileSize)
	if err != nil {
		return version{}, err
	}
	side, lines := t.file.New, t.new
	if then.lines = splitLines(data); then.removed {
		side, lines = t.file.Old, t.old
	}
	then.edits, err = r.edits(id, side.ID, len(then.lines), len(lines))
	t.versions[name] = then
	return then, err
}

// follow takes a line through edits. One that was not kept gives the place of what replaced it.
func follow(edits []gitstate.Edit, line int) (now int, kept bool) {
	at := sort.Search(len(edits), func(i int) bool { return edits[i].Old.Start >= line }) - 1
	if at < 0 {
		return line, true
	}
	edit := edits[at]
	if line > edit.Old.End {
		return line - edit.Old.End + edit.New.End, true
	}
	return max(1, min(edit.New.Start+line-edit.Old.Start, edit.New.End)), false
}

// meansRemoved reports whether a line number is of a removed line rather than a present one.
func (t *texts) meansRemoved(line int, source string) bool {
	if _, kept := follow(t.edits, line); kept {
		return false
	}
	if source != "" {
		return line > len(t.new) || !strings.HasPrefix(strings.TrimSpace(t.new[line-1]), source)
	}
	at := sort.Search(len(t.edits), func(i int) bool { return t.edits[i].New.End >= line })
	return at == len(t.edits) || t.edits[at].New.Start >= line
}
