// Package inspect hands changes in a git repository to verify.
package inspect

import (
	"errors"
	"fmt"
	"io/fs"

	"gitpf/gitstate"
	"gitpf/verify"
)

// Between returns the change from one tree or commit to another, or to gitstate.Index.
func Between(repo *gitstate.Repo, from, to gitstate.OID) (verify.Change, error) {
	var files []gitstate.FileChange
	var err error
	if to == gitstate.Index {
		files, err = repo.Staged(from)
	} else {
		files, err = repo.Diff(from, to)
	}
	return Of(repo, from, to, files), err
}

// Of is Between for a change whose files are known.
func Of(repo *gitstate.Repo, from, to gitstate.OID, files []gitstate.FileChange) verify.Change {
	s := source{repo: repo, trees: [2]gitstate.OID{from, to}, changed: map[place]gitstate.File{}}
	change := verify.Change{Source: s}
	for _, file := range files {
		s.changed[place{verify.Before, file.Old.Path}], s.changed[place{verify.After, file.New.Path}] = file.Old, file.New
		changed := verify.FileChange{OldPath: file.Old.Path, NewPath: file.New.Path}
		// A file that became a link is gone as a file, and the checks must see that.
		if !file.Old.IsRegular() && !file.New.IsRegular() {
			changed.NotAFile = describeMode(file)
		} else if file.New.Path != "" && !file.New.IsRegular() {
			change.Files = append(change.Files, verify.FileChange{NewPath: file.New.Path, NotAFile: describeMode(file)})
			changed.NewPath = ""
		}
		change.Files = append(change.Files, changed)
	}
	return change
}

func describeMode(file gitstate.FileChange) string {
	const submodule = "160000"
	if file.New.Mode == submodule || file.New.Mode == "" && file.Old.Mode == submodule {
		return "a submodule"
	}
	return "a symbolic link"
}

type place struct {
	side verify.Side
	path string
}

type source struct {
	repo    *gitstate.Repo
	trees   [2]gitstate.OID
	changed map[place]gitstate.File
}

func (s source) Read(side verify.Side, path string) ([]byte, error) {
	name := gitstate.FileName(s.trees[side], path)
	file, listed := s.changed[place{side, path}]
	if listed {
		name = string(file.ID)
	}
	// Git would read "./" and "../" from the working directory.
	if !fs.ValidPath(path) && !listed || listed && !file.IsRegular() {
		return nil, fs.ErrNotExist
	}
	data, err := s.repo.Blob(name, verify.MaxFileSize)
	switch {
	case errors.Is(err, gitstate.ErrTooLarge):
		return nil, verify.ErrTooLarge
	case errors.Is(err, gitstate.ErrNotFound) && listed:
		return nil, fmt.Errorf("the content of %s: %w", path, err)
	case errors.Is(err, gitstate.ErrNotFound):
		return nil, fs.ErrNotExist
	}
	return data, err
}

func (s source) Paths(side verify.Side) ([]string, error) { return s.repo.Paths(s.trees[side]) }

func (s source) Search(side verify.Side, texts []string) ([]string, error) {
	return s.repo.Search(s.trees[side], texts)
}
