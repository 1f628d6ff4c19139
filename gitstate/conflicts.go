package gitstate

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Unresolved lists the files that git holds as unmerged, or else those that a commit
// of paths, as in WorkCommit, would give conflict markers that HEAD lacks.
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
	args := []string{"diff-index", "-z", "--name-only", "--diff-filter=M", "--ignore-submodules", "--no-textconv", "-G^<<<<<<< "}
	if len(paths) == 0 {
		args = append(args, "--cached")
	}
	out, err = r.read(append(args, "HEAD", "--")...)
	return slices.DeleteFunc(fields(out), func(name string) bool {
		// What cannot be read here is git commit's to report.
		before, _ := r.Blob("HEAD:"+name, maxCommitSize)
		if len(paths) == 0 {
			staged, _ := r.Blob(FileName(Index, name), maxCommitSize)
			return countConflicts(staged) <= countConflicts(before)
		}
		now, _ := os.ReadFile(filepath.Join(r.Root, name))
		return !Covers(paths, name) || countConflicts(now) <= countConflicts(before)
	}), err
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
