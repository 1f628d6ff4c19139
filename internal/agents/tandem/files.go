package tandem

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/secret"
	"gitpf/internal/text"
)

const maxFile = 1 << 20

// files shows how each file differs from what the partner saw last, committed or not.
func (w *watcher) files(show func(string) bool) error {
	paths, err := w.touched()
	if err != nil {
		return err
	}
	for _, path := range paths {
		stamp := "gone"
		info, absent := os.Lstat(filepath.Join(w.project.Repo.Root, path))
		if absent == nil {
			stamp = fmt.Sprint(info.Size(), info.ModTime().UnixNano())
		}
		if w.seen.Files[path] == stamp {
			continue
		}
		w.seen.Files[path] = stamp
		var text string
		switch {
		case secret.MayBeIn(path):
			text = "(not shown: it may hold secrets)"
		case absent == nil && (!info.Mode().IsRegular() || info.Size() > maxFile):
			text = "(not shown: it is too large, or no plain file)"
		default:
			if text, err = w.diff(path); err != nil {
				return err
			}
		}
		if text != "" && !show(path+"\n"+text) {
			break
		}
	}
	return nil
}

func (w *watcher) touched() ([]string, error) {
	status, err := w.project.Repo.Status()
	if err != nil {
		return nil, err
	}
	paths := slices.AppendSeq(slices.Concat(status.Modified, status.Untracked), maps.Keys(w.seen.Files))
	head, err := w.project.Repo.Head()
	if err == nil && head.Commit != w.Head {
		var changes []gitstate.FileChange
		changes, err = w.project.Repo.Diff(w.Head, head.Commit)
		for _, change := range changes {
			paths = append(paths, change.Old.Path, change.New.Path)
		}
	}
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool { return path == "" }), err
}

// diff compares a file with the copy that was kept of it, and keeps a new one.
func (w *watcher) diff(path string) (string, error) {
	kept := w.store.PairingPath("files", fmt.Sprintf("%x", sha256.Sum256([]byte(path))))
	before, err := os.ReadFile(kept)
	if err != nil {
		before, _ = w.project.Repo.Blob(gitstate.FileName(w.Head, path), maxFile) // Without one, all of the file is new.
	}
	content, err := os.ReadFile(filepath.Join(w.project.Repo.Root, path))
	if err != nil && !errors.Is(err, os.ErrNotExist) {
		return "(not shown: it cannot be read)", nil
	}
	old, now, hunks := string(before), string(content), ""
	if !text.IsBinary(old) && !text.IsBinary(now) {
		hunks = strings.Join(text.LineDiff(old, now), "\n")
	} else if old != now {
		hunks = "Binary files differ"
	}
	return hunks, gitstate.WriteLocal(kept, content)
}
