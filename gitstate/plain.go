package gitstate

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
)

// OpenQuickly is Open for a command that runs often and seldom asks for HooksDir. At the top of a plain clone it spares a process.
func OpenQuickly(dir string) (*Repo, error) {
	return open(dir, func(r *Repo) error {
		if r.locatePlain() {
			return nil
		}
		return r.locate()
	})
}

// locatePlain does what locate does, but for HooksDir, where git's answer is beyond doubt. Any other layout is left to git.
func (r *Repo) locatePlain() bool {
	// Git names the top as the system does, but on Windows.
	root, err := syscall.Getwd()
	if err != nil || runtime.GOOS == "windows" || !isSameFile(r.dir, root) || !isPlainGitDir(filepath.Join(root, ".git")) {
		return false
	}
	gitDir := filepath.Join(root, ".git")
	text, _ := os.ReadFile(filepath.Join(gitDir, "HEAD"))
	branch, attached := strings.CutPrefix(strings.TrimSuffix(string(text), "\n"), "ref: "+branchPrefix)
	if !attached || !ValidBranch(branch) {
		return false
	}
	// The branch may be another's alias.
	file := filepath.Join(gitDir, BranchRef(branch))
	if loose, _ := os.ReadFile(file); IsLink(file) || strings.HasPrefix(string(loose), "ref:") {
		return false
	}
	// Git gives no answer in a repository that it does not trust.
	tip, _ := r.Lookup(BranchRef(branch))
	if tip == "" {
		return false
	}
	r.dir, r.Root, r.GitDir, r.CommonDir = root, root, gitDir, gitDir
	r.head, r.current = Head{Branch: branch, Commit: tip}, true
	return true
}

func isSameFile(one, other string) bool {
	a, errA := os.Stat(one)
	b, errB := os.Stat(other)
	return errA == nil && errB == nil && os.SameFile(a, b)
}

func isPlainGitDir(dir string) bool {
	isFolder := func(name string) bool {
		info, err := os.Lstat(filepath.Join(dir, name))
		return err == nil && info.IsDir()
	}
	isSet := func(variable string) bool {
		_, set := os.LookupEnv(variable)
		return set
	}
	if _, err := os.Lstat(filepath.Join(dir, "commondir")); err == nil || !isFolder(".") || !isFolder("objects") || !isFolder("refs") ||
		slices.ContainsFunc([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY"}, isSet) {
		return false
	}
	// Git takes the work tree from this file alone, or from the one that extensions.worktreeConfig adds.
	config, err := os.ReadFile(filepath.Join(dir, "config"))
	rest := strings.ReplaceAll(strings.ToLower(string(config)), "\tbare = false\n", "")
	return err == nil && !strings.Contains(rest, "worktree") && !strings.Contains(rest, "bare")
}

// HooksDir is where git looks for hooks, or "" if it cannot say.
func (r *Repo) HooksDir() string {
	if r.hooksDir == "" {
		_ = r.locate() // Whatever is wrong will stop the next git too.
	}
	return r.hooksDir
}
