package gitstate

import (
	"slices"
	"strings"
)

// Sighting is a place where a branch was seen.
type Sighting struct {
	Tip OID
	// Pushed means that this clone moved it there.
	Pushed bool
	// Reason is git's own account of the move, such as "commit (amend): SUBJECT".
	Reason string
}

// Sightings reads a ref's reflog, oldest first.
func (r *Repo) Sightings(ref string) ([]Sighting, error) {
	out, err := r.read("log", "--walk-reflogs", "--no-show-signature", "--format=%H %gs", ref, "--")
	var seen []Sighting
	for line := range strings.Lines(out) {
		id, reason, _ := strings.Cut(strings.TrimSpace(line), " ")
		seen = append(seen, Sighting{Tip: OID(id), Pushed: reason == "update by push", Reason: reason})
	}
	slices.Reverse(seen)
	return seen, err
}

// RenamedTo returns the present name of a branch that git branch -m renamed in this clone, or "".
func (r *Repo) RenamedTo(branch string) (string, error) {
	const renamed = "Branch: renamed "
	out, err := r.read("log", "--walk-reflogs", "--no-show-signature", "--basic-regexp", "--grep-reflog=^"+renamed, "--format=%gD %gs", "--branches", "--")
	// A copy of a branch has its reflog too, but was never renamed to its own name.
	ownLog := map[string]bool{}
	for line := range strings.Lines(out) {
		selector, reason, _ := strings.Cut(strings.TrimSpace(line), " ")
		holder, _, _ := strings.Cut(strings.TrimPrefix(selector, branchPrefix), "@{")
		from, to, _ := strings.Cut(strings.TrimPrefix(reason, renamed), " to ")
		if ownLog[holder] = ownLog[holder] || to == BranchRef(holder); ownLog[holder] && from == BranchRef(branch) {
			return holder, nil
		}
	}
	return "", err
}
