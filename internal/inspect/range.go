package inspect

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/refusal"
)

// Range is what a tip adds to a start.
type Range struct {
	// Start is the commit that was named; Base is where the tip forked from it.
	Start, Base, Tip gitstate.OID
}

// ParseRange reads "A..B", "A...B" or "A". A side that is left out is HEAD.
func ParseRange(repo *gitstate.Repo, written string) (Range, error) {
	left, right, _ := strings.Cut(written, "..")
	start, err := commit(repo, cmp.Or(left, "HEAD"))
	if err != nil {
		return Range{}, err
	}
	tip, err := commit(repo, cmp.Or(strings.TrimPrefix(right, "."), "HEAD"))
	if err != nil {
		return Range{}, err
	}
	r := Range{Start: start.ID, Base: start.ID, Tip: tip.ID}
	if slices.Contains(tip.Parents, start.ID) {
		return r, nil
	}
	if r.Base, err = repo.MergeBase(tip.ID, start.ID); errors.Is(err, gitstate.ErrNotFound) {
		return r, refusal.CannotCheck("NO_BASE", "the two ends of %.80s share no history here", written).
			WithFix("%s", DeepenOr(repo, "name a start that the tip descends from"))
	}
	return r, err
}

func commit(repo *gitstate.Repo, name string) (gitstate.Commit, error) {
	found, err := repo.Commit(name + "^{commit}")
	if errors.Is(err, gitstate.ErrNotFound) || gitstate.Refused(err) {
		unknown := refusal.CannotCheck("UNKNOWN_REVISION", "%.80q names no commit here", name)
		// No fetch makes a local branch.
		if ref, _ := repo.RemoteBranch(name); ref != "" && gitstate.ValidBranch(name) {
			return found, unknown.WithFix("write it as %s", RemoteName(ref))
		}
		return found, unknown.WithFix("check the name, or %s", FetchCommand(repo))
	}
	return found, err
}
