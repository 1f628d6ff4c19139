// Package worktrees gives stories work trees of their own, and removes them without loss.
package worktrees

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gitpf/branching"
	"gitpf/gitstate"
	"gitpf/internal/journal"
	"gitpf/internal/policy"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// Worktree is a work tree, with its story and ports.
type Worktree struct {
	Path   string `json:"path"`
	Branch string `json:"branch"`
	Story  string `json:"story"`
	// Ports is nil if the folder is gone.
	Ports *branching.Ports `json:"ports"`
}

// List lists the work trees, the main one first.
func List(p *project.Project) ([]Worktree, error) {
	all, err := p.Repo.Worktrees()
	if err != nil {
		return nil, err
	}
	board, err := p.Board()
	if err != nil {
		return nil, err
	}
	list := make([]Worktree, len(all))
	for i, found := range all {
		list[i] = Worktree{Path: found.Path, Branch: found.Branch}
		for _, summary := range board {
			if summary.Branch == found.Branch && found.Branch != "" && (summary.Status == story.Open || list[i].Story == "" && !summary.Shared) {
				list[i].Story = summary.Story
			}
		}
		if !found.Missing {
			if list[i].Ports, err = portsAt(found.Path); err != nil {
				return nil, err
			}
		}
	}
	return list, nil
}

func portsAt(path string) (*branching.Ports, error) {
	repo, err := gitstate.Open(path)
	if err != nil {
		return nil, err
	}
	defer repo.Close()
	ports, err := branching.PortsOf(repo)
	return &ports, err
}

// Of returns the work tree that has a story's branch checked out, or nil.
func Of(p *project.Project, summary story.Summary) (*Worktree, error) {
	path, err := p.Repo.CheckedOut(summary.Branch)
	if path == "" || summary.Status != story.Open {
		return nil, err
	}
	worktree := &Worktree{Path: path, Branch: summary.Branch, Story: summary.Story}
	if path != p.Repo.Root {
		worktree.Ports, _ = portsAt(path) // Its folder may be gone.
		return worktree, nil
	}
	ports, err := branching.PortsOf(p.Repo)
	worktree.Ports = &ports
	return worktree, err
}

// Remove removes a linked work tree, named by its story or path. It never
// drops what exists only there, and deletes the branch only if its story has landed.
func Remove(p *project.Project, name string) (Worktree, error) {
	all, err := List(p)
	if err != nil {
		return Worktree{}, err
	}
	path, _ := filepath.Abs(name)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	at := slices.IndexFunc(all, func(w Worktree) bool { return w.Story == name && name != "" || w.Path == path })
	if at < 0 {
		at = slices.IndexFunc(all, func(w Worktree) bool { return filepath.Base(w.Path) == name })
	}
	if at < 1 {
		return Worktree{}, refusal.New("UNKNOWN_WORKTREE", "%.80q is no linked work tree, nor the story of one", name).WithFix("git pf worktree list")
	}
	worktree := all[at]
	// This process may be standing in the folder that goes.
	home, err := project.Open(all[0].Path, p.Observer, p.Version)
	if err != nil {
		return worktree, err
	}
	defer home.Close()
	return worktree, home.Locked(func() error {
		if err := removeLinked(home, worktree.Path); gitstate.Refused(err) {
			return refusal.New("WORKTREE_IN_USE", "%v", err).WithFix("mend that, then git pf worktree remove %s", refusal.ShellWord(name))
		} else if err != nil || worktree.Story == "" {
			return err
		}
		return dropLandedBranch(home, worktree.Story)
	})
}

// removeLinked is called on the main work tree, with the lock held.
func removeLinked(p *project.Project, path string) error {
	all, err := p.Repo.Worktrees()
	at := slices.IndexFunc(all, func(w gitstate.Worktree) bool { return w.Path == path })
	if err != nil || at < 0 {
		return err
	}
	if all[at].Locked {
		return refusal.New("WORKTREE_IN_USE", "%s is locked", path).WithFix("git worktree unlock %s", refusal.ShellWord(path))
	}
	own, err := requireNothingToLose(p, all[at])
	if err != nil {
		return err
	}
	if err := setAside(p, path, own); err != nil {
		return err
	}
	err = p.Repo.RemoveWorktree(path)
	if gitstate.Refused(err) && strings.Contains(err.Error(), "containing submodules") {
		return p.Repo.DiscardWorktree(path)
	}
	return err
}

func dropLandedBranch(p *project.Project, id string) error {
	state, err := story.Load(p.Store, id)
	if err != nil || state.Landing == nil || state.Landing.Commit == "" || state.Shared {
		return err
	}
	for _, event := range state.Events {
		if event.Kind == story.Finished && event.Content != nil {
			return journal.DropBranch(p.Repo, journal.Write{Branch: state.Branch, DropAt: event.Content.Commit})
		}
	}
	return nil
}

// Making runs work as the one command that makes a story's work tree.
func Making(ctx context.Context, p *project.Project, id string, work func() error) error {
	unlock, err := p.Repo.LockNewWorktree(id, project.LockPatience)
	if err != nil {
		return err
	}
	defer unlock()
	_, again := readUnready(p, id)
	if !again {
		if err := saveUnready(p, id, unready{}); err != nil {
			return err
		}
	}
	err = work()
	// After an interrupt, a second try that fails, or an event that is only half shown, there is more to do.
	progress, _ := readUnready(p, id)
	_, noJournal := os.Stat(journal.Path(p.Repo))
	if err != nil && (ctx.Err() != nil || !progress.Filled && (again || noJournal == nil)) {
		return err
	}
	return cmp.Or(err, os.RemoveAll(unreadyPath(p, id)))
}

// Awaited returns an open story whose work tree was begun and not completed.
func Awaited(p *project.Project, id string) (story.State, bool) {
	if story.CheckID(id) != nil {
		return story.State{}, false
	}
	progress, found := readUnready(p, id)
	if !found {
		return story.State{}, false
	}
	state, err := story.Load(p.Store, id)
	if err != nil || state.Status != story.Open {
		return state, false
	}
	dir, _ := p.Repo.CheckedOut(state.Branch)
	return state, dir == "" || sameFolder(dir, progress.Path)
}

// WarnOfUnready names the command that completes each work tree that a killed command left.
func WarnOfUnready(p *project.Project) {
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
		if _, awaits := Awaited(p, id); !awaits {
			_ = os.Remove(unreadyPath(p, id)) // The next command tries again.
		} else {
			p.Observer.Warn("the work tree of story %s is not ready, as its start was cut short. Fix: git pf start %[1]s --worktree", id)
		}
		unlock()
	}
}

// Ensure gives an open story a work tree, if none has its branch, or completes the one that was begun.
func Ensure(ctx context.Context, p *project.Project, id string) error {
	state, err := p.OpenStory(id)
	if err != nil {
		return err
	}
	if _, awaits := Awaited(p, state.ID); !awaits {
		if dir, err := p.Repo.CheckedOut(state.Branch); dir != "" || err != nil {
			return err
		}
	}
	_, err = Complete(ctx, p, state)
	return err
}

// Complete makes what a killed start left of a story's work tree.
func Complete(ctx context.Context, p *project.Project, state story.State) (path string, err error) {
	config, _, err := p.ConfigFor(state)
	if err != nil {
		return "", err
	}
	err = Making(ctx, p, state.ID, func() error {
		path, err = Open(ctx, p, state, config)
		return err
	})
	return path, err
}

// Open checks a story's branch out and sets it up, going on from where an earlier try ended.
func Open(ctx context.Context, p *project.Project, state story.State, config policy.Config) (string, error) {
	progress, _ := readUnready(p, state.ID)
	if !progress.Filled || !gitstate.IsWorktree(progress.Path) {
		var err error
		if progress.Path, err = fillWorktree(p, state, progress.Path); err != nil {
			return "", err
		}
		if err := errors.Join(ctx.Err(), saveUnready(p, state.ID, unready{Path: progress.Path, Filled: ctx.Err() == nil})); err != nil {
			return "", err
		}
	}
	there, err := project.Open(progress.Path, p.Observer, p.Version)
	if err != nil {
		return "", err
	}
	defer there.Close()
	return progress.Path, setUp(ctx, there, state.ID, config)
}
