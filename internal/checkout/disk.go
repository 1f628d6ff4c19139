package checkout

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"time"

	"golang.org/x/sync/errgroup"

	"gitpf/internal/refusal"
)

// workers is how many files or folders are worked on at once.
const workers = 8

// look is what tells a file from its earlier self without reading it.
type look struct {
	Mode           fs.FileMode
	Size, Modified int64
	// Changed catches an edit that kept the size and put the time back.
	Changed int64
}

func lookOf(info fs.FileInfo) look {
	return look{Mode: info.Mode(), Size: info.Size(), Modified: info.ModTime().UnixNano(), Changed: changeMark(info)}
}

// walk visits all that is below root, by paths with slashes, on several goroutines.
// It follows no link, and passes over what has gone or cannot be read.
func walk(ctx context.Context, root string, visit func(name string, info fs.FileInfo) (enter bool, err error)) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(workers)
	var list func(dir string) error
	list = func(dir string) error {
		infos, err := readFolder(filepath.Join(root, dir))
		if err != nil && !isAbsent(err) {
			return err
		}
		for _, info := range infos {
			name := path.Join(dir, info.Name())
			enter, err := visit(name, info)
			if err == nil && enter && info.IsDir() && !group.TryGo(refusal.Guarded(func() error { return list(name) })) {
				err = list(name)
			}
			if err != nil {
				return err
			}
		}
		return ctx.Err()
	}
	group.Go(refusal.Guarded(func() error { return list("") }))
	return group.Wait()
}

func readFolder(dir string) ([]fs.FileInfo, error) {
	folder, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	defer folder.Close()
	return folder.Readdir(0)
}

// isAbsent knows a file that the user's own tests could not read either.
func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func children(dir string) (paths []string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		paths = append(paths, filepath.Join(dir, entry.Name()))
	}
	return paths
}

// removeAll also removes folders that a run made read-only.
func removeAll(path string) error {
	if os.RemoveAll(path) == nil {
		return nil
	}
	_ = filepath.WalkDir(path, func(path string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700) // The removal says what is wrong.
		}
		return nil
	})
	return os.RemoveAll(path)
}

// awaitTick returns once the file system's clock has moved on, so that what is written
// next is newer than all before. That takes milliseconds, and on some disks two seconds.
func awaitTick(marker string) error {
	const longest = 3 * time.Second
	var first time.Time
	for began := time.Now(); time.Since(began) < longest; {
		if err := os.WriteFile(marker, []byte("\n"), 0o666); err != nil {
			return err
		}
		info, err := os.Stat(marker)
		switch {
		case err != nil:
			return err
		case first.IsZero():
			first = info.ModTime()
		case info.ModTime().After(first):
			return nil
		default:
			time.Sleep(time.Millisecond)
		}
	}
	return nil
}
