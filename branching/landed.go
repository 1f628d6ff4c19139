package branching

import (
	"slices"
	"strconv"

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
	// parsedWeight is Weight as a number, once that was asked for.
	parsedWeight uint64
}

func (a *Approved) weight() uint64 {
	if a.parsedWeight == 0 {
		a.parsedWeight, _ = strconv.ParseUint(a.Weight, 16, 64) // A false weight can only hide the approval.
	}
	return a.parsedWeight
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
	// Known has every Paths for which ByPaths returns something.
	Known PathSet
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

// The ranks of a guess.
const exactAndOwned, exact, owned, possible = 0, 1, 2, 3

// Prefix finds an approved change that the first commits of line add up to, and says how many they are.
func (f Finder) Prefix(line []gitstate.Step) (found *Approved, length int, err error) {
	line = line[:min(len(line), longestStory)]
	return f.In(line).Prefix(0, len(line))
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
		Known:    NewPathSet(slices.Values([]string{approved.Digest.Paths})),
		ByPaths:  func(paths string) []*Approved { return only(paths == approved.Digest.Paths) },
		ByCommit: func(commit gitstate.Commit) []*Approved { return only(approved.Owns != nil && approved.Owns(commit)) },
	}
	search := finder.In(line)
	for start, step := range line {
		if len(step.Files) == 0 {
			continue
		}
		// Other stories may have changed the same files many times, so each place gets its own tries.
		approved.merges = 0
		if found, length, err := search.Prefix(start, len(line)); err != nil {
			return "", err
		} else if found != nil {
			return line[start+length-1].ID, nil
		}
	}
	return "", nil
}
