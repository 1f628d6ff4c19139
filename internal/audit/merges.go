package audit

import (
	"errors"
	"slices"

	"gitpf/branching"
	"gitpf/gitstate"
)

func isMerge(step gitstate.Step) bool { return len(step.Parents) > 1 }

// caughtUp returns the newest commit of the target's that a line has merged in, if that brought any change.
func (a *auditor) caughtUp(from gitstate.OID, line []gitstate.Step) (gitstate.Commit, error) {
	if !slices.ContainsFunc(line, isMerge) {
		return gitstate.Commit{}, nil
	}
	fork, err := a.fork(line[len(line)-1].ID, from, a.Start)
	if fork.Tree == line[0].Before {
		return gitstate.Commit{}, err
	}
	return fork, err
}

// fork gives an empty commit where there is no common history.
func (a *auditor) fork(one gitstate.OID, others ...gitstate.OID) (gitstate.Commit, error) {
	id, err := a.Repo.MergeBase(one, others...)
	if errors.Is(err, gitstate.ErrNotFound) {
		return gitstate.Commit{}, nil
	} else if err != nil {
		return gitstate.Commit{}, err
	}
	return a.Repo.Commit(string(id))
}

// catchUps finds the merges that bring the target's commits into a line, and the newest that each brings.
// What such a merge leaves out is undone on the target, though its first parent shows no change.
func (a *auditor) catchUps(from gitstate.OID, line []gitstate.Step) (map[gitstate.OID]gitstate.Commit, error) {
	found := map[gitstate.OID]gitstate.Commit{}
	var had gitstate.OID
	if len(line[0].Parents) > 0 {
		had = line[0].Parents[0]
	}
	for _, step := range line {
		if !isMerge(step) {
			continue
		}
		fork, err := a.fork(step.ID, from, a.Start)
		if err != nil {
			return nil, err
		}
		if fork.ID != had {
			found[step.ID], had = fork, fork.ID
		}
	}
	return found, nil
}

// coverWhole takes a line as one change to fork. That finds a story into which the target was merged.
func (a *auditor) coverWhole(from gitstate.OID, fork gitstate.Commit, line []gitstate.Step) (bool, error) {
	whole, err := a.against(fork.Tree, line[len(line)-1])
	if err != nil || len(whole.Files) == 0 {
		return err == nil, err
	}
	approved, _, err := a.finder().Prefix([]gitstate.Step{whole})
	if approved == nil || err != nil {
		return false, err
	}
	whole.Parents = []gitstate.OID{fork.ID}
	return true, a.accept([]*record{a.owner(approved)}, branching.Change{From: whole.Before, To: whole.Tree}, from, []gitstate.Step{whole})
}

// coverResolved finds a story that merged the target in at line[at], resolved a conflict, and then
// became the target by a fast-forward. Its change is to the merge's second parent. It returns the
// story's commits before the merge, and how many follow from the merge on.
func (a *auditor) coverResolved(from gitstate.OID, line []gitstate.Step, at int) (own map[gitstate.OID]bool, length int, err error) {
	merge := line[at]
	if len(merge.Parents) != 2 {
		return nil, 0, nil
	}
	fork, err := a.fork(merge.Parents[0], merge.Parents[1])
	first := slices.IndexFunc(line[:at], func(step gitstate.Step) bool { return len(step.Parents) > 0 && step.Parents[0] == fork.ID })
	if err != nil || first < 0 {
		return nil, 0, err
	}
	side, err := a.Repo.Commit(string(merge.Parents[1]))
	if err != nil {
		return nil, 0, err
	}
	if merge, err = a.against(side.Tree, merge); err != nil {
		return nil, 0, err
	}
	merge.Parents, own = []gitstate.OID{side.ID}, map[gitstate.OID]bool{}
	for _, step := range line[first:at] {
		own[step.ID] = true
	}
	rest := slices.Concat([]gitstate.Step{merge}, line[at+1:])
	length, err = a.coverPrefix(from, a.finder().In(rest), 0, len(rest))
	return own, length, err
}

// coverMerge audits the side that a merge brings in, and returns what the merge holds beyond
// a clean merge of its parents. Where there is no such merge to compare with, it returns the
// step against the target's commit that it brings, or else as it is.
func (a *auditor) coverMerge(step gitstate.Step, brings gitstate.Commit) (gitstate.Step, error) {
	if len(step.Parents) == 2 {
		if clean, err := a.mergeParents(step, brings.ID); err != nil {
			return step, err
		} else if clean.Clean || clean.Tree != "" && clean.Tree != step.Tree {
			return a.against(clean.Tree, step)
		}
	}
	if brings.ID != "" {
		return a.against(brings.Tree, step)
	}
	return step, nil
}

func (a *auditor) mergeParents(step gitstate.Step, onTarget gitstate.OID) (gitstate.Merged, error) {
	fork, err := a.fork(step.Parents[0], step.Parents[1])
	if err != nil || fork.ID == "" {
		return gitstate.Merged{}, err
	}
	side, err := a.Repo.Commit(string(step.Parents[1]))
	if err != nil {
		return gitstate.Merged{}, err
	}
	if side.ID != onTarget {
		if err := a.cover(step.Parents[0], side.ID); err != nil {
			return gitstate.Merged{}, err
		}
	}
	return a.Repo.Replay(fork.Tree, side.Tree, step.Before)
}

// against gives a step as a change to another tree than its first parent's.
func (a *auditor) against(tree gitstate.OID, step gitstate.Step) (_ gitstate.Step, err error) {
	if step.Before, step.Files = tree, nil; tree != step.Tree {
		step.Files, err = a.Repo.Diff(tree, step.Tree)
	}
	return step, err
}
