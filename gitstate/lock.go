package gitstate

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
)

// Lock takes the one lock that all of a repository's worktrees share, waiting at
// most patience before it gives ErrBusy. The system drops it if the process dies.
func (r *Repo) Lock(patience time.Duration) (unlock func(), err error) {
	return r.lockFile(r.LocalPath("lock"), patience)
}

// LockRun is the lock that the driver of this work tree's agents holds for as long as it runs.
func (r *Repo) LockRun(patience time.Duration) (unlock func(), err error) {
	return r.lockFile(r.WorktreePath("run-lock"), patience)
}

func (r *Repo) lockFile(path string, patience time.Duration) (func(), error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	lock := flock.New(path, flock.SetPermissions(0o666))
	held, err := lock.TryLock()
	if err == nil && !held {
		ctx, cancel := context.WithTimeout(context.Background(), patience)
		defer cancel()
		_, err = lock.TryLockContext(ctx, 5*time.Millisecond)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, ErrBusy
	} else if err != nil {
		return nil, err
	}
	r.Refresh()
	return func() { _ = lock.Unlock() }, nil
}

// LockFile is a lock file of git's.
type LockFile struct {
	Path    string
	Created time.Time
	// OnLedger means that it guards a ref that only git pf writes.
	OnLedger bool
}

// MadeRightAfter reports whether the lock may be that of a write which began then.
func (l LockFile) MadeRightAfter(began time.Time) bool {
	const longestWrite = 30 * time.Second
	age := l.Created.Sub(began)
	return age >= 0 && age <= longestWrite
}

// LockFiles lists git's locks on refs, and on this work tree's HEAD and index.
func (r *Repo) LockFiles() ([]LockFile, error) {
	var locks []LockFile
	seen := map[string]bool{}
	for _, dir := range []string{r.CommonDir, r.GitDir} {
		err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			if errors.Is(err, fs.ErrNotExist) {
				return nil
			} else if err != nil {
				return err
			}
			name := filepath.ToSlash(strings.TrimPrefix(path, dir+string(filepath.Separator)))
			if entry.IsDir() && path != dir && !hasAnyPrefix(name, "refs", "reftable") {
				return fs.SkipDir
			}
			if entry.IsDir() || !strings.HasSuffix(name, ".lock") || seen[path] {
				return nil
			}
			if info, err := entry.Info(); err == nil {
				seen[path] = true
				onLedger := hasAnyPrefix(name, "refs/pf/", "refs/pf-", "refs/worktree/pf/", NotesRef+".lock")
				locks = append(locks, LockFile{Path: path, Created: info.ModTime(), OnLedger: onLedger})
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return locks, nil
}

func hasAnyPrefix(name string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return false
}
