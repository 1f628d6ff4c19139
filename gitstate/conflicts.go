package gitstate

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// Unresolved lists the files that git holds as unmerged, or else those that a commit
// of paths, as in WorkCommit, would give conflict markers that HEAD lacks. Those under testdata/ are meant.
func (r *Repo) Unresolved(paths []string) ([]string, error) {
	out, err := r.read("ls-files", "-z", "--unmerged")
	var files []string
	for _, entry := range fields(out) {
		_, path, _ := strings.Cut(entry, "\t")
		files = append(files, path)
	}
	if err != nil || len(files) > 0 {
		return slices.Compact(files), err
	}
	args := []string{"diff-index", "-z", "--name-only", "--diff-filter=AM", "--ignore-submodules", "--no-textconv", "-G^<<<<<<< "}
	if len(paths) == 0 {
		args = append(args, "--cached")
	}
	if out, err = r.read(append(args, "HEAD", "--")...); err != nil {
		return nil, err
	}
	tracked := fields(out)
	files = slices.Clone(tracked)
	if len(paths) > 0 {
		if out, err = r.read("ls-files", "-z", "--others", "--exclude-standard"); err != nil {
			return nil, err
		}
		files = append(files, fields(out)...)
	}
	formerly := sync.OnceValue(func() map[string]string {
		renames, _ := r.StagedRenames() // Without them, all of a file's markers count as new.
		return renames
	})
	return slices.DeleteFunc(files, func(name string) bool {
		if strings.Contains("/"+name, "/testdata/") || len(paths) > 0 && !Covers(paths, name) {
			return true
		}
		// What cannot be read here is git commit's to report.
		var now []byte
		path := filepath.Join(r.Root, name)
		if len(paths) == 0 {
			now, _ = r.Blob(FileName(Index, name), maxCommitSize)
		} else if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() && (info.Size() <= maxCommitSize || slices.Contains(tracked, name)) {
			now, _ = os.ReadFile(path)
		}
		conflicts := countConflicts(now)
		if conflicts == 0 {
			return true
		}
		before, _ := r.Blob("HEAD:"+cmp.Or(formerly()[name], name), maxCommitSize)
		return conflicts <= countConflicts(before)
	}), nil
}

// StagedRenames maps the new path of each file that the index has renamed to its path in HEAD.
func (r *Repo) StagedRenames() (map[string]string, error) {
	out, err := r.read("diff-index", "-z", "--cached", "--name-status", "-M", "--diff-filter=R", "HEAD", "--")
	renames := map[string]string{}
	for record := fields(out); len(record) >= 3; record = record[3:] {
		renames[record[2]] = record[1]
	}
	return renames, err
}

func countConflicts(file []byte) int {
	markers, seen := [...]string{"<<<<<<< ", "=======", ">>>>>>> "}, 0
	for line := range strings.Lines(string(file)) {
		if strings.HasPrefix(line, markers[seen%len(markers)]) {
			seen++
		}
	}
	return seen / len(markers)
}
