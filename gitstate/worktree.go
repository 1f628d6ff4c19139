package gitstate

import (
	"os"
	"path/filepath"
	"strings"
	"time"
)

// Status lists what the work tree holds beyond HEAD, by paths from its root.
type Status struct {
	// Modified are tracked files with staged or unstaged changes.
	Modified  []string
	Untracked []string
}

// Status looks at the index and the work tree.
func (r *Repo) Status() (Status, error) {
	out, err := r.read("status", "--porcelain=v1", "-z", "--no-branch", "--no-renames", "--untracked-files=all", "--ignore-submodules=untracked")
	var status Status
	for _, entry := range fields(out) {
		if path, untracked := strings.CutPrefix(entry, "?? "); untracked {
			status.Untracked = append(status.Untracked, path)
		} else {
			status.Modified = append(status.Modified, entry[3:])
		}
	}
	return status, err
}

// FilesMatchHead reports whether the tracked files are as committed, whatever is staged.
func (r *Repo) FilesMatchHead() bool {
	out, err := r.read("diff", "--name-only", "--no-ext-diff", "--ignore-submodules=untracked", "HEAD", "--")
	return err == nil && out == ""
}

// Operation names the git command that is under way in this work tree, or returns "".
func (r *Repo) Operation() string {
	for _, marker := range [][2]string{
		{"rebase-apply/applying", "am"}, {"rebase-merge", "rebase"}, {"rebase-apply", "rebase"}, {"MERGE_HEAD", "merge"},
	} {
		if _, err := os.Stat(filepath.Join(r.GitDir, marker[0])); err == nil {
			return marker[1]
		}
	}
	// With reftable these two are no files.
	for _, marker := range [][2]string{{"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"}} {
		if id, _ := r.Lookup(marker[0]); id != "" {
			return marker[1]
		}
	}
	return ""
}

// Switch checks a branch out, as git switch does.
func (r *Repo) Switch(branch string) error {
	return r.change(call{args: []string{"switch", "--quiet", "--no-guess", "--no-overwrite-ignore", branch}})
}

// Visit checks a commit out on a detached HEAD, and runs no hook.
func (r *Repo) Visit(commit OID) error {
	return r.change(call{
		args:   []string{"switch", "--quiet", "--no-overwrite-ignore", "--detach", string(commit)},
		config: []string{"core.hooksPath=" + os.DevNull},
	})
}

// Worktree is one of a repository's work trees.
type Worktree struct {
	Path string
	// Branch is empty when its HEAD is detached.
	Branch string
	Head   OID
	// Missing means that its folder is gone.
	Missing bool
	Locked  bool
}

// Worktrees lists the work trees, the main one first.
func (r *Repo) Worktrees() ([]Worktree, error) {
	out, err := r.read("worktree", "list", "--porcelain", "-z")
	var list []Worktree
	for _, line := range fields(out) {
		switch key, value, _ := strings.Cut(line, " "); key {
		case "worktree":
			list = append(list, Worktree{Path: filepath.Clean(value)})
		case "branch":
			list[len(list)-1].Branch = strings.TrimPrefix(value, branchPrefix)
		case "HEAD":
			list[len(list)-1].Head = OID(value)
		case "locked":
			list[len(list)-1].Locked = true
		case "prunable":
			list[len(list)-1].Missing = true
		}
	}
	return list, err
}

// CheckedOut returns the folder in which a branch is checked out, or "".
func (r *Repo) CheckedOut(branch string) (string, error) {
	// The list gives a submodule's git directory for its work tree.
	if head, err := r.Head(); err != nil || head.Branch == branch && r.Root != "" {
		return r.Root, err
	}
	worktrees, err := r.Worktrees()
	for _, worktree := range worktrees {
		if worktree.Branch == branch {
			return worktree.Path, nil
		}
	}
	return "", err
}

// FastForward moves a branch on to a descendant, along with the files of the
// work tree that has it checked out. It refuses to overwrite uncommitted work,
// or to move a branch that is being rebased.
func (r *Repo) FastForward(branch string, to OID) error {
	dir, err := r.CheckedOut(branch)
	if err != nil {
		return err
	}
	quiet := []string{"gc.auto=0", "maintenance.auto=false"}
	if dir != "" {
		return r.change(call{dir: dir, config: quiet, args: []string{
			"merge", "--quiet", "--ff-only", "--no-squash", "--no-autostash", "--no-overwrite-ignore", "--no-verify-signatures", string(to),
		}})
	}
	return r.change(call{config: append(quiet, "protocol.file.allow=always"), args: []string{
		"fetch", "--quiet", "--no-tags", "--no-prune", "--no-recurse-submodules", "--no-write-fetch-head", ".", string(to) + ":" + BranchRef(branch),
	}})
}

// AddWorktree checks a branch out in a new linked work tree.
func (r *Repo) AddWorktree(path, branch string) error {
	return r.change(call{args: []string{"worktree", "add", "--quiet", "--", path, branch}})
}

// RemoveWorktree removes a linked work tree. Git refuses if it holds uncommitted work, or any submodule.
func (r *Repo) RemoveWorktree(path string) error {
	return r.change(call{args: []string{"worktree", "remove", "--", path}, config: []string{"status.showUntrackedFiles=all"}})
}

// DiscardWorktree removes a linked work tree with all that it holds.
func (r *Repo) DiscardWorktree(path string) error {
	return r.change(call{args: []string{"worktree", "remove", "--force", "--", path}})
}

// WorktreeGitDir returns the git directory of the linked work tree at path, or "". The
// work tree may be gone or half made, so git cannot be asked.
func (r *Repo) WorktreeGitDir(path string) string {
	if parent, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		path = filepath.Join(parent, filepath.Base(path))
	}
	entries, _ := os.ReadDir(filepath.Join(r.CommonDir, "worktrees"))
	for _, entry := range entries {
		dir := filepath.Join(r.CommonDir, "worktrees", entry.Name())
		saved, _ := os.ReadFile(filepath.Join(dir, "gitdir"))
		link := strings.TrimSpace(string(saved))
		if !filepath.IsAbs(link) {
			link = filepath.Join(dir, link)
		}
		if filepath.Dir(link) == path {
			return dir
		}
	}
	return ""
}

// LockNewWorktree is Lock for the making of the work tree of that name.
func (r *Repo) LockNewWorktree(name string, patience time.Duration) (unlock func(), err error) {
	return r.lockFile(r.LocalPath("unready", "locks", name), patience)
}
