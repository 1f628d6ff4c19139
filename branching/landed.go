package branching

import (
	"cmp"
	"slices"

	"gitpf/gitstate"
)

const (
	// longestStory is the most commits that are tried as one story's.
	longestStory = 5000
	// mergesPerApproval bounds the processes spent on a change that is not there.
	mergesPerApproval = 6
)

// Approved is a change to look for in a line of commits.
type Approved struct {
	Change
	Digest Digest
	// Weight is from a Scale, or empty.
	Weight string
	// Owns reports whether a commit says that it belongs to the change. That only
	// suggests where to look. It may be nil.
	Owns func(gitstate.Commit) bool

	merges int
}

// Matches reports whether a change with the given digest is the approved one.
func (a *Approved) Matches(repo *gitstate.Repo, present Change, digest Digest) (bool, error) {
	switch {
	case a.From == present.From:
		return a.To == present.To, nil
	case digest.Files != "" && digest.Files == a.Digest.Files:
		return true, nil
	case a.merges >= mergesPerApproval:
		return false, nil
	}
	// The target changed some of the same files, so only merging can tell.
	a.merges++
	if base, err := repo.Lookup(string(a.From)); base == "" {
		return false, err
	}
	return Same(repo, a.Change, present)
}

// Finder looks for approved changes by their content, however a host merged, squashed or rebased them.
type Finder struct {
	Repo  *gitstate.Repo
	Scale *Scale
	// ByPaths returns the approvals whose Digest has these Paths.
	ByPaths func(paths string) []*Approved
	// ByCommit returns the approvals that a commit says it belongs to.
	ByCommit func(gitstate.Commit) []*Approved
}

type guess struct {
	approved *Approved
	length   int
	// rank orders the guesses: those that cost no process first, then the likeliest.
	rank int
}

// Prefix finds an approved change that the first commits of line add up to, and says how many they are.
func (f Finder) Prefix(line []gitstate.Step) (found *Approved, length int, err error) {
	const exactAndOwned, exact, owned, possible = 0, 1, 2, 3
	var net Net
	var guesses []guess
	digests := map[int]Digest{}
	for i, step := range line[:min(len(line), longestStory)] {
		if len(step.Files) == 0 {
			continue
		}
		net.Add(step.Files)
		for _, approved := range f.ByPaths(net.Paths()) {
			if _, known := digests[i+1]; !known {
				digests[i+1] = net.Digest()
			}
			if digests[i+1].Files == approved.Digest.Files {
				rank := exact
				if approved.Owns != nil && approved.Owns(step.Commit) {
					rank = exactAndOwned
				}
				guesses = append(guesses, guess{approved, i + 1, rank})
			} else if likely, err := f.mayBe(approved, &net, line[0].Commit); err != nil {
				return nil, 0, err
			} else if likely {
				guesses = append(guesses, guess{approved, i + 1, possible})
			}
		}
	}
	for _, approved := range f.ByCommit(line[0].Commit) {
		// The target may have renamed a file, so the paths need not be the same.
		length := approved.ownedLength(line)
		if likely, err := f.mayBe(approved, netOf(line[:length]), line[0].Commit); err != nil {
			return nil, 0, err
		} else if likely {
			guesses = append(guesses, guess{approved, length, owned})
		}
	}

	slices.SortStableFunc(guesses, func(a, b guess) int { return cmp.Or(a.rank-b.rank, b.length-a.length) })
	for _, g := range likeliest(guesses) {
		present := Change{From: line[0].Before, To: line[g.length-1].Tree}
		if same, err := g.approved.Matches(f.Repo, present, digests[g.length]); same || err != nil {
			return g.approved, g.length, err
		}
	}
	return nil, 0, nil
}

// mayBe reports whether a change that begins with the given commit is worth a merge to find out.
func (f Finder) mayBe(approved *Approved, net *Net, first gitstate.Commit) (bool, error) {
	if approved.merges >= mergesPerApproval {
		return false, nil
	}
	if approved.Weight == "" {
		named := f.ByCommit(first)
		return len(named) == 0 || slices.Contains(named, approved), nil
	}
	weight, err := f.Scale.Weigh(net.Files())
	return weight == approved.Weight, err
}

func netOf(steps []gitstate.Step) *Net {
	var net Net
	for _, step := range steps {
		net.Add(step.Files)
	}
	return &net
}

// ownedLength counts the commits at the start of line, up to the last with content that says it belongs.
func (a *Approved) ownedLength(line []gitstate.Step) int {
	length := 1
	for i, step := range line[:min(len(line), longestStory)] {
		if a.Owns == nil || !a.Owns(step.Commit) {
			break
		}
		if len(step.Files) > 0 {
			length = i + 1
		}
	}
	return length
}

// likeliest keeps each approval's two best guesses and its shortest, which is a squash's.
func likeliest(sorted []guess) []guess {
	var kept []guess
	count, last := map[*Approved]int{}, map[*Approved]int{}
	for i, g := range sorted {
		last[g.approved] = i
	}
	for i, g := range sorted {
		repeated := slices.ContainsFunc(kept, func(k guess) bool { return k.approved == g.approved && k.length == g.length })
		if !repeated && (count[g.approved] < 2 || last[g.approved] == i) {
			kept = append(kept, g)
			count[g.approved]++
		}
	}
	return kept
}

// Landed returns the commit with which an approved change became complete in a line, or "".
func Landed(repo *gitstate.Repo, line []gitstate.Step, approved *Approved) (gitstate.OID, error) {
	only := func(matches bool) []*Approved {
		if matches {
			return []*Approved{approved}
		}
		return nil
	}
	finder := Finder{
		Repo:     repo,
		Scale:    NewScale(repo),
		ByPaths:  func(paths string) []*Approved { return only(paths == approved.Digest.Paths) },
		ByCommit: func(commit gitstate.Commit) []*Approved { return only(approved.Owns != nil && approved.Owns(commit)) },
	}
	for start, step := range line {
		if len(step.Files) == 0 {
			continue
		}
		// Other stories may have changed the same files many times, so each place gets its own tries.
		approved.merges = 0
		if found, length, err := finder.Prefix(line[start:]); err != nil {
			return "", err
		} else if found != nil {
			return line[start+length-1].ID, nil
		}
	}
	return "", nil
}
