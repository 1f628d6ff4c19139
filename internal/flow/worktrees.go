package flow

import (
	"path/filepath"
	"slices"
	"strings"

	"gitpf/branching"
	"gitpf/gitstate"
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

// Worktrees lists the work trees, the main one first.
func (p *Project) Worktrees() ([]Worktree, error) {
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

// worktreeOf returns the work tree that has a story's branch checked out, or nil.
func (p *Project) worktreeOf(summary story.Summary) (*Worktree, error) {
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

// RemoveWorktree removes a linked work tree, named by its story or path. It never
// drops what exists only there, and deletes the branch only if its story has landed.
func (p *Project) RemoveWorktree(name string) (Worktree, error) {
	all, err := p.Worktrees()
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
	home, err := Open(all[0].Path, p.Observer, p.Version)
	if err != nil {
		return worktree, err
	}
	defer home.Close()
	return worktree, home.locked(func() error {
		if err := home.removeLinked(worktree.Path); gitstate.Refused(err) {
			return refusal.New("WORKTREE_IN_USE", "%v", err).WithFix("mend that, then git pf worktree remove %s", refusal.ShellWord(name))
		} else if err != nil || worktree.Story == "" {
			return err
		}
		return home.dropLandedBranch(worktree.Story)
	})
}

// removeLinked is called on the main work tree, with the lock held.
func (p *Project) removeLinked(path string) error {
	all, err := p.Repo.Worktrees()
	at := slices.IndexFunc(all, func(w gitstate.Worktree) bool { return w.Path == path })
	if err != nil || at < 0 {
		return err
	}
	if all[at].Locked {
		return refusal.New("WORKTREE_IN_USE", "%s is locked", path).WithFix("git worktree unlock %s", refusal.ShellWord(path))
	}
	own, err := p.requireNothingToLose(all[at])
	if err != nil {
		return err
	}
	if err := p.setAside(path, own); err != nil {
		return err
	}
	err = p.Repo.RemoveWorktree(path)
	if gitstate.Refused(err) && strings.Contains(err.Error(), "containing submodules") {
		return p.Repo.DiscardWorktree(path)
	}
	return err
}

func (p *Project) dropLandedBranch(id string) error {
	state, err := story.Load(p.store, id)
	if err != nil || state.Landing == nil || state.Landing.Commit == "" || state.Shared {
		return err
	}
	for _, event := range state.Events {
		if event.Kind == story.Finished && event.Content != nil {
			return p.dropBranch(write{Branch: state.Branch, DropAt: event.Content.Commit})
		}
	}
	return nil
}
