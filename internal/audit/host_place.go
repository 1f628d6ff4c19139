package audit

import (
	"slices"
	"strconv"

	"gitpf/branching"
	"gitpf/gitstate"
	"gitpf/internal/forge"
	"gitpf/internal/refusal"
)

// shown is the change that a pull request showed at one of its commits.
type shown struct {
	branching.Change
	base, commit gitstate.OID
	files        []gitstate.FileChange
}

// shownAt gives what a commit adds to the target, which the other commits stand for.
func (a *auditor) shownAt(commit gitstate.OID, target ...gitstate.OID) (s shown, err error) {
	base, err := a.fork(commit, target...)
	if err != nil {
		return s, err
	}
	s.base, s.commit, s.From = base.ID, commit, base.Tree
	if base.ID == "" {
		if s.From, err = a.Repo.EmptyTree(); err != nil {
			return s, err
		}
	}
	if s.To, err = a.Repo.TreeOf(commit); err != nil {
		return s, err
	}
	s.files, err = a.Repo.Diff(s.From, s.To)
	return s, err
}

// measure says whether what landed is what was shown.
type measure func(s shown, landed branching.Change) (bool, error)

// isSame is the measure of every approval.
func (a *auditor) isSame(s shown, landed branching.Change) (bool, error) {
	files, err := a.Repo.Diff(landed.From, landed.To)
	if err != nil {
		return false, err
	}
	approved := branching.Approved{Change: s.Change, Digest: branching.DigestOf(s.files)}
	return approved.Matches(a.Repo, landed, branching.DigestOf(files))
}

// isMergeOf also takes the plain merge of the reviewer's commit, which differs only where the target already had some of the change.
func (a *auditor) isMergeOf(s shown, landed branching.Change) (bool, error) {
	if same, err := a.isSame(s, landed); same || err != nil {
		return same, err
	}
	merged, err := a.Repo.Replay(s.From, s.To, landed.From)
	return merged.Clean && merged.Tree == landed.To, err
}

// place is the steps of a line that a pull request made, and the commit that they change.
type place struct {
	first, last int
	onto        gitstate.Commit
	shown       shown
}

// locate finds the steps that add up to what a pull request showed at a commit, or returns nil.
// A merged one ends where the host says, so its approval cannot be used twice.
func (a *auditor) locate(l *hostLine, pull forge.Pull, seen gitstate.OID) (*place, error) {
	last := l.endOf(pull)
	if last >= 0 && l.steps[last].ID == pull.Tip {
		return a.locateOwn(l, pull, seen, last)
	}
	target, ends := l.from, []int{last}
	if last < 0 {
		// In a merge queue, only content tells which commits are this pull request's.
		ends = nil
		for i := range slices.Backward(l.steps) {
			ends = append(ends, i)
		}
	} else if parents := l.steps[last].Parents; len(parents) > 0 {
		target = parents[0]
	}
	s, err := a.shownAt(seen, target, a.Start)
	if err != nil {
		return nil, err
	}
	if last < 0 {
		return a.locateByWeight(l, s, ends)
	}
	if found, err := a.tryRun(l, s, last, last, a.isSame); found != nil || err != nil {
		return found, err
	}
	if found, err := a.locateByWeight(l, s, ends); found != nil || err != nil {
		return found, err
	}
	// This comes last, since it would take the last commit of a rebase for the whole.
	return a.tryRun(l, s, last, last, a.isMergeOf)
}

// locateOwn is for the pull request's own commits, as its CI check or a fast-forward has them. They do not show where they begin.
func (a *auditor) locateOwn(l *hostLine, pull forge.Pull, seen gitstate.OID, last int) (*place, error) {
	target := []gitstate.OID{l.from, a.Start}
	if pull.Landed == pull.Tip && pull.State == forge.Merged {
		if pull.Onto == "" {
			return nil, refusal.CannotCheck("NO_PULL_BASE", "the host does not say where pull request %d begins", pull.Number).WithFix("audit a range that starts after it")
		} else if err := a.obtain(pull, pull.Onto); err != nil {
			return nil, err
		}
		target = append(target, pull.Onto)
	}
	onto, err := a.fork(pull.Tip, target...)
	if err != nil || onto.ID == "" {
		return nil, err
	}
	own, err := a.Repo.Commits(pull.Tip, onto.ID)
	if err != nil {
		return nil, err
	}
	first := last + 1
	for _, commit := range own {
		if at, inLine := l.index[commit.ID]; inLine {
			first = min(first, at)
		}
	}
	s, err := a.shownAt(seen, target...)
	if err != nil || first > last {
		return nil, err
	}
	return a.try(l, place{first, last, onto, s}, a.isSame)
}

// locateByWeight tries the runs of commits that weigh what the change does, as a rebase leaves them.
func (a *auditor) locateByWeight(l *hostLine, s shown, ends []int) (*place, error) {
	const mostTries = 6
	want, err := a.weigh(s.files)
	for i := len(l.weights) - 1; err == nil && i < len(l.steps); i++ {
		var weight uint64
		weight, err = a.weigh(l.steps[i].Files)
		l.weights = append(l.weights, l.weights[i]+weight)
	}
	if err != nil {
		return nil, err
	}
	tries := 0
	for _, last := range ends {
		if len(ends) > 1 && len(l.steps[last].Files) == 0 {
			continue
		}
		for first := last; first >= 0 && tries < mostTries && !l.isTaken(first); first-- {
			if len(l.steps[first].Files) == 0 || l.weights[last+1]-l.weights[first] != want {
				continue
			}
			tries++
			if found, err := a.tryRun(l, s, first, last, a.isSame); found != nil || err != nil {
				return found, err
			}
		}
	}
	return nil, nil
}

func (a *auditor) weigh(files []gitstate.FileChange) (uint64, error) {
	weight, err := a.scale.Weigh(files)
	if err != nil {
		return 0, err
	}
	return strconv.ParseUint(weight, 16, 64)
}

func (a *auditor) tryRun(l *hostLine, s shown, first, last int, fits measure) (*place, error) {
	step := l.steps[first]
	if len(step.Parents) == 0 {
		return nil, nil
	}
	return a.try(l, place{first, last, gitstate.Commit{ID: step.Parents[0], Tree: step.Before}, s}, fits)
}

func (a *auditor) try(l *hostLine, p place, fits measure) (*place, error) {
	for i := p.first; i <= p.last; i++ {
		if l.isTaken(i) {
			return nil, nil
		}
	}
	end := l.steps[p.last]
	if same, err := fits(p.shown, branching.Change{From: p.onto.Tree, To: end.Tree}); !same || err != nil {
		return nil, err
	}
	// A merge among the steps may bring in commits of the target, and would undo what it left out of them.
	if slices.ContainsFunc(l.steps[p.first:p.last+1], isMerge) {
		brought, err := a.fork(end.ID, l.from, a.Start)
		if err != nil || brought.ID == "" {
			return nil, err
		}
		if had, err := a.Repo.IsAncestor(brought.ID, p.onto.ID); !had || err != nil {
			return nil, err
		}
	}
	return &p, nil
}
