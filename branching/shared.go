package branching

import (
	"errors"
	"slices"

	"gitpf/gitstate"
)

// SharedBase finds the base of a story on a shared branch: where it started, with
// all that others have added since. foreign tells their commits. If they built on
// the story's own commits, no commit has that content, and tree is a new one.
func SharedBase(repo *gitstate.Repo, start, head gitstate.OID, foreign func(gitstate.Commit) bool) (commit, tree gitstate.OID, err error) {
	if commit, err = repo.MergeBase(head, start); err != nil {
		return "", "", err
	}
	since, err := repo.Commits(head, commit)
	if err != nil {
		return "", "", err
	}

	// holdsOwn marks the commits that have some of the story's work in them.
	holdsOwn := map[gitstate.OID]bool{}
	apart := map[gitstate.OID]bool{}
	var entangled []gitstate.Commit
	for _, c := range since {
		before, err := repo.TreeBefore(c)
		if err != nil {
			return "", "", err
		}
		inherits := slices.ContainsFunc(c.Parents, func(parent gitstate.OID) bool { return holdsOwn[parent] })
		switch {
		case !foreign(c):
			holdsOwn[c.ID] = inherits || before != c.Tree
		case !inherits:
			apart[c.ID] = true
		case len(c.Parents) == 1:
			holdsOwn[c.ID], entangled = true, append(entangled, c)
		default:
			holdsOwn[c.ID] = true
		}
	}
	if commit, tree, err = combine(repo, latest(commit, since, apart)); err != nil {
		return "", "", err
	}
	for _, c := range entangled {
		before, err := repo.TreeBefore(c)
		if err != nil {
			return "", "", err
		}
		// A commit that rewrites the story's own lines cannot be told apart from it, and is reviewed with it.
		if merged, err := repo.Replay(before, c.Tree, tree); err != nil {
			return "", "", err
		} else if merged.Clean {
			tree = merged.Tree
		}
	}
	return commit, tree, nil
}

// latest lists those of start and the chosen commits after it that no chosen one builds on, oldest first.
func latest(start gitstate.OID, since []gitstate.Commit, chosen map[gitstate.OID]bool) []gitstate.OID {
	var tips []gitstate.OID
	builtOn := map[gitstate.OID]bool{}
	for _, c := range slices.Backward(since) {
		if !chosen[c.ID] && !builtOn[c.ID] {
			continue
		}
		if !builtOn[c.ID] {
			tips = append(tips, c.ID)
		}
		for _, parent := range c.Parents {
			builtOn[parent] = true
		}
	}
	if !builtOn[start] {
		tips = append(tips, start)
	}
	slices.Reverse(tips)
	return tips
}

// combine merges lines of others' work, and names the last one that it took. A line
// that conflicts is left out, so that it is reviewed along with its resolution.
func combine(repo *gitstate.Repo, tips []gitstate.OID) (last, tree gitstate.OID, err error) {
	taken := []gitstate.OID{tips[0]}
	if tree, err = repo.TreeOf(tips[0]); err != nil {
		return "", "", err
	}
	for _, tip := range tips[1:] {
		fork, err := repo.MergeBase(tip, taken...)
		if errors.Is(err, gitstate.ErrNotFound) {
			continue
		} else if err != nil {
			return "", "", err
		}
		before, beforeErr := repo.TreeOf(fork)
		after, afterErr := repo.TreeOf(tip)
		if err := errors.Join(beforeErr, afterErr); err != nil {
			return "", "", err
		}
		if merged, err := repo.Replay(before, after, tree); err != nil {
			return "", "", err
		} else if merged.Clean {
			taken, tree = append(taken, tip), merged.Tree
		}
	}
	return taken[len(taken)-1], tree, nil
}
