package branching

import (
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
	trees := func(c gitstate.Commit) (before gitstate.OID, err error) {
		if len(c.Parents) == 0 {
			return repo.EmptyTree()
		}
		return repo.Resolve(string(c.Parents[0]) + "^{tree}")
	}

	// holdsOwn marks the commits that have some of the story's work in them.
	holdsOwn := map[gitstate.OID]bool{}
	var apart []gitstate.OID
	var entangled []gitstate.Commit
	for _, c := range since {
		before, err := trees(c)
		if err != nil {
			return "", "", err
		}
		inherits := slices.ContainsFunc(c.Parents, func(parent gitstate.OID) bool { return holdsOwn[parent] })
		switch {
		case !foreign(c):
			holdsOwn[c.ID] = inherits || before != c.Tree
		case !inherits:
			apart = append(apart, c.ID)
		case len(c.Parents) == 1:
			holdsOwn[c.ID], entangled = true, append(entangled, c)
		default:
			holdsOwn[c.ID] = true
		}
	}
	if len(apart) > 0 {
		commit = apart[len(apart)-1]
	}
	if tree, err = repo.Resolve(string(commit) + "^{tree}"); err != nil {
		return "", "", err
	}
	for _, c := range entangled {
		before, err := trees(c)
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
