package gitstate

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Concealed lists the wanted files whose edits Status misses, because they are
// marked assume-unchanged or skip-worktree.
func (r *Repo) Concealed(wanted func(path string) bool) ([]string, error) {
	out, err := r.read("ls-files", "-z", "-v", "--stage", "--full-name", "--", ":/")
	if err != nil {
		return nil, err
	}
	var marked []File
	for _, entry := range fields(out) {
		// "tag mode id stage", a tab, and the path.
		meta, path, _ := strings.Cut(entry, "\t")
		if strings.ContainsAny(meta[:1], "hsS") && wanted(path) {
			parts := strings.Fields(meta)
			marked = append(marked, File{path, parts[1], OID(parts[2])})
		}
	}
	_, edited, err := r.compareOnDisk(marked)
	return edited, err
}

// UndoPartialCheckout takes back what a killed checkout of a commit wrote. It removes
// only files that hold exactly that commit's content, so no work can be lost.
func (r *Repo) UndoPartialCheckout(commit OID) error {
	changes, err := r.Staged(commit)
	if err != nil {
		return err
	}
	var theirs []File
	for _, change := range changes {
		theirs = append(theirs, change.Old)
	}
	written, _, err := r.compareOnDisk(theirs)
	if err != nil {
		return err
	}
	for _, path := range written {
		if err := os.Remove(filepath.Join(r.Root, path)); err != nil {
			return err
		}
	}
	var missing []string
	for _, change := range changes {
		if _, err := os.Lstat(filepath.Join(r.Root, change.New.Path)); errors.Is(err, fs.ErrNotExist) {
			missing = append(missing, change.New.Path)
		}
	}
	if len(missing) == 0 {
		return nil
	}
	return r.change(call{args: []string{"checkout-index", "--index", "-z", "--stdin"}, stdin: strings.Join(missing, "\x00")})
}

// compareOnDisk sorts files by whether the work tree holds their content. It
// leaves out those that are absent, as in a sparse checkout, or no regular file.
func (r *Repo) compareOnDisk(files []File) (same, different []string, err error) {
	files = slices.DeleteFunc(files, func(file File) bool {
		info, err := os.Lstat(filepath.Join(r.Root, file.Path))
		return err != nil || !info.Mode().IsRegular() || !file.IsRegular() || strings.ContainsAny(file.Path, "\r\n")
	})
	if len(files) == 0 {
		return nil, nil, nil
	}
	var paths strings.Builder
	for _, file := range files {
		paths.WriteString("./" + file.Path + "\n")
	}
	out, err := r.run(call{args: []string{"hash-object", "--stdin-paths"}, stdin: paths.String()})
	for i, id := range strings.Fields(out) {
		if OID(id) == files[i].ID {
			same = append(same, files[i].Path)
		} else {
			different = append(different, files[i].Path)
		}
	}
	return same, different, err
}
