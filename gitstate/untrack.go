package gitstate

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// IgnoredAmong returns those of the paths that an ignore rule names, tracked or not.
func (r *Repo) IgnoredAmong(paths []string) (map[string]bool, error) {
	ignored := map[string]bool{}
	if len(paths) == 0 {
		return ignored, nil
	}
	out, err := r.run(call{args: []string{"check-ignore", "--no-index", "-z", "--stdin"}, stdin: "./" + strings.Join(paths, "\x00./")})
	if answeredNo(err) {
		return ignored, nil
	}
	for _, path := range fields(out) {
		ignored[strings.TrimPrefix(path, "./")] = true
	}
	return ignored, err
}

// untracking returns the ignored ones of paths, if the index has let go of an ignored file or a repository
// among them that is still on disk, as after git rm --cached. Otherwise it returns nil.
func (r *Repo) untracking(staged []FileChange, paths []string) (map[string]bool, error) {
	var dropped []string
	unlinked := false
	for _, change := range staged {
		if name := change.Old.Path; name != "" && name != change.New.Path && Covers(paths, name) && r.isOnDisk(name) {
			dropped, unlinked = append(dropped, name), unlinked || change.Old.IsLink()
		}
	}
	if ignored, err := r.IgnoredAmong(dropped); err != nil || len(ignored) == 0 && !unlinked {
		return nil, err
	}
	return r.IgnoredAmong(slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return path == "" || !r.isOnDisk(path) }))
}

func (r *Repo) isOnDisk(path string) bool {
	_, err := os.Lstat(filepath.Join(r.Root, path))
	return err == nil
}

// partialIndex stages paths, and makes an index that differs from HEAD in them alone. git commit --only
// does the same, but reads every file that HEAD has from disk, and so undoes git rm --cached.
func (r *Repo) partialIndex(staged []FileChange, paths []string) (file string, err error) {
	out, err := r.read("diff-files", "-z", "--name-only")
	if err != nil {
		return "", err
	}
	edited := slices.DeleteFunc(fields(out), func(name string) bool { return !Covers(paths, name) })
	if err := r.change(call{args: []string{"update-index", "--remove", "-z", "--stdin"}, stdin: strings.Join(edited, "\x00")}); err != nil {
		return "", err
	}
	index, err := os.ReadFile(filepath.Join(r.GitDir, "index"))
	if err != nil {
		return "", err
	}
	file = r.WorktreePath("partial-index")
	if err := WriteLocal(file, index); err != nil {
		return "", err
	}
	var others []string
	for _, change := range staged {
		for _, name := range []string{change.Old.Path, change.New.Path} {
			if name != "" && !Covers(paths, name) {
				others = append(others, name)
			}
		}
	}
	return file, r.unstage(others, "GIT_INDEX_FILE="+file)
}
