package checkout

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"gitpf/gitstate"
)

// Limit is the size in bytes, over all repositories, to which the cache is pruned.
const Limit = 10 << 30

const (
	slotsPerHome = 4
	lifetime     = 14 * 24 * time.Hour
	// pruneInterval is also the age under which a file may be in use, though no lock says so.
	pruneInterval = time.Hour
)

// Usage is what the cache holds, for all repositories.
type Usage struct {
	Dir       string
	Checkouts int
	Bytes     int64
}

// Measure adds up the cache that a repository uses. With tidy it is pruned first.
func Measure(repo *gitstate.Repo, tidy bool) (Usage, error) {
	cache, err := cacheFor(repo)
	if err != nil {
		return Usage{}, err
	}
	if tidy {
		prune(cache, Limit)
	}
	usage := Usage{Dir: cache}
	for _, item := range inventory(cache) {
		if usage.Bytes += item.size; item.isSlot {
			usage.Checkouts++
		}
	}
	return usage, nil
}

// item is a slot or a single file.
type item struct {
	path, home string
	isSlot     bool
	size       int64
	used       time.Time
}

// pruneIfDue spares the slot, which is still locked.
func pruneIfDue(s *slot) {
	cache := filepath.Dir(filepath.Dir(filepath.Dir(s.dir)))
	marker := filepath.Join(cache, "pruned")
	if info, err := os.Stat(marker); s.isNew || err != nil || time.Since(info.ModTime()).Abs() > pruneInterval {
		_ = os.WriteFile(marker, []byte("\n"), 0o666) // On a full disk every run prunes.
		prune(cache, Limit)
	}
}

// prune removes what is old or has no owner, and then what was used longest ago until the rest fits the limit.
func prune(cache string, limit int64) {
	items := inventory(cache)
	slices.SortFunc(items, func(a, b item) int { return b.used.Compare(a.used) })
	var total int64
	slots := map[string]int{}
	for _, item := range items {
		age := time.Since(item.used)
		unwanted := age > lifetime || total+item.size > limit
		if item.isSlot {
			owner, _ := os.ReadFile(filepath.Join(item.path, ownerFile))
			if (unwanted || !exists(string(owner)) || slots[item.home] >= slotsPerHome) && removeSlot(item.path) {
				continue
			}
			slots[item.home]++
		} else if unwanted && age > pruneInterval && os.Remove(item.path) == nil {
			continue
		}
		total += item.size
	}
	for _, home := range children(cache) {
		removeOldFolders(home)
	}
}

func removeSlot(dir string) bool {
	s, _ := lockSlot(dir)
	if s == nil {
		return false
	}
	defer s.unlock()
	for _, path := range children(dir) {
		if filepath.Base(path) != lockFile && removeAll(path) != nil {
			return false
		}
	}
	// The lock goes last, so that nobody moves in meanwhile.
	_, _ = os.Remove(s.path(lockFile)), os.Remove(dir)
	return true
}

// removeOldFolders removes the folders of a home that have been empty for a while.
func removeOldFolders(dir string) {
	info, err := os.Lstat(dir)
	if err != nil || !info.IsDir() {
		return
	}
	if filepath.Base(dir) != slotsDir {
		for _, path := range children(dir) {
			removeOldFolders(path)
		}
	}
	if time.Since(info.ModTime()) > pruneInterval {
		_ = os.Remove(dir) // This fails if it holds anything.
	}
}

func inventory(cache string) (items []item) {
	for _, home := range children(cache) {
		for _, dir := range children(filepath.Join(home, slotsDir)) {
			slot := item{path: dir, home: home, isSlot: true}
			if owner, err := os.Stat(filepath.Join(dir, ownerFile)); err == nil {
				slot.used = owner.ModTime()
			}
			slot.size = sizeOfSlot(dir)
			items = append(items, slot)
		}
		for _, dir := range []string{keptDir, snapshotsDir, sandboxDir} {
			_ = filepath.Walk(filepath.Join(home, dir), func(path string, info fs.FileInfo, err error) error {
				if err == nil && !info.IsDir() {
					items = append(items, item{path: path, home: home, size: info.Size(), used: info.ModTime()})
				}
				return nil
			})
		}
	}
	return items
}

// sizeOfSlot measures a slot only if it was given back since it was last measured.
func sizeOfSlot(dir string) int64 {
	note := filepath.Join(dir, sizeFile)
	measured, unmeasured := os.Stat(note)
	if released, err := os.Stat(filepath.Join(dir, madeFile)); err == nil && unmeasured == nil && measured.ModTime().After(released.ModTime()) {
		saved, _ := os.ReadFile(note)
		if size, err := strconv.ParseInt(string(saved), 10, 64); err == nil {
			return size
		}
	}
	var size atomic.Int64
	// A run may be changing the files, so the sum need not be exact.
	_ = walk(context.Background(), dir, func(_ string, info fs.FileInfo) (bool, error) {
		size.Add(info.Size())
		return true, nil
	})
	_ = os.WriteFile(note, []byte(strconv.FormatInt(size.Load(), 10)), 0o666)
	return size.Load()
}
