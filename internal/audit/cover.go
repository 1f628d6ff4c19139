package audit

import (
	"slices"

	"gitpf/branching"
	"gitpf/gitstate"
)

// span is content that approvals cover: one story's, those of a squashed shared branch, or a pull request's.
type span struct {
	stories []*record
	pull    *approvedPull
	branching.Change
	files []gitstate.FileChange
	// after is the commit that the span follows, and onto the one that its line is merged into.
	after, onto, last gitstate.OID
}

func (a *auditor) finder() branching.Finder {
	return branching.Finder{
		Repo:     a.Repo,
		Scale:    a.scale,
		Known:    a.knownPaths(),
		ByPaths:  func(paths string) []*branching.Approved { return approvals(a.approving(paths)) },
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
	fork, err := a.caughtUp(from, line)
	if err != nil {
		return err
	} else if fork.ID == "" {
		return a.coverLine(from, line, nil)
	}
	if whole, err := a.coverWhole(from, fork, line); whole || err != nil {
		return err
	}
	catchUps, err := a.catchUps(from, line)
	if err != nil {
		return err
	}
	return a.coverLine(from, line, catchUps)
}

func (a *auditor) coverLine(from gitstate.OID, line []gitstate.Step, catchUps map[gitstate.OID]gitstate.Commit) error {
	catchesUp := func(step gitstate.Step) bool { return catchUps[step.ID].ID != "" }
	var rest []loose
	var current *record
	search, end, hosted := a.finder().In(line), 0, a.askAbout(from, line)
	for i := 0; i < len(line); {
		if hosted.isTaken(i) {
			if s, ends := hosted.spans[i]; ends {
				a.spans = append(a.spans, s)
			}
			current, i = nil, i+1
			continue
		}
		current = a.storyAt(line[i].Commit, current)
		if len(line[i].Files) == 0 && !catchesUp(line[i]) {
			i++
			continue
		}
		// No story's run of commits reaches past a merge of the target, or into a pull request's.
		for end = max(end, i); end < len(line) && !catchesUp(line[end]) && !hosted.isTaken(end); {
			end++
		}
		length, err := a.coverPrefix(from, search, i, end)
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
		wanted := len(a.wanted)
		unexplained, err := a.coverMerge(line[i], catchUps[line[i].ID])
		if err != nil {
			return err
		} else if len(a.wanted) > wanted {
			a.wanted[line[i].ID] = true
		}
		if len(unexplained.Files) > 0 && len(catchUps) == 0 {
			own, length, err := a.coverResolved(from, line, i)
			if err != nil {
				return err
			} else if length > 0 {
				rest = slices.DeleteFunc(rest, func(l loose) bool { return own[l.ID] })
				i += length
				continue
			}
		}
		if len(unexplained.Files) > 0 {
			rest = append(rest, loose{unexplained, current})
		}
		i++
	}
	return a.explain(from, rest)
}

// storyAt guesses a commit's story: the one it names, or else the open one before it.
func (a *auditor) storyAt(commit gitstate.Commit, before *record) *record {
	named := a.namedBy(commit)
	switch {
	case len(named) == 0 && before != nil && (before.Landing != nil || !before.HasBegun()):
		return nil
	case len(named) == 0 || slices.Contains(named, before):
		return before
	}
	return named[0]
}

// accept takes a change, made by the given steps, as approved in the given stories.
func (a *auditor) accept(stories []*record, change branching.Change, onto gitstate.OID, steps []gitstate.Step) (err error) {
	s := span{stories: stories, Change: change, onto: onto, last: steps[len(steps)-1].ID}
	if len(steps[0].Parents) > 0 {
		s.after = steps[0].Parents[0]
	}
	s.files, err = a.Repo.Diff(change.From, change.To)
	a.spans = append(a.spans, s)
	return err
}

// coverPrefix returns how many commits from start on, and before end, are approved as one change.
func (a *auditor) coverPrefix(from gitstate.OID, search *branching.Search, start, end int) (int, error) {
	line := search.Line[start:end]
	if len(line) == 0 {
		return 0, nil
	}
	approved, length, err := search.Prefix(start, end)
	if err != nil {
		return 0, err
	}
	stories := []*record{a.owner(approved)}
	if approved == nil {
		if stories, err = a.squashedTogether(line[0]); stories == nil || err != nil {
			return 0, err
		}
		length = 1
	}
	return length, a.accept(stories, branching.Change{From: line[0].Before, To: line[length-1].Tree}, from, line[:length])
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
