package gitstate

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// RefFiles tells, with no process, which refs under a prefix may have changed: while
// Packed is the same, every ref that is not and was not Loose is where it was.
type RefFiles struct {
	Packed string
	Loose  []string
}

// RefFiles looks at how the refs under a prefix are stored. It gives false where
// that cannot be told, as with reftable, and then only git can list them.
func (r *Repo) RefFiles(prefix string) (RefFiles, bool) {
	var files RefFiles
	if _, err := os.Lstat(filepath.Join(r.CommonDir, "reftable")); !errors.Is(err, fs.ErrNotExist) {
		return files, false
	}
	// The loose go first: git packs a ref before it removes its file, so none is missed.
	err := fs.WalkDir(os.DirFS(r.CommonDir), filepath.ToSlash(filepath.Clean(prefix)), func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files.Loose = append(files.Loose, name)
		} else if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	})
	if err != nil {
		return files, false
	}
	packed, err := os.Open(filepath.Join(r.CommonDir, "packed-refs"))
	if err != nil {
		return files, errors.Is(err, fs.ErrNotExist)
	}
	defer packed.Close()
	info, err := packed.Stat()
	if err != nil {
		return files, false
	}
	files.Packed, err = r.stampOf(packed, info)
	return files, err == nil
}

// stampOf tells versions of a file apart, for which a file system's clock may be too coarse. Once the
// clock has moved on, any new version will have a later time, and the file need not be read again.
func (r *Repo) stampOf(packed *os.File, info fs.FileInfo) (string, error) {
	const coarsestTick, worthRemembering = 3 * time.Second, 256 << 10
	outside := fmt.Sprintf("%d-%d-", info.Size(), info.ModTime().UnixNano())
	path, isSettled := r.LocalPath("packed-refs-sum"), info.Size() > worthRemembering && time.Since(info.ModTime()) > coarsestTick
	if isSettled {
		if known, _ := os.ReadFile(path); strings.HasPrefix(string(known), outside) {
			return string(known), nil
		}
	}
	sum := crc32.NewIEEE()
	_, err := io.Copy(sum, packed)
	stamp := fmt.Sprintf("%s%08x", outside, sum.Sum32())
	if isSettled && err == nil {
		_ = WriteLocal(path, []byte(stamp)) // It only saves the next reading.
	}
	return stamp, err
}
