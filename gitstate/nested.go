package gitstate

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// IsLink reports whether the entry is a commit of another repository, as a submodule's is.
func (f File) IsLink() bool { return f.Mode == "160000" }

// HoldsRepository reports whether a folder of the work tree has a .git of its own.
func (r *Repo) HoldsRepository(folder string) bool {
	return folder != "" && r.isOnDisk(filepath.Join(folder, ".git"))
}

// IsOwnWorktree reports whether a folder of the work tree is another work tree of this repository.
func (r *Repo) IsOwnWorktree(folder string) bool {
	worktrees, _ := r.Worktrees()
	return slices.ContainsFunc(worktrees, func(w Worktree) bool { return w.Path == filepath.Join(r.Root, folder) })
}

// DeclaredSubmodules lists the paths in the work tree's .gitmodules.
func (r *Repo) DeclaredSubmodules() ([]string, error) { return r.submodulesOf("") }

func (r *Repo) submodulesOf(folder string) (paths []string, err error) {
	if !r.isOnDisk(folder + ".gitmodules") {
		return nil, nil
	}
	out, err := r.read("config", "--file", folder+".gitmodules", "-z", "--get-regexp", `^submodule\..*\.path$`)
	if answeredNo(err) {
		return nil, nil
	}
	for _, entry := range fields(out) {
		if _, path, _ := strings.Cut(entry, "\n"); filepath.IsLocal(path) && filepath.Clean(path) != "." {
			paths = append(paths, folder+strings.TrimSuffix(path, "/"))
		}
	}
	return paths, err
}

// UntrackedInSubmodules lists the new files that Status does not look for, at any depth.
func (r *Repo) UntrackedInSubmodules() ([]string, error) {
	return r.listInSubmodules("ls-files", "-z", "--others", "--exclude-standard")
}

func (r *Repo) listInSubmodules(args ...string) (files []string, err error) {
	waiting, err := r.DeclaredSubmodules()
	for ; err == nil && len(waiting) > 0; waiting = waiting[1:] {
		folder := waiting[0]
		if info, err := os.Lstat(filepath.Join(r.Root, folder)); err != nil || !info.IsDir() || !r.HoldsRepository(folder) {
			continue
		}
		out, err := r.readIn(folder, args...)
		if err != nil {
			return nil, err
		}
		for _, name := range fields(out) {
			files = append(files, folder+"/"+name)
		}
		inner, err := r.submodulesOf(folder + "/")
		if err != nil {
			return nil, err
		}
		waiting = append(waiting, inner...)
	}
	return files, err
}

// HasEditsIn reports whether the tracked files of the repository in a folder differ from its HEAD.
func (r *Repo) HasEditsIn(folder string) (bool, error) {
	out, err := r.readIn(folder, "status", "--porcelain", "--untracked-files=no")
	return out != "", err
}

// IsUnpushedIn reports whether a commit was made in the repository in a folder, and is on none of its
// remotes' branches. One that was fetched by its id is on none either, so the reflog has to show its making.
func (r *Repo) IsUnpushedIn(folder, commit string) (bool, error) {
	out, err := r.readIn(folder, "rev-list", "--ignore-missing", "--max-count=1", commit, "--not", "--remotes", "--")
	id := strings.TrimSpace(out)
	if err != nil || id == "" {
		return false, err
	}
	out, err = r.readIn(folder, "log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs", "HEAD", "--")
	for line := range strings.Lines(out) {
		how, isIt := strings.CutPrefix(strings.TrimSpace(line), id+" ")
		fetched := strings.HasSuffix(how, "Fast-forward") || slices.ContainsFunc([]string{"clone:", "checkout:", "reset:"}, func(move string) bool { return strings.HasPrefix(how, move) })
		if isIt && !fetched {
			return true, nil
		}
	}
	return false, err
}

func (r *Repo) readIn(folder string, args ...string) (string, error) {
	return r.run(call{dir: filepath.Join(r.Root, folder), args: args})
}
