package own

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/shell"
	"gitpf/internal/text"
	"gitpf/internal/tool"
	"gitpf/verify"
)

// Edits holds what one tool call would do to a work tree's files, by their paths from its root.
type Edits map[string]versions

// versions are nil where there is no file.
type versions struct{ before, after *string }

// Foresee works out a call's edits. It gives none unless they touch a test that exists, and all their results are known:
// what is taken out of one file may turn up in another.
func Foresee(repo *gitstate.Repo, dir string, all []tool.Edit) Edits {
	if len(all) == 0 {
		return nil
	}
	root := shell.Resolve(repo.Root, ".")
	var edits []tool.Edit
	for _, edit := range all {
		absolute := shell.Resolve(dir, edit.Path)
		name, inside := gitstate.Within(root, absolute)
		if !inside {
			continue
		}
		names := []string{name}
		if info, err := os.Stat(absolute); edit.Removes && err == nil && info.IsDir() {
			tracked, _ := repo.Paths(gitstate.Index) // The commit and the stop look again.
			names = slices.DeleteFunc(tracked, func(file string) bool { return !gitstate.Covers([]string{name}, file) })
		}
		for _, edit.Path = range names {
			edits = append(edits, edit)
		}
	}
	if !slices.ContainsFunc(edits, func(edit tool.Edit) bool { return verify.MayHoldTests(edit.Path) }) {
		return nil
	}
	foreseen := Edits{}
	for _, edit := range edits {
		if !foreseen.apply(root, edit) {
			return nil
		}
	}
	return foreseen
}

func (e Edits) apply(root string, edit tool.Edit) (known bool) {
	file, seen := e[edit.Path]
	if !seen {
		data, err := text.ReadFile(filepath.Join(root, edit.Path), verify.MaxFileSize)
		if err == nil {
			file = versions{new(string(data)), new(string(data))}
		} else if !errors.Is(err, fs.ErrNotExist) {
			return false
		}
	}
	var now string
	if file.after != nil {
		now = *file.after
	}
	after, known := edit.After(now)
	if file.after = &after; edit.Removes {
		file.after = nil
	}
	e[edit.Path] = file
	return known
}

// Suspect is the cheap question that spares most edits a look at the repository.
func (e Edits) Suspect() bool {
	change := verify.Change{Source: e}
	for name, file := range e {
		if file.before == nil || !verify.MayHoldTests(name) {
			continue
		} else if file.after == nil {
			return true
		}
		before, _ := verify.DeclaredTests(name, []byte(*file.before))
		if after, _ := verify.DeclaredTests(name, []byte(*file.after)); len(after) < len(before) {
			return true
		}
		change.Files = append(change.Files, verify.FileChange{OldPath: name, NewPath: name})
	}
	if len(change.Files) == 0 {
		return false
	}
	report, err := verify.Run(change, verify.Options{Checks: []string{verify.Tests}})
	return err != nil || len(report.Findings) > 0
}

// Read is part of verify.Source, which here holds the edited files alone.
func (e Edits) Read(side verify.Side, name string) ([]byte, error) {
	content := e[name].after
	if side == verify.Before {
		content = e[name].before
	}
	if content == nil {
		return nil, fs.ErrNotExist
	}
	return []byte(*content), nil
}

// Paths is part of verify.Source.
func (e Edits) Paths(side verify.Side) ([]string, error) { return e.Search(side, []string{""}) }

// Search is part of verify.Source.
func (e Edits) Search(side verify.Side, texts []string) ([]string, error) {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(e)), func(name string) bool {
		content, err := e.Read(side, name)
		return err != nil || !slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(string(content), text) })
	}), nil
}
