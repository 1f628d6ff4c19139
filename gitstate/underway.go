package gitstate

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const underwayFolder = "underway"

// markUnderway leaves a file for as long as a git that takes locks is running. After a kill it shows whose they are.
func (r *Repo) markUnderway() (done func(killed bool)) {
	if r.CommonDir == "" {
		return func(bool) {}
	}
	path := r.LocalPath(underwayFolder, rand.Text())
	mark := flock.New(path, flock.SetPermissions(0o666))
	// Without the mark a lock is only taken for somebody else's.
	_ = os.MkdirAll(filepath.Dir(path), 0o777)
	_, _ = mark.TryLock()
	return func(killed bool) {
		if _ = mark.Unlock(); !killed {
			_ = os.Remove(path)
		}
	}
}

// Interruptions says when each git began that was killed, alone or with git pf. With forget they are not listed again.
func (r *Repo) Interruptions(forget bool) (began []time.Time) {
	marks, _ := os.ReadDir(r.LocalPath(underwayFolder))
	for _, entry := range marks {
		info, err := entry.Info()
		if err != nil {
			continue
		}
		mark := flock.New(r.LocalPath(underwayFolder, entry.Name()), flock.SetFlag(os.O_RDWR))
		if free, _ := mark.TryLock(); !free {
			continue
		}
		began, _ = append(began, info.ModTime()), mark.Unlock()
		if forget {
			_ = os.Remove(mark.Path())
		}
	}
	return began
}
