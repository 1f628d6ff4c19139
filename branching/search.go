package branching

import (
	"cmp"
	"iter"
	"slices"
	"strconv"

	"gitpf/gitstate"
)

// PathSet holds the Paths of digests, in a form that is quick to ask.
type PathSet map[uint64]bool

// NewPathSet leaves out what is no Digest's Paths.
func NewPathSet(all iter.Seq[string]) PathSet {
	set := PathSet{}
	for paths := range all {
		if hash, err := strconv.ParseUint(paths, 16, 64); err == nil {
			set[hash] = true
		}
	}
	return set
}

// Search looks for approved changes at many places in one line. It turns the line into numbers
// once, so that a run of commits which is no approved change is ruled out by a few sums.
type Search struct {
	Line   []gitstate.Step
	finder Finder
	moves  [][]move
	paths  []pathState
	// round counts the calls of Prefix.
	round int
	// weights[i] is the weight of the steps from weighedFrom up to weighedFrom+i.
	weights     []uint64
	weighedFrom int
	ownedRuns   map[*Approved]ownedRun
}

// move takes a path from one content to another, each given by its number.
type move struct{ path, from, to int }

type pathState struct {
	hash uint64
	// first is the content that the path had at the start of that round.
	first, round int
}

// ownedRun is the commits from start up to end, which all say that they belong to a change.
// The last with content ends at lastContent.
type ownedRun struct{ start, end, lastContent int }

// In prepares a search of line.
func (f Finder) In(line []gitstate.Step) *Search {
	s := &Search{
		Line: line, finder: f, moves: make([][]move, len(line)), weights: []uint64{0},
		ownedRuns: map[*Approved]ownedRun{},
	}
	paths, contents := map[string]int{}, map[gitstate.File]int{}
	for i, step := range line {
		for change := range withoutRenames(step.Files) {
			path := number(paths, change.Path())
			if path == len(s.paths) {
				s.paths = append(s.paths, pathState{hash: hashPath(change.Path())})
			}
			s.moves[i] = append(s.moves[i], move{path, number(contents, change.Old), number(contents, change.New)})
		}
	}
	return s
}

func number[K comparable](numbers map[K]int, key K) int {
	if _, known := numbers[key]; !known {
		numbers[key] = len(numbers)
	}
	return numbers[key]
}

// Prefix finds an approved change that the first commits of Line[start:end] add up to, and says how many they are.
func (s *Search) Prefix(start, end int) (found *Approved, length int, err error) {
	end = min(end, start+longestStory)
	if start < s.weighedFrom || start >= s.weighedFrom+len(s.weights) {
		s.weighedFrom, s.weights = start, s.weights[:1]
	}
	guesses, digests, err := s.guessByPaths(start, end)
	if err != nil {
		return nil, 0, err
	}
	for _, approved := range s.finder.ByCommit(s.Line[start].Commit) {
		if approved.merges >= mergesPerApproval {
			continue
		}
		// The target may have renamed a file, so the paths need not be the same.
		length := s.ownedLength(approved, start, end)
		if fits, err := s.weighs(approved, start, start+length); err != nil {
			return nil, 0, err
		} else if fits {
			guesses = append(guesses, guess{approved, length, owned})
		}
	}

	slices.SortStableFunc(guesses, func(a, b guess) int { return cmp.Or(a.rank-b.rank, b.length-a.length) })
	for _, g := range likeliest(guesses) {
		present := Change{From: s.Line[start].Before, To: s.Line[start+g.length-1].Tree}
		if same, err := g.approved.Matches(s.finder.Repo, present, digests[g.length]); same || err != nil {
			return g.approved, g.length, err
		}
	}
	return nil, 0, nil
}

// guessByPaths lists the runs from start that have an approval's paths and weight, and digests them by length.
func (s *Search) guessByPaths(start, end int) (guesses []guess, digests map[int]Digest, err error) {
	var net Net
	inNet := start
	digests = map[int]Digest{}
	for after, candidates := range s.withKnownPaths(start, end) {
		for _, approved := range candidates {
			if fits, err := s.weighs(approved, start, after); err != nil {
				return nil, nil, err
			} else if !fits {
				continue
			}
			length := after - start
			if inNet < after {
				for ; inNet < after; inNet++ {
					net.Add(s.Line[inNet].Files)
				}
				digests[length] = net.Digest()
			}
			switch same := digests[length].Files == approved.Digest.Files; {
			case same && approved.Owns != nil && approved.Owns(s.Line[after-1].Commit):
				guesses = append(guesses, guess{approved, length, exactAndOwned})
			case same:
				guesses = append(guesses, guess{approved, length, exact})
			case s.worthAMerge(approved, s.Line[start].Commit):
				guesses = append(guesses, guess{approved, length, possible})
			}
		}
	}
	return guesses, digests, nil
}

// withKnownPaths gives the end of each run from start that changes the same paths as some approvals, and those.
func (s *Search) withKnownPaths(start, end int) iter.Seq2[int, []*Approved] {
	return func(yield func(int, []*Approved) bool) {
		s.round++
		var changed, askedFor uint64
		var candidates []*Approved
		for i := start; i < end; i++ {
			for _, m := range s.moves[i] {
				path := &s.paths[m.path]
				if path.round != s.round {
					path.first, path.round = m.from, s.round
				}
				if (m.from == path.first) != (m.to == path.first) {
					changed ^= path.hash
				}
			}
			if changed != askedFor {
				if askedFor, candidates = changed, nil; s.finder.Known[changed] {
					candidates = s.finder.ByPaths(formatPaths(changed))
				}
			}
			if len(candidates) > 0 && len(s.moves[i]) > 0 && !yield(i+1, candidates) {
				return
			}
		}
	}
}

// weighs reports whether Line[start:end] has the approval's weight, or the approval has none.
func (s *Search) weighs(approved *Approved, start, end int) (bool, error) {
	if approved.Weight == "" {
		return true, nil
	}
	for next := s.weighedFrom + len(s.weights) - 1; next < end; next++ {
		weight, err := s.finder.Scale.sum(s.Line[next].Files)
		if err != nil {
			return false, err
		}
		s.weights = append(s.weights, s.weights[len(s.weights)-1]+weight)
	}
	return s.weights[end-s.weighedFrom]-s.weights[start-s.weighedFrom] == approved.weight(), nil
}

// worthAMerge is for a change that begins with the given commit, and may be the approved one on another base.
func (s *Search) worthAMerge(approved *Approved, first gitstate.Commit) bool {
	if approved.merges >= mergesPerApproval {
		return false
	} else if approved.Weight != "" {
		return true
	}
	named := s.finder.ByCommit(first)
	return len(named) == 0 || slices.Contains(named, approved)
}

// ownedLength counts the commits from start, up to the last with content that says it belongs.
func (s *Search) ownedLength(approved *Approved, start, end int) int {
	run := s.ownedRuns[approved]
	if start < run.start || start > run.end || end < run.end {
		run = ownedRun{start: start, end: start}
	}
	for ; run.end < end && approved.Owns != nil && approved.Owns(s.Line[run.end].Commit); run.end++ {
		if len(s.Line[run.end].Files) > 0 {
			run.lastContent = run.end + 1
		}
	}
	s.ownedRuns[approved] = run
	return max(1, run.lastContent-start)
}
