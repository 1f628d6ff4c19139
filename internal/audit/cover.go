package audit

import (
	"errors"
	"slices"

	"gitpf/branching"
	"gitpf/gitstate"
)

// span is content that approvals cover: one story's, or those of a squashed shared branch.
type span struct {
	stories []*record
	branching.Change
	// files is set where the span's commits have others between them.
	files []gitstate.FileChange
	last  gitstate.OID
}

// loose is a commit that no approval was found for, and the story that it seems to belong to, or nil.
type loose struct {
	gitstate.Step
	story *record
}

func (a *auditor) finder() branching.Finder {
	return branching.Finder{
		Repo:     a.Repo,
		ByPaths:  func(paths string) []*branching.Approved { return approvals(a.load(a.byPaths[paths])) },
		ByCommit: func(commit gitstate.Commit) []*branching.Approved { return approvals(a.namedBy(commit)) },
	}
}

// cover accounts for what tip adds to from, along tip's first parents.
func (a *auditor) cover(from, tip gitstate.OID) error {
	line, err := a.Repo.Line(tip, from, a.Start)
	if err != nil || len(line) == 0 || a.visited[tip] {
		return err
	}
	a.visited[tip] = true
	if slices.ContainsFunc(line, isMerge) {
		if whole, err := a.coverWhole(from, line); whole || err != nil {
			return err
		}
	}

	var rest []loose
	var current *record
	for i := 0; i < len(line); {
		current = a.storyAt(line[i].Commit, current)
		if len(line[i].Files) == 0 {
			i++
			continue
		}
		length, err := a.coverPrefix(line[i:])
		if err != nil {
			return err
		}
		if length > 0 {
			current, i = a.spans[len(a.spans)-1].stories[0], i+length
			// What follows a story that is done is no longer that story's.
			if current.Landing != nil {
				current = nil
			}
			continue
		}
		unexplained, err := a.coverMerge(line[i])
		if err != nil {
			return err
		}
		if len(unexplained.Files) > 0 {
			rest = append(rest, loose{unexplained, current})
		}
		i++
	}
	return a.explain(rest)
}

func isMerge(step gitstate.Step) bool { return len(step.Parents) > 1 }

// storyAt guesses a commit's story: the one it names, or else the open one before it.
func (a *auditor) storyAt(commit gitstate.Commit, before *record) *record {
	named := a.namedBy(commit)
	switch {
	case len(named) == 0 && before != nil && before.Landing != nil:
		return nil
	case len(named) == 0 || slices.Contains(named, before):
		return before
	}
	return named[0]
}

func (a *auditor) accept(s span, steps []gitstate.Step) {
	s.last = steps[len(steps)-1].ID
	a.spans = append(a.spans, s)
}

// coverWhole takes a line as one change. That finds a story into which the target was merged.
func (a *auditor) coverWhole(from gitstate.OID, line []gitstate.Step) (bool, error) {
	last := line[len(line)-1]
	fork, err := a.Repo.MergeBase(last.ID, from, a.Start)
	if errors.Is(err, gitstate.ErrNotFound) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	whole := gitstate.Step{Commit: last.Commit}
	if whole.Before, err = a.Repo.Resolve(string(fork) + "^{tree}"); err != nil || whole.Before == line[0].Before {
		return false, err
	}
	if whole.Files, err = a.Repo.Diff(whole.Before, last.Tree); err != nil {
		return false, err
	}
	approved, _, err := a.finder().Prefix([]gitstate.Step{whole})
	if approved == nil || err != nil {
		return false, err
	}
	a.accept(span{stories: []*record{a.owner(approved)}, Change: branching.Change{From: whole.Before, To: last.Tree}}, line)
	return true, nil
}

// coverPrefix returns how many commits at the start of line are approved as one change.
func (a *auditor) coverPrefix(line []gitstate.Step) (int, error) {
	approved, length, err := a.finder().Prefix(line)
	if err != nil {
		return 0, err
	}
	stories := []*record{a.owner(approved)}
	if approved == nil {
		if stories, err = a.squashedTogether(line[0]); stories == nil {
			return 0, err
		}
		length = 1
	}
	a.accept(span{stories: stories, Change: branching.Change{From: line[0].Before, To: line[length-1].Tree}}, line[:length])
	return length, nil
}

// squashedTogether returns the stories that a commit names if it is the sum of
// their changes, each approved on the files that the one before it left.
func (a *auditor) squashedTogether(step gitstate.Step) ([]*record, error) {
	named := slices.DeleteFunc(a.namedBy(step.Commit), func(r *record) bool { return r.approved == nil })
	for _, first := range named {
		chain := []*record{first}
		for {
			at := slices.IndexFunc(named, func(r *record) bool {
				return r.approved.From == chain[len(chain)-1].approved.To && !slices.Contains(chain, r)
			})
			if at < 0 {
				break
			}
			chain = append(chain, named[at])
		}
		if len(chain) < 2 || len(chain) < len(named) {
			continue
		}
		sum := branching.Approved{Change: branching.Change{From: first.approved.From, To: chain[len(chain)-1].approved.To}}
		if same, err := sum.Matches(a.Repo, branching.Change{From: step.Before, To: step.Tree}, branching.Digest{}); same || err != nil {
			return chain, err
		}
	}
	return nil, nil
}

// coverMerge audits the side that a merge brings in, and returns what the merge
// holds beyond a clean merge of its parents. Any other commit is returned as it is.
func (a *auditor) coverMerge(step gitstate.Step) (gitstate.Step, error) {
	if len(step.Parents) != 2 {
		return step, nil
	}
	fork, err := a.Repo.MergeBase(step.Parents[0], step.Parents[1])
	if errors.Is(err, gitstate.ErrNotFound) {
		return step, nil
	} else if err != nil {
		return step, err
	}
	if err := a.cover(step.Parents[0], step.Parents[1]); err != nil {
		return step, err
	}
	forkTree, forkErr := a.Repo.Resolve(string(fork) + "^{tree}")
	sideTree, sideErr := a.Repo.Resolve(string(step.Parents[1]) + "^{tree}")
	if err := errors.Join(forkErr, sideErr); err != nil {
		return step, err
	}
	clean, err := a.Repo.Replay(forkTree, sideTree, step.Before)
	if err != nil {
		return step, err
	}
	if !clean.Clean && clean.Tree == step.Tree {
		// It committed the conflict markers.
		return step, nil
	}
	step.Before = clean.Tree
	step.Files, err = a.Repo.Diff(clean.Tree, step.Tree)
	return step, err
}
