package own

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/sessions"
)

// movesSince looks back from where the mark was, since git gc drops a reflog's old entries.
func (p Present) movesSince(mark sessions.Mark) []gitstate.Sighting {
	at := min(mark.Moves, len(p.moves))
	for at > 0 && p.moves[at-1] != mark.LastMove {
		at--
	}
	return p.moves[at:]
}

// writesCommit is true of a move to a commit that was written here, rather than fetched, merged or copied.
func writesCommit(move gitstate.Sighting) bool {
	action, _, _ := strings.Cut(move.Reason, ":")
	return slices.Contains([]string{"commit", "commit (amend)", "commit (initial)", "revert", "am"}, action)
}

// rewritesCommit is true where a rebase gave a commit another message, by which it can no longer be known.
func rewritesCommit(move gitstate.Sighting) bool {
	action, _, _ := strings.Cut(move.Reason, ":")
	return strings.HasSuffix(action, "(squash)") || strings.HasSuffix(action, "(reword)")
}

// ResolvedOnto returns the commit onto which conflicts were first resolved after a mark, if HEAD still builds on it.
func (p Present) ResolvedOnto(mark sessions.Mark) (_ gitstate.Commit, found bool) {
	for _, move := range p.movesSince(mark) {
		action, _, _ := strings.Cut(move.Reason, ":")
		if action != "commit (merge)" && action != "commit (cherry-pick)" && !strings.HasSuffix(action, "(continue)") {
			continue
		}
		commit, err := p.repo.Commit(string(move.Tip))
		if err != nil || len(commit.Parents) == 0 {
			continue
		}
		// A merge's last parent is what came in.
		if onto, err := p.repo.Commit(string(commit.Parents[len(commit.Parents)-1])); err == nil {
			if reached, _ := p.repo.IsAncestor(onto.ID, p.Head); reached {
				return onto, true
			}
		}
	}
	return gitstate.Commit{}, false
}

// signature is what a rebase or a cherry-pick leaves of a commit.
func signature(commit gitstate.Commit) string { return commit.Author + "\n" + commit.Message }

// withoutOwnCommits returns HEAD's tree with the commits that the moves wrote undone, and the newest commits that build on none of them.
func (p Present) withoutOwnCommits(earlier []gitstate.OID, moves []gitstate.Sighting) (tree gitstate.OID, others []gitstate.OID, err error) {
	written := map[string]bool{}
	for _, move := range moves {
		if writesCommit(move) || rewritesCommit(move) && len(written) > 0 {
			commit, err := p.repo.Commit(string(move.Tip))
			if err != nil {
				return "", nil, err
			}
			written[signature(commit)] = true
		}
	}
	var commits []gitstate.Commit
	if len(written) > 0 {
		if commits, err = p.repo.Commits(p.Head, earlier...); err != nil {
			return "", nil, err
		}
	}
	buildsOnOwn := map[gitstate.OID]bool{}
	for _, commit := range commits {
		theirs := slices.DeleteFunc(slices.Clone(commit.Parents), func(id gitstate.OID) bool { return buildsOnOwn[id] })
		if written[signature(commit)] || len(theirs) < len(commit.Parents) {
			buildsOnOwn[commit.ID], others = true, append(others, theirs...)
		}
	}
	if !buildsOnOwn[p.Head] {
		others = []gitstate.OID{p.Head}
	}
	slices.Sort(others)
	tree, err = p.repo.TreeOf(p.Head)
	for _, commit := range slices.Backward(commits) {
		if err == nil && written[signature(commit)] {
			var before gitstate.OID
			if before, err = p.repo.TreeBefore(commit); err == nil {
				tree, err = p.replay(commit.Tree, before, tree)
			}
		}
	}
	return tree, slices.Compact(others), err
}

// carry brings a mark's content along to theirs, the tree that others have committed by now.
func (p Present) carry(mark sessions.Mark, theirs gitstate.OID) (gitstate.OID, error) {
	committed, err := p.repo.EmptyTree()
	if mark.Head != "" {
		committed, err = p.repo.TreeOf(mark.Head)
	}
	if err != nil {
		return "", err
	}
	base, err := p.replay(committed, theirs, mark.Tree)
	if err != nil {
		return "", err
	}
	// A file that is as it was, or as others committed it, is not the agent's work: a stash or a soft reset leaves such files.
	var differences [3]map[string]gitstate.File
	for i, from := range []gitstate.OID{base, mark.Tree, theirs} {
		if differences[i], err = p.differences(from, p.Tree); err != nil {
			return "", err
		}
	}
	var untouched []gitstate.File
	for path, file := range differences[0] {
		if differences[1][path].Path == "" || differences[2][path].Path == "" {
			untouched = append(untouched, file)
		}
	}
	return p.repo.TreeWith(base, untouched)
}

// withUnstashed takes into a base the files that are now just as a stash changed them.
func (p Present) withUnstashed(base, stash gitstate.OID) (gitstate.OID, error) {
	entry, err := p.repo.Commit(string(stash))
	if err != nil || len(entry.Parents) == 0 {
		return base, nil //nolint:nilerr // It was dropped, and git gc has removed it.
	}
	stashed, err := p.differences(entry.Parents[0], entry.Tree)
	if err != nil {
		return "", err
	}
	// A third parent holds the untracked files.
	if len(entry.Parents) > 2 {
		empty, emptyErr := p.repo.EmptyTree()
		untracked, err := p.differences(empty, entry.Parents[2])
		if err := cmp.Or(emptyErr, err); err != nil {
			return "", err
		}
		maps.Copy(stashed, untracked)
	}
	changed, err := p.differences(base, p.Tree)
	if err != nil {
		return "", err
	}
	var files []gitstate.File
	for path, file := range changed {
		if stashed[path] == file {
			files = append(files, file)
		}
	}
	return p.repo.TreeWith(base, files)
}

// replay applies a change to another tree. A file with a conflict is taken whole from the change.
func (p Present) replay(from, to, onto gitstate.OID) (gitstate.OID, error) {
	merged, err := p.repo.Replay(from, to, onto)
	if err != nil || len(merged.Conflicts) == 0 {
		return merged.Tree, err
	}
	wanted, err := p.differences(merged.Tree, to)
	if err != nil {
		return "", err
	}
	var files []gitstate.File
	for _, path := range merged.Conflicts {
		if file, differs := wanted[path]; differs {
			files = append(files, file)
		}
	}
	return p.repo.TreeWith(merged.Tree, files)
}

// differences maps each path that differs to its file in the second tree, which has no ID where it is gone.
func (p Present) differences(from, to gitstate.OID) (map[string]gitstate.File, error) {
	changes, err := p.repo.Diff(from, to)
	files := map[string]gitstate.File{}
	for _, change := range changes {
		if old := change.Old.Path; old != "" && files[old].ID == "" {
			files[old] = gitstate.File{Path: old}
		}
		if change.New.Path != "" {
			files[change.New.Path] = change.New
		}
	}
	return files, err
}
