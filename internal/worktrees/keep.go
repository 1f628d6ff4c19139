package worktrees

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/githooks"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
)

const codeOnlyCopy = "ONLY_COPY"

// requireNothingToLose refuses a work tree whose removal would lose work that belongs in git. It
// returns the other files that exist only there, by paths from its root. p is the main work tree.
func requireNothingToLose(p *project.Project, worktree gitstate.Worktree) ([]string, error) {
	if worktree.Branch == "" {
		if kept, err := p.Repo.IsOnAnyBranch(worktree.Head); err != nil {
			return nil, err
		} else if !kept {
			return nil, refusal.New("DETACHED_HEAD", "%s has commits that are on no branch", worktree.Path).WithFix("git branch NAME %s", worktree.Head.Short())
		}
	}
	gitDir := p.Repo.WorktreeGitDir(worktree.Path)
	if gitDir != "" {
		if err := requireSubmodulesHeld(p, gitDir); err != nil {
			return nil, err
		}
	}
	if worktree.Missing {
		return nil, nil
	}
	var own []string
	err := filepath.WalkDir(worktree.Path, func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		below, err := filepath.Rel(worktree.Path, dir)
		if err != nil {
			return err
		}
		if entry.Name() == ".git" || slices.Contains(own, below) {
			return fs.SkipDir
		} else if !gitstate.IsWorktree(dir) {
			return nil
		}
		names, err := examineRepository(p, dir, worktree.Path)
		for _, name := range names {
			if name = filepath.Join(below, name); !isReplaceable(filepath.Join(worktree.Path, name), filepath.Join(p.Repo.Root, name)) {
				own = append(own, name)
			}
		}
		return err
	})
	return own, err
}

// examineRepository looks at the work tree at top, or at a repository within it, and returns the files that git ignores there.
func examineRepository(p *project.Project, dir, top string) ([]string, error) {
	repo, err := gitstate.Open(dir)
	if err != nil {
		return nil, fmt.Errorf("cannot tell what the repository in %s holds: %w", dir, err)
	}
	defer repo.Close()
	if !sameFolder(repo.Root, dir) {
		return []string{".git"}, nil // Git takes it for no repository.
	}
	if err := requireCommitted(repo, dir == top); err != nil {
		return nil, err
	}
	if _, goesToo := gitstate.Within(top, repo.CommonDir); goesToo {
		if err := requireHeld(p, repo.CommonDir, ""); err != nil {
			return nil, err
		}
		if err := requireSubmodulesHeld(p, repo.CommonDir); err != nil {
			return nil, err
		}
	}
	ignored, err := repo.Ignored()
	if err != nil {
		return nil, err
	}
	// Git also lists a folder that merely holds nothing but ignored files, and then those files.
	var names []string
	for i, name := range ignored {
		if !strings.HasSuffix(name, "/") || i+1 == len(ignored) || !strings.HasPrefix(ignored[i+1], name) {
			names = append(names, name)
		}
	}
	// Nor does git look into the folder of a submodule that is not checked out.
	links, err := repo.Submodules()
	for _, link := range links {
		if folder := filepath.Join(dir, link.Path); !gitstate.IsWorktree(folder) {
			entries, _ := os.ReadDir(folder)
			for _, entry := range entries {
				names = append(names, link.Path+"/"+entry.Name())
			}
		}
	}
	return names, err
}

func requireCommitted(repo *gitstate.Repo, ofStory bool) error {
	if operation := repo.Operation(); operation != "" {
		return refusal.New("OPERATION_IN_PROGRESS", "a git %s is in progress in %s", operation, repo.Root).
			WithFix("there, git %[1]s --continue, or git %[1]s --abort", operation)
	}
	status, err := repo.Status()
	if err != nil {
		return err
	}
	if work := slices.Concat(status.Modified, status.Untracked); len(work) > 0 {
		fix := "commit and push it there, or delete it"
		if ofStory {
			fix = "commit it there, with git pf pause, or move or delete it"
		}
		return refusal.New("UNCOMMITTED", "%s has uncommitted work, as in %s", repo.Root, work[0]).WithFix("%s", fix)
	}
	hidden, err := repo.Concealed(func(string) bool { return true })
	if err != nil || len(hidden) == 0 {
		return err
	}
	return refusal.New("UNCOMMITTED", "%s has an edit that git is told to overlook, in %s", repo.Root, hidden[0]).
		WithFix("there, git update-index --no-skip-worktree %[1]s && git update-index --no-assume-unchanged %[1]s, then commit or restore it", refusal.ShellWord(hidden[0]))
}

// requireSubmodulesHeld looks at the submodules' repositories in a git directory that is to go.
func requireSubmodulesHeld(p *project.Project, gitDir string) error {
	var failed error
	for _, module := range gitstate.SubmoduleGitDirs(gitDir) {
		err := requireHeld(p, module, p.Repo.CommonDir+strings.TrimPrefix(module, gitDir))
		if refusal.HasCode(err, codeOnlyCopy) {
			return err
		}
		failed = cmp.Or(failed, err)
	}
	return failed
}

func requireHeld(p *project.Project, gitDir, twin string) error {
	commit, err := p.Repo.LoneCommit(gitDir, twin)
	if err != nil || commit == "" {
		return err
	}
	return refusal.New(codeOnlyCopy, "the repository %s would go with the work tree, and no remote has its commit %s", gitDir, commit.Short()).
		WithFix("git --git-dir %s --work-tree . push origin %s:refs/heads/NAME, or delete the branch or stash that holds it", refusal.ShellWord(gitDir), commit.Short())
}

// isReplaceable reports whether an ignored path is a tool's cache, or a copy of the file at twin.
func isReplaceable(path, twin string) bool {
	info, err := os.Lstat(path)
	if err != nil {
		return false
	}
	if githooks.IsGenerated(filepath.Dir(path)) || githooks.IsGenerated(path) || filepath.Base(filepath.Dir(path)) == "__pycache__" {
		return true
	}
	if info.IsDir() {
		return slices.Contains([]string{"node_modules", "__pycache__", ".next", ".nuxt", ".turbo", ".tox", ".nyc_output"}, info.Name()) ||
			slices.ContainsFunc([]string{"CACHEDIR.TAG", "pyvenv.cfg"}, func(sign string) bool {
				_, err := os.Stat(filepath.Join(path, sign))
				return err == nil
			})
	}
	const maxCompared = 1 << 20
	if other, err := os.Lstat(twin); err != nil || !other.Mode().IsRegular() || !info.Mode().IsRegular() || other.Size() != info.Size() || info.Size() > maxCompared {
		return false
	}
	here, errHere := os.ReadFile(path)
	there, errThere := os.ReadFile(twin)
	return errHere == nil && errThere == nil && bytes.Equal(here, there)
}

// setAside moves files of a work tree to a new folder beside it, and says so.
func setAside(p *project.Project, worktree string, names []string) error {
	if len(names) == 0 {
		return nil
	}
	kept := worktree + ".kept"
	for n := 2; ; n++ {
		if err := os.Mkdir(kept, 0o700); err == nil {
			break
		} else if !errors.Is(err, fs.ErrExist) {
			return err
		}
		kept = fmt.Sprint(worktree, ".kept-", n)
	}
	p.Observer.Warn("files of the work tree that may exist nowhere else, such as %s, are moved to %s", names[0], kept)
	for _, name := range names {
		to := filepath.Join(kept, name)
		if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
			return err
		}
		if err := os.Rename(filepath.Join(worktree, name), to); err != nil {
			return err
		}
	}
	return nil
}
