package flow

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
	"gitpf/internal/gate"
	"gitpf/internal/githooks"
	"gitpf/internal/policy"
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

func (p *Project) unreadyPath(id string) string { return p.Repo.LocalPath("unready", id+".json") }

func (p *Project) readUnready(id string) (progress unready, found bool) {
	saved, err := os.ReadFile(p.unreadyPath(id))
	return progress, err == nil && json.Unmarshal(saved, &progress) == nil
}

func (p *Project) saveUnready(id string, progress unready) error {
	saved, err := json.Marshal(progress)
	if err != nil {
		return err
	}
	return gitstate.WriteLocal(p.unreadyPath(id), saved)
}

// makingWorktree runs work as the one command that makes a story's work tree.
func (p *Project) makingWorktree(ctx context.Context, id string, work func() error) error {
	unlock, err := p.Repo.LockNewWorktree(id, lockPatience)
	if err != nil {
		return err
	}
	defer unlock()
	_, again := p.readUnready(id)
	if !again {
		if err := p.saveUnready(id, unready{}); err != nil {
			return err
		}
	}
	err = work()
	// After an interrupt, a second try that fails, or an event that is only half shown, there is more to do.
	progress, _ := p.readUnready(id)
	_, noJournal := os.Stat(p.journalPath())
	if err != nil && (ctx.Err() != nil || !progress.Filled && (again || noJournal == nil)) {
		return err
	}
	return cmp.Or(err, os.RemoveAll(p.unreadyPath(id)))
}

// awaitsWorktree returns an open story whose work tree was begun and not completed.
func (p *Project) awaitsWorktree(id string) (story.State, bool) {
	if story.CheckID(id) != nil {
		return story.State{}, false
	}
	progress, found := p.readUnready(id)
	if !found {
		return story.State{}, false
	}
	state, err := story.Load(p.store, id)
	if err != nil || state.Status != story.Open {
		return state, false
	}
	dir, _ := p.Repo.CheckedOut(state.Branch)
	return state, dir == "" || sameFolder(dir, progress.Path)
}

func sameFolder(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return a == b || errA == nil && errB == nil && os.SameFile(first, second)
}

// WarnOfUnreadyWorktrees names the command that completes each work tree that a killed command left.
func (p *Project) WarnOfUnreadyWorktrees() {
	entries, _ := os.ReadDir(p.Repo.LocalPath("unready"))
	for _, entry := range entries {
		id, isRecord := strings.CutSuffix(entry.Name(), ".json")
		if !isRecord {
			continue
		}
		unlock, err := p.Repo.LockNewWorktree(id, 0)
		if err != nil {
			continue
		}
		if _, awaits := p.awaitsWorktree(id); !awaits {
			_ = os.Remove(p.unreadyPath(id)) // The next command tries again.
		} else {
			p.Observer.Warn("the work tree of story %s is not ready, as its start was cut short. Fix: git pf start %[1]s --worktree", id)
		}
		unlock()
	}
}

// EnsureWorktree gives an open story a work tree, if none has its branch, or completes the one that was begun.
func (p *Project) EnsureWorktree(ctx context.Context, id string) error {
	state, err := p.openStory(id)
	if err != nil {
		return err
	}
	if _, awaits := p.awaitsWorktree(state.ID); !awaits {
		if dir, err := p.Repo.CheckedOut(state.Branch); dir != "" || err != nil {
			return err
		}
	}
	_, err = p.completeWorktree(ctx, state)
	return err
}

func (p *Project) completeWorktree(ctx context.Context, state story.State) (path string, err error) {
	config, _, err := p.configFor(state)
	if err != nil {
		return "", err
	}
	err = p.makingWorktree(ctx, state.ID, func() error {
		path, err = p.openWorktree(ctx, state, config)
		return err
	})
	return path, err
}

// openWorktree checks a story's branch out and sets it up, going on from where an earlier try ended.
func (p *Project) openWorktree(ctx context.Context, state story.State, config policy.Config) (string, error) {
	progress, _ := p.readUnready(state.ID)
	if !progress.Filled || !gitstate.IsWorktree(progress.Path) {
		var err error
		if progress.Path, err = p.fillWorktree(state, progress.Path); err != nil {
			return "", err
		}
		if err := errors.Join(ctx.Err(), p.saveUnready(state.ID, unready{Path: progress.Path, Filled: ctx.Err() == nil})); err != nil {
			return "", err
		}
	}
	there, err := Open(progress.Path, p.Observer, p.Version)
	if err != nil {
		return "", err
	}
	defer there.Close()
	return progress.Path, there.setUp(ctx, state.ID, config)
}

// fillWorktree makes the work tree with all its files. halfMade is the folder of an earlier try, if any.
func (p *Project) fillWorktree(state story.State, halfMade string) (string, error) {
	if halfMade != "" {
		if err := p.clearHalfMade(state, halfMade); err != nil {
			return "", err
		}
	}
	all, err := p.Repo.Worktrees()
	if err != nil {
		return "", err
	}
	path, err := p.worktreePath(all[0].Path, state.ID)
	if err != nil {
		return "", err
	}
	if err := p.locked(func() error { return p.restoreBranch(state) }); err != nil {
		return "", err
	}
	if err := p.locked(func() error {
		if taken, _ := os.ReadDir(path); len(taken) == 0 && p.Repo.WorktreeGitDir(path) == "" {
			if err := p.saveUnready(state.ID, unready{Path: path}); err != nil {
				return err
			}
		}
		return p.Repo.AddWorktree(path, state.Branch)
	}); err != nil {
		return "", refusal.New("NO_WORKTREE", "story %s is started, but has no work tree: %v", state.ID, err).
			WithFix("git worktree add PATH %s, or git pf resume %s", state.Branch, state.ID)
	}
	there, err := Open(path, p.Observer, p.Version)
	if err != nil {
		return "", err
	}
	defer there.Close()
	there.follow(state.ID)
	if err := there.Repo.CheckOutSubmodules(cmp.Or(p.Repo.Root, all[0].Path)); err != nil {
		p.Observer.Warn("a submodule is not checked out: %v. Fix: git -C %s submodule update --init --recursive", err, refusal.ShellWord(path))
	}
	// husky points git at an ignored folder of each work tree, without which no hook runs there.
	if _, err := os.Stat(there.Repo.HooksDir); errors.Is(err, fs.ErrNotExist) && githooks.IsGenerated(p.Repo.HooksDir) {
		return path, os.CopyFS(there.Repo.HooksDir, os.DirFS(p.Repo.HooksDir))
	}
	return path, nil
}

// clearHalfMade makes room for a second try. Somebody may have worked in the folder since, so its files are kept.
func (p *Project) clearHalfMade(state story.State, path string) error {
	if sameFolder(path, p.Repo.Root) {
		return refusal.New("NO_WORKTREE", "this work tree is only half made, and has to be made again").
			WithFix("go to the main work tree, then git pf start %s --worktree", state.ID)
	}
	began, err := os.Stat(p.unreadyPath(state.ID))
	if err != nil {
		return err
	}
	return p.locked(func() error {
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
			if err := p.requireSubmodulesHeld(gitDir); refusal.HasCode(err, codeOnlyCopy) {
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
		if err := p.setAside(path, names); err != nil {
			return err
		}
		return errors.Join(os.RemoveAll(path), os.RemoveAll(gitDir))
	})
}

// worktreePath is beside the repository, where no test runner or build of another work tree comes across it.
func (p *Project) worktreePath(main, id string) (string, error) {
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

func (p *Project) setUp(ctx context.Context, id string, config policy.Config) error {
	ports, err := branching.PortsOf(p.Repo)
	if err != nil || config.Worktree.Setup == "" {
		return err
	}
	runner := gate.Runner{Repo: p.Repo, Config: policy.Test{Timeout: config.Test.Timeout}, Observer: p.Observer, Env: ports.Env()}
	if failed := refusal.From(runner.Command(ctx, "worktree.setup", config.Worktree.Setup)); failed != nil {
		failed.Message = "story " + id + " is started, but " + failed.Message
		return failed.WithFix("go to %s, and set it up by hand", p.Repo.Root)
	}
	status, err := p.Repo.Status()
	if err != nil {
		return err
	}
	return gate.RememberStrays(p.Repo, id, status.Untracked)
}
