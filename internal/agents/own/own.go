// Package own tells an agent's own change from all else that happens to a work tree: what was
// there before, and what a pull, merge, rebase or switch brought. It runs none of the project's code.
package own

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/agents/host"
	"gitpf/internal/checkout"
	"gitpf/internal/inspect"
	"gitpf/internal/sessions"
	"gitpf/internal/text"
	"gitpf/verify"
)

// Present is a work tree as it is now.
type Present struct {
	sessions.Mark
	repo  *gitstate.Repo
	moves []gitstate.Sighting
}

// Look notes the work tree's content.
func Look(repo *gitstate.Repo) (Present, error) {
	head, err := repo.Head()
	if err != nil {
		return Present{}, err
	}
	now := Present{repo: repo, Mark: sessions.Mark{Head: head.Commit}}
	// With no reflog, every commit since a mark counts as the agent's.
	if now.moves, _ = repo.Sightings("HEAD"); len(now.moves) > 0 {
		now.Moves, now.LastMove = len(now.moves), now.moves[len(now.moves)-1]
	}
	now.Stash, _ = repo.Lookup("refs/stash") // What is taken from it then counts as the agent's.
	now.Tree, err = checkout.Keep(repo)
	return now, err
}

// Change leads from BaseTree to Tree, which is the work tree's.
type Change struct {
	BaseTree, Tree gitstate.OID

	repo *gitstate.Repo
	head gitstate.OID
	// others reach every commit that is not the agent's.
	others []gitstate.OID
}

// Since returns what was written in the work tree after a mark, committed or not.
func (p Present) Since(mark sessions.Mark) (Change, error) {
	change, err := p.pastMoves(mark)
	if err == nil && mark.Stash != "" && change.BaseTree != change.Tree {
		change.BaseTree, err = p.withUnstashed(change.BaseTree, mark.Stash)
	}
	return change, err
}

func (p Present) pastMoves(mark sessions.Mark) (Change, error) {
	change := Change{BaseTree: mark.Tree, Tree: p.Tree, repo: p.repo, head: p.Head}
	if mark.Head != "" {
		change.others = []gitstate.OID{mark.Head}
	}
	moves := p.movesSince(mark)
	if !slices.ContainsFunc(moves, func(move gitstate.Sighting) bool { return !writesCommit(move) }) {
		return change, nil
	}
	theirs, others, err := p.withoutOwnCommits(change.others, moves)
	if err != nil {
		return change, err
	}
	change.others = others
	change.BaseTree, err = p.carry(mark, theirs)
	return change, err
}

// Base returns a commit of BaseTree, such that what HEAD adds to it is the agent's commits.
func (c Change) Base() (gitstate.OID, error) { return c.repo.StandIn(c.BaseTree, c.others) }

// NeedsTests is false for a change of nothing but prose, comments, by-products, and the settings of git pf and of hosts.
func (c Change) NeedsTests() (bool, error) {
	if c.BaseTree == c.Tree {
		return false, nil
	}
	change, err := inspect.Between(c.repo, c.BaseTree, c.Tree)
	if err != nil {
		return false, err
	}
	parts, err := verify.Split(change)
	return slices.ContainsFunc(parts, func(part verify.Part) bool {
		return (part.Code || part.Test || part.Inline) && (!isSetting(part.OldPath) || !isSetting(part.NewPath)) && !c.isByProduct(part)
	}), err
}

// OnlyDiscards reports whether the change does no more than put uncommitted files back as others committed them.
func (c Change) OnlyDiscards() bool {
	if !slices.Equal(c.others, []gitstate.OID{c.head}) {
		return false
	}
	p := Present{repo: c.repo}
	changed, changedErr := p.differences(c.BaseTree, c.Tree)
	uncommitted, uncommittedErr := p.differences(c.head, c.Tree)
	for name := range changed {
		if _, found := uncommitted[name]; found {
			return false
		}
	}
	return changedErr == nil && uncommittedErr == nil
}

// isByProduct knows what a build, a test run or a file browser leaves where git does not ignore it.
func (c Change) isByProduct(part verify.Part) bool {
	name := cmp.Or(part.NewPath, part.OldPath)
	if part.Test || part.OldPath != "" && part.OldPath != name {
		return false
	}
	if committed, err := c.repo.Lookup(gitstate.FileName(cmp.Or(c.head, c.BaseTree), name)); committed != "" || err != nil {
		return false
	}
	if among(".log .out .pyc .swp .tsbuildinfo", path.Ext(name)) || among(".coverage coverage.xml lcov.info", path.Base(name)) {
		return true
	}
	data, err := c.repo.Blob(gitstate.FileName(c.Tree, name), verify.MaxFileSize)
	// A compiled program is often too large to read, as no source file is.
	return errors.Is(err, gitstate.ErrTooLarge) && path.Ext(name) == "" || err == nil && text.IsBinary(string(text.UTF8(data)))
}

func isSetting(name string) bool {
	return name == "" || strings.HasPrefix(name, ".pf/") || slices.Contains(host.SettingsPaths(), name)
}
