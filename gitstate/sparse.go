package gitstate

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Widen adds a folder to a sparse checkout, and does nothing in a full one. Unlike git
// sparse-checkout add, it deletes no ignored files and needs no lock, so a hook may call it.
// With onlyTracked, a folder that HEAD lacks stays out.
func (r *Repo) Widen(folder string, onlyTracked bool) error {
	file := filepath.Join(r.GitDir, "info", "sparse-checkout")
	saved, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) || r.Root == "" {
		return nil
	} else if err != nil {
		return err
	}
	patterns := strings.FieldsFunc(string(saved), func(c rune) bool { return c == '\n' || c == '\r' })
	if takesWhole(patterns, folder) {
		return nil
	}
	if sparse, err := r.Setting("core.sparseCheckout"); err != nil || !sparse.Enabled() {
		return err
	}
	if found, err := r.Lookup("HEAD:" + folder); err != nil || found == "" && onlyTracked {
		return err
	}
	if err := r.checkOutSkipped(folder); err != nil {
		return err
	}
	return WriteLocal(file, []byte(strings.Join(withFolder(patterns, folder), "\n")+"\n"))
}

// checkOutSkipped leaves the index alone: git drops the skip-worktree mark of a file that it finds.
func (r *Repo) checkOutSkipped(folder string) error {
	out, err := r.read("ls-files", "-z", "-t", "--", ":(top,literal)"+folder)
	var absent []string
	for _, entry := range fields(out) {
		name, skipped := strings.CutPrefix(entry, "S ")
		if _, err := os.Lstat(filepath.Join(r.Root, name)); skipped && err != nil {
			absent = append(absent, name)
		}
	}
	if err != nil || len(absent) == 0 {
		return err
	}
	_, err = r.run(call{
		args:   []string{"checkout-index", "--force", "--ignore-skip-worktree-bits", "-z", "--stdin"},
		config: []string{"index.sparse=false"}, stdin: strings.Join(absent, "\x00"),
	})
	return err
}

func takesWhole(patterns []string, folder string) bool {
	for ; folder != "."; folder = path.Dir(folder) {
		if slices.Contains(patterns, "/"+folder+"/") && !slices.Contains(patterns, "!/"+folder+"/*/") {
			return true
		}
	}
	return false
}

// withFolder writes patterns in the form of cone mode, which mean the same without it.
func withFolder(patterns []string, folder string) []string {
	patterns = slices.DeleteFunc(patterns, func(pattern string) bool {
		return strings.HasPrefix(strings.TrimPrefix(pattern, "!"), "/"+folder+"/")
	})
	for i, c := range folder {
		if parent := "/" + folder[:i] + "/"; c == '/' && !slices.Contains(patterns, parent) {
			patterns = append(patterns, parent, "!"+parent+"*/")
		}
	}
	return append(patterns, "/"+folder+"/")
}
