package peers

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"gitpf/internal/text"
)

// Leave notes something that could not be carried over. The line may be zero.
func (f *Find) Leave(path string, line int, format string, args ...any) {
	f.Leftovers = append(f.Leftovers, Leftover{Path: path, Line: line, Reason: fmt.Sprintf(format, args...)})
}

// Refuse notes a file of which nothing could be read.
func (f *Find) Refuse(path string, line int, reason string, tooLarge bool) {
	f.Leftovers = append(f.Leftovers, Leftover{Path: path, Line: line, Reason: reason, TooLarge: tooLarge})
}

// Load reads a file, or notes why it cannot.
func (f *Find) Load(fsys fs.FS, path string) (File, bool) {
	file, err := ReadFile(fsys, path)
	if err != nil {
		f.leaveUnread(path, err)
	}
	f.Leftovers = append(f.Leftovers, file.Undecoded()...)
	return file, err == nil
}

// List gives the paths in a folder whose names, in lower case, match a pattern. A missing folder has none.
func (f *Find) List(fsys fs.FS, dir, pattern string) []string {
	if info, err := fs.Stat(fsys, dir); errors.Is(err, fs.ErrNotExist) || err == nil && !info.IsDir() {
		return nil
	}
	entries, err := fs.ReadDir(fsys, dir)
	if err != nil {
		f.leaveUnread(dir, err)
	}
	var paths []string
	for _, entry := range entries {
		if matches, _ := path.Match(pattern, strings.ToLower(entry.Name())); matches {
			paths = append(paths, path.Join(dir, entry.Name()))
		}
	}
	return paths
}

func (f *Find) leaveUnread(path string, err error) {
	if located, ok := errors.AsType[*fs.PathError](err); ok {
		err = located.Err
	}
	f.Refuse(path, 0, err.Error(), errors.Is(err, text.ErrTooLarge))
}
