package gitstate

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Submodules lists the index's links to other repositories.
func (r *Repo) Submodules() ([]File, error) {
	out, err := r.read("ls-files", "-z", "--stage")
	var links []File
	for _, entry := range fields(out) {
		if meta, path, _ := strings.Cut(entry, "\t"); strings.HasPrefix(meta, "160000 ") {
			parts := strings.Fields(meta)
			links = append(links, File{path, parts[0], OID(parts[1])})
		}
	}
	return links, err
}

// CheckOutSubmodules fills a new work tree's submodules, at every depth. A commit that
// was never pushed is taken from the same submodule of the work tree at sibling.
func (r *Repo) CheckOutSubmodules(sibling string) error {
	if _, err := os.Stat(filepath.Join(r.Root, ".gitmodules")); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	links, err := r.Submodules()
	failures := []error{err}
	for _, link := range links {
		// A sparse checkout has no folder for those that it leaves out.
		if _, err := os.Stat(filepath.Join(r.Root, link.Path)); err == nil {
			failures = append(failures, r.checkOutSubmodule(link, filepath.Join(sibling, link.Path)))
		}
	}
	return errors.Join(failures...)
}

func (r *Repo) checkOutSubmodule(link File, sibling string) error {
	dir := filepath.Join(r.Root, link.Path)
	update := call{args: []string{"submodule", "update", "--quiet", "--init", "--", ":(literal)" + link.Path}}
	err := r.change(update)
	fromRemote := err == nil
	if err != nil && IsWorktree(dir) && IsWorktree(sibling) {
		borrow := call{dir: dir, args: []string{"fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--", sibling, string(link.ID)}}
		if r.change(borrow) == nil {
			err = r.change(update)
		}
	}
	if err != nil || !IsWorktree(dir) {
		return err
	}
	inner, err := Open(dir)
	if err != nil {
		return err
	}
	defer inner.Close()
	if fromRemote {
		tips, err := inner.read("rev-list", "--no-walk", "--all")
		if err := errors.Join(err, WriteLocal(clonedPath(inner.GitDir), []byte(tips))); err != nil {
			return err
		}
	}
	return inner.CheckOutSubmodules(sibling)
}

// clonedPath lists the commits that a submodule came with. Its remote has them, though perhaps on no branch.
func clonedPath(gitDir string) string { return filepath.Join(gitDir, "pf", "cloned") }

// IsWorktree reports whether dir is the top of a work tree.
func IsWorktree(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, ".git"))
	return err == nil
}

// SubmoduleGitDirs lists the submodules' repositories in a git directory, checked out or not.
func SubmoduleGitDirs(gitDir string) []string {
	var found []string
	var search func(dir string)
	search = func(dir string) {
		if head, err := os.Stat(filepath.Join(dir, "HEAD")); err == nil && !head.IsDir() {
			found, dir = append(found, dir), filepath.Join(dir, "modules")
		}
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if entry.IsDir() {
				search(filepath.Join(dir, entry.Name()))
			}
		}
	}
	search(filepath.Join(gitDir, "modules"))
	return found
}

// LoneCommit returns a commit of the repository at gitDir, stashes included, that neither its
// remotes' branches nor the refs of the repository at twin hold, or "". twin need not exist.
func (r *Repo) LoneCommit(gitDir, twin string) (OID, error) {
	// The work tree that a submodule's settings name may be gone.
	in := func(dir, stdin string, args ...string) (string, error) {
		return r.run(call{dir: dir, env: []string{"GIT_DIR=" + dir, "GIT_WORK_TREE=" + dir}, args: args, stdin: stdin})
	}
	cloned, _ := os.ReadFile(clonedPath(gitDir))
	held := string(cloned)
	if _, err := os.Stat(twin); err == nil {
		there, err := in(twin, "", "rev-list", "--all")
		if err != nil {
			return "", err
		}
		held += there
	}
	var elsewhere strings.Builder
	for id := range strings.Lines(held) {
		elsewhere.WriteString("^" + id)
	}
	out, err := in(gitDir, elsewhere.String(), "rev-list", "--max-count=1", "--ignore-missing", "--stdin", "--all", "--not", "--remotes")
	return OID(strings.TrimSpace(out)), err
}
