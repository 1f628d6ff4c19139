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
