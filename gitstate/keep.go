package gitstate

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// KeepWorkTree is Snapshot with the objects left in the repository, where no ref holds them and git gc
// removes them in time. Untracked files of over limit bytes in all give ErrTooLarge.
func (r *Repo) KeepWorkTree(ignored []string, limit int64) (OID, error) {
	out, err := r.read(append([]string{"ls-files", "-z", "--others", "--exclude-standard"}, excluding(ignored)...)...)
	if err != nil {
		return "", err
	}
	var size int64
	for _, path := range fields(out) {
		if info, err := os.Lstat(filepath.Join(r.Root, path)); err == nil {
			size += info.Size()
		}
	}
	if size > limit {
		return "", fmt.Errorf("the files that git neither tracks nor ignores are %w: %d MB", ErrTooLarge, size>>20)
	}
	return r.Snapshot(r.CommonDir, ignored)
}

// KeepFile stores content as git add would store it at a path.
func (r *Repo) KeepFile(path, content string) (File, error) {
	id, err := r.oid(call{args: []string{"hash-object", "-w", "--stdin", "--path=" + path}, stdin: content, config: []string{"core.safecrlf=false"}})
	return File{Path: path, Mode: "100644", ID: id}, err
}

// TreeWith stores a tree with some files replaced. One with no ID is taken out.
func (r *Repo) TreeWith(tree OID, files []File) (OID, error) {
	if len(files) == 0 {
		return tree, nil
	}
	scratch, err := os.MkdirTemp("", "git-pf-index-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	var entries strings.Builder
	for _, file := range files {
		if file.ID == "" {
			file.Mode, file.ID = "0", OID(strings.Repeat("0", len(tree)))
		}
		fmt.Fprintf(&entries, "%s %s\t%s\x00", file.Mode, file.ID, file.Path)
	}
	var id OID
	for _, step := range []call{
		{args: []string{"read-tree", string(tree)}},
		{args: []string{"update-index", "-z", "--index-info"}, stdin: entries.String()},
		{args: []string{"write-tree", "--missing-ok"}},
	} {
		step.env = []string{"GIT_INDEX_FILE=" + filepath.Join(scratch, "index")}
		step.config = []string{"core.splitIndex=false", "core.fsmonitor=false", "core.sparseCheckout=false", "core.hooksPath=" + scratch}
		if id, err = r.oid(step); err != nil {
			return "", err
		}
	}
	return id, nil
}

// StandIn returns a commit with the given tree that reaches the parents. The same input gives the same commit.
func (r *Repo) StandIn(tree OID, parents []OID) (OID, error) {
	if len(parents) == 1 {
		if own, err := r.TreeOf(parents[0]); own == tree || err != nil {
			return parents[0], err
		}
	}
	return r.oid(call{args: commitTreeArgs(tree, parents), stdin: "the files before a change\n", env: fixedIdentity})
}
