package worktrees

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"gitpf/branching"
	"gitpf/gitstate"
	"gitpf/internal/check"
	"gitpf/internal/githooks"
	"gitpf/internal/journal"
	"gitpf/internal/policy"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// unready says how far the making of a story's work tree has come. It is saved before
// the story is recorded and removed once the work tree is set up, so a kill leaves it behind.
type unready struct {
	// Path is set once the folder is ours to make.
	Path string `json:"path"`
	// Filled means that all files are there, and only the setup is left.
	Filled bool `json:"filled"`
}

func unreadyPath(p *project.Project, id string) string {
	return p.Repo.LocalPath("unready", id+".json")
}

func readUnready(p *project.Project, id string) (progress unready, found bool) {
	saved, err := os.ReadFile(unreadyPath(p, id))
	return progress, err == nil && json.Unmarshal(saved, &progress) == nil
}

func saveUnready(p *project.Project, id string, progress unready) error {
	saved, err := json.Marshal(progress)
	if err != nil {
		return err
	}
	return gitstate.WriteLocal(unreadyPath(p, id), saved)
}

func sameFolder(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return a == b || errA == nil && errB == nil && os.SameFile(first, second)
}

// fillWorktree makes the work tree with all its files. halfMade is the folder of an earlier try, if any.
func fillWorktree(p *project.Project, state story.State, halfMade string) (string, error) {
	if halfMade != "" {
		if err := clearHalfMade(p, state, halfMade); err != nil {
			return "", err
		}
	}
	all, err := p.Repo.Worktrees()
	if err != nil {
		return "", err
	}
	path, err := worktreePath(p, all[0].Path, state.ID)
	if err != nil {
		return "", err
	}
	if err := p.Locked(func() error { return p.RestoreBranch(state) }); err != nil {
		return "", err
	}
	if err := p.Locked(func() error {
		if taken, _ := os.ReadDir(path); len(taken) == 0 && p.Repo.WorktreeGitDir(path) == "" {
			if err := saveUnready(p, state.ID, unready{Path: path}); err != nil {
				return err
			}
		}
		return p.Repo.AddWorktree(path, state.Branch)
	}); err != nil {
		return "", refusal.New("NO_WORKTREE", "story %s is started, but has no work tree: %v", state.ID, err).
			WithFix("git worktree add PATH %s, or git pf resume %s", state.Branch, state.ID)
	}
	there, err := project.Open(path, p.Observer, p.Version)
	if err != nil {
		return "", err
	}
	defer there.Close()
	journal.Follow(there.Repo, state.ID)
	if err := there.Repo.CheckOutSubmodules(cmp.Or(p.Repo.Root, all[0].Path)); err != nil {
		p.Observer.Warn("a submodule is not checked out: %v. Fix: git -C %s submodule update --init --recursive", err, refusal.ShellWord(path))
	}
	// husky points git at an ignored folder of each work tree, without which no hook runs there.
	if _, err := os.Stat(there.Repo.HooksDir()); errors.Is(err, fs.ErrNotExist) && githooks.IsGenerated(p.Repo.HooksDir()) {
		return path, os.CopyFS(there.Repo.HooksDir(), os.DirFS(p.Repo.HooksDir()))
	}
	return path, nil
}

// clearHalfMade makes room for a second try. Somebody may have worked in the folder since, so its files are kept.
func clearHalfMade(p *project.Project, state story.State, path string) error {
	if sameFolder(path, p.Repo.Root) {
		return refusal.New("NO_WORKTREE", "this work tree is only half made, and has to be made again").
			WithFix("go to the main work tree, then git pf start %s --worktree", state.ID)
	}
	began, err := os.Stat(unreadyPath(p, state.ID))
	if err != nil {
		return err
	}
	return p.Locked(func() error {
		locks, err := p.Repo.LockFiles()
		if err != nil {
			return err
		}
		for _, lock := range locks {
			if strings.HasSuffix(filepath.ToSlash(lock.Path), gitstate.BranchRef(state.Branch)+".lock") && lock.MadeRightAfter(began.ModTime()) {
				if err := os.Remove(lock.Path); err != nil {
					return err
				}
			}
		}
		gitDir := p.Repo.WorktreeGitDir(path)
		if gitDir != "" {
			// A submodule that is only half cloned cannot be asked, and holds nobody's work.
			if err := requireSubmodulesHeld(p, gitDir); refusal.HasCode(err, codeOnlyCopy) {
				return err
			}
		}
		entries, _ := os.ReadDir(path)
		var names []string
		for _, entry := range entries {
			if entry.Name() != ".git" {
				names = append(names, entry.Name())
			}
		}
		if err := setAside(p, path, names); err != nil {
			return err
		}
		return errors.Join(os.RemoveAll(path), os.RemoveAll(gitDir))
	})
}

// worktreePath is beside the repository, where no test runner or build of another work tree comes across it.
func worktreePath(p *project.Project, main, id string) (string, error) {
	chosen, err := p.Repo.Setting("pf.worktreeRoot")
	if err != nil {
		return "", err
	}
	root := cmp.Or(chosen.Value, main+"-worktrees")
	if below, inHome := strings.CutPrefix(root, "~/"); inHome {
		home, err := os.UserHomeDir()
		return filepath.Join(home, below, id), err
	} else if !filepath.IsAbs(root) {
		root = filepath.Join(main, root)
	}
	return filepath.Join(root, id), nil
}

func setUp(ctx context.Context, p *project.Project, id string, config policy.Config) error {
	ports, err := branching.PortsOf(p.Repo)
	if err != nil || config.Worktree.Setup == "" {
		return err
	}
	runner := check.Here{Repo: p.Repo, Config: policy.Test{Timeout: config.Test.Timeout}, Observer: p.Observer, Env: ports.Env()}
	if failed := refusal.From(runner.Command(ctx, "worktree.setup", config.Worktree.Setup)); failed != nil {
		failed.Message = "story " + id + " is started, but " + failed.Message
		return failed.WithFix("go to %s, and set it up by hand", p.Repo.Root)
	}
	status, err := p.Repo.Status()
	if err != nil {
		return err
	}
	return check.RememberStrays(p.Repo, id, status.Untracked)
}
