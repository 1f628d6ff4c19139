package gitstate

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
)

// WriteLocal replaces a file under LocalPath or WorktreePath in one step, so that
// neither a reader nor a crash finds half of it.
func WriteLocal(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	temporary := path + "." + rand.Text() + ".tmp"
	if err := os.WriteFile(temporary, data, 0o666); err != nil {
		return errors.Join(err, os.RemoveAll(temporary))
	}
	return os.Rename(temporary, path)
}

// ReplaceFile is os.WriteFile that leaves the old content where the new cannot be written
// whole. A file that is there keeps its mode, and a link to it stays one.
func ReplaceFile(path string, data []byte, mode os.FileMode) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	// The name is fixed, so that the next try clears away what a kill left.
	temporary := path + ".pf-new"
	if err := os.RemoveAll(temporary); err != nil {
		return err
	}
	old, missing := os.Stat(path)
	if missing == nil {
		mode = old.Mode().Perm()
	}
	err := os.WriteFile(temporary, data, mode)
	if err == nil && missing == nil {
		err = os.Chmod(temporary, mode)
	}
	if err != nil {
		return errors.Join(err, os.RemoveAll(temporary))
	}
	return os.Rename(temporary, path)
}

// Within returns name's path below folder, with slashes. The folder itself is ".".
func Within(folder, name string) (relative string, inside bool) {
	relative, err := filepath.Rel(folder, name)
	return filepath.ToSlash(relative), err == nil && filepath.IsLocal(relative)
}

// IsLink reports whether path is a symbolic link, even one that leads nowhere.
func IsLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}
