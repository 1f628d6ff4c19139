package checkout

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"github.com/gofrs/flock"

	"gitpf/gitstate"
	"gitpf/internal/refusal"
)

// The cache has a home for each repository, which holds these.
const (
	keptDir      = "kept"
	snapshotsDir = "snapshots"
	slotsDir     = "checkouts"
)

// fallbackPrefix starts the name of the cache in the temporary folder, for where the user's own cannot be written.
const fallbackPrefix = "git-pf-cache-"

// A slot is a folder in slotsDir. It holds a checkout, and these.
const (
	lockFile  = "lock"
	madeFile  = "made"
	sizeFile  = "size"
	clockFile = "clock"
	roomFile  = "room"
	// ownerFile names the user's folder. Its time is that of the last use.
	ownerFile = "owner"
)

// KeptDir returns a folder for a repository's results and logs. Old files are pruned from it.
func KeptDir(repo *gitstate.Repo) (string, error) {
	home, err := homeOf(repo)
	if err != nil {
		return "", err
	}
	dir := filepath.Join(home, keptDir)
	return dir, refuse(context.Background(), os.MkdirAll(dir, 0o777), home)
}

// homeOf returns a repository's folder in the cache, which its work trees share.
func homeOf(repo *gitstate.Repo) (string, error) {
	cache, err := cacheFor(repo)
	if err != nil {
		return "", err
	}
	home := filepath.Join(cache, digest(repo.CommonDir))
	return home, refuse(context.Background(), os.MkdirAll(home, 0o777), home)
}

func digest(text string) string { return fmt.Sprintf("%.6x", sha256.Sum256([]byte(text))) }

func cacheFor(repo *gitstate.Repo) (string, error) {
	base, unusable := os.UserCacheDir()
	// Go heeds the variable on Linux only.
	if set := os.Getenv("XDG_CACHE_HOME"); filepath.IsAbs(set) {
		base, unusable = set, nil
	}
	if unusable == nil {
		var dir string
		if dir, unusable = usable(filepath.Join(base, "git-pf"), repo); unusable == nil || gitstate.NoRoom(unusable) {
			return dir, refuse(context.Background(), unusable, base)
		}
	}
	dir, err := usable(filepath.Join(os.TempDir(), fallbackPrefix+strconv.Itoa(os.Getuid())), repo)
	if err != nil {
		return "", refusal.CannotCheck("NO_CHECKOUT", "there is no folder for a private copy of the project: %v; %v", unusable, err).
			WithFix("point XDG_CACHE_HOME at a folder outside the repository that you can write to")
	}
	return dir, nil
}

// usable makes a folder that only the user can enter, and returns its real path.
func usable(dir string, repo *gitstate.Repo) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	// Test runners look for a project's files in the folders above it.
	if dir = resolved(dir); isBelow(repo.Root, dir) || isBelow(repo.CommonDir, dir) {
		return "", fmt.Errorf("%s is inside the repository", dir)
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	if info, err := os.Stat(dir); err != nil || !isMine(info) {
		return "", cmp.Or(err, fmt.Errorf("%s belongs to another user", dir))
	}
	// A sandbox forbids writing whatever the folder's mode says.
	probe, err := os.CreateTemp(dir, "probe-")
	if err != nil {
		return "", err
	}
	return dir, errors.Join(probe.Close(), os.RemoveAll(probe.Name()))
}

// resolved follows the links in as much of an absolute path as exists.
func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	} else if parent := filepath.Dir(path); parent != path {
		return filepath.Join(resolved(parent), filepath.Base(path))
	}
	return path
}

func isBelow(folder, path string) bool {
	_, inside := gitstate.Within(folder, path)
	return folder != "" && inside
}

// slot is a locked folder. The system drops the lock if the process dies.
type slot struct {
	dir   string
	lock  *flock.Flock
	isNew bool
}

func (s *slot) path(elem ...string) string {
	return filepath.Join(append([]string{s.dir}, elem...)...)
}

func (s *slot) unlock() { _ = s.lock.Unlock() }

// freeSlot takes the first of a work tree's slots that nobody holds. It never waits.
func freeSlot(home, owner string) (*slot, error) {
	for n := 1; ; n++ {
		dir := filepath.Join(home, slotsDir, digest(owner)+"-"+strconv.Itoa(n))
		// A folder that is missing here was pruned this moment.
		if err := os.MkdirAll(dir, 0o777); errors.Is(err, fs.ErrNotExist) && exists(home) {
			continue
		} else if err != nil {
			return nil, err
		}
		s, err := lockSlot(dir)
		if err != nil {
			return nil, err
		} else if s == nil {
			continue
		}
		s.isNew = !exists(s.path(ownerFile))
		if err := os.WriteFile(s.path(ownerFile), []byte(owner), 0o666); err != nil {
			s.unlock()
			return nil, err
		}
		return s, nil
	}
}

// lockSlot returns nil for a slot that is in use, or gone.
func lockSlot(dir string) (*slot, error) {
	s := &slot{dir: dir, lock: flock.New(filepath.Join(dir, lockFile))}
	if held, err := s.lock.TryLock(); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if !held {
		return nil, err
	}
	locked, err := s.lock.Stat()
	if current, _ := os.Stat(s.lock.Path()); err != nil || !os.SameFile(locked, current) {
		s.unlock()
		return nil, err
	}
	return s, nil
}
