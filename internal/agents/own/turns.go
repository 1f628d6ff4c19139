package own

import (
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/sessions"
)

// AfterOthers takes all that has changed since a watch was settled into its base. What the agent
// owes stays its own, in the files that nobody has touched since, unless others have committed meanwhile.
func (p Present) AfterOthers(watch sessions.Watch) sessions.Watch {
	was := watch.Settled
	watch.Settled = p.Mark
	switch {
	case was.Tree == "" || p.committedSince(was):
		watch.Began, watch.Owed = p.Mark, sessions.Span{}
	case was.Tree != p.Tree:
		watch.Began = p.Mark
		// Once git gc has removed what was owed, the person's notice of it must do.
		if tree, err := p.without(watch.Owed); err == nil {
			watch.Began.Tree = tree
		}
	case was.Stash != p.Stash:
		watch.Began.Stash = p.Stash
	}
	return watch
}

// committedSince is false of an empty commit, such as one that only waives a finding.
func (p Present) committedSince(mark sessions.Mark) bool {
	if mark.Head == p.Head {
		return false
	}
	before, _ := p.repo.TreeOf(mark.Head)
	now, _ := p.repo.TreeOf(p.Head)
	return before != now
}

// without undoes a change in the files that are still as it left them.
func (p Present) without(change sessions.Span) (gitstate.OID, error) {
	if change == (sessions.Span{}) {
		return p.Tree, nil
	}
	undone, err := p.differences(change.To, change.From)
	if err != nil {
		return "", err
	}
	touched, err := p.differences(change.To, p.Tree)
	if err != nil {
		return "", err
	}
	var files []gitstate.File
	for path, file := range undone {
		if _, found := touched[path]; !found {
			files = append(files, file)
		}
	}
	return p.repo.TreeWith(p.Tree, files)
}

// Left is a branch on which code was committed after From, and which HEAD does not reach.
type Left struct {
	Branch string
	From   gitstate.OID
	Tip    gitstate.Commit
}

// LeftSince lists the branches that were committed to and then left, after a mark.
func (p Present) LeftSince(mark sessions.Mark) (all []Left) {
	at, from := mark.Head, gitstate.OID("")
	for _, move := range p.movesSince(mark) {
		if writesCommit(move) && from == "" {
			from = at
		}
		if switched, found := strings.CutPrefix(move.Reason, "checkout: moving from "); found && from != "" {
			branch, _, _ := strings.Cut(switched, " ")
			if left, found := p.left(branch, from); found && !slices.ContainsFunc(all, func(l Left) bool { return l.Branch == branch }) {
				all = append(all, left)
			}
			from = ""
		}
		at = move.Tip
	}
	return all
}

func (p Present) left(branch string, from gitstate.OID) (_ Left, found bool) {
	tip, err := p.repo.Commit(gitstate.BranchRef(branch))
	if err != nil {
		return Left{}, false
	}
	if reached, _ := p.repo.IsAncestor(tip.ID, p.Head); reached {
		return Left{}, false
	}
	before, _ := p.repo.TreeOf(from)
	needed, err := Change{BaseTree: before, Tree: tip.Tree, repo: p.repo, head: tip.ID}.NeedsTests()
	return Left{Branch: branch, From: from, Tip: tip}, needed || err != nil
}
