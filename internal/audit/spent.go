package audit

import (
	"slices"

	"gitpf/branching"
	"gitpf/gitstate"
)

// unspent returns a story that approved the same change as r and may still land it, or nil.
// A change that was undone comes back honestly in a story of its own.
func (a *auditor) unspent(r *record, s span) (*record, error) {
	for i, other := range append([]*record{r}, a.approving(r.approved.Digest.Paths)...) {
		if i > 0 && (other == r || other.approved == nil || other.approved.Digest != r.approved.Digest) {
			continue
		}
		if spent, err := a.isSpent(other, s); !spent || err != nil {
			return other, err
		}
	}
	return nil, nil
}

// isSpent reports whether a span brings back a change that landed once and was undone.
func (a *auditor) isSpent(r *record, s span) (bool, error) {
	return a.bringsBack(s, func(tip gitstate.OID) (bool, error) { return a.landedBefore(r, s, tip) })
}

func (a *auditor) bringsBack(s span, landedBy func(tip gitstate.OID) (bool, error)) (bool, error) {
	if landed, err := landedBy(s.after); landed || err != nil || s.onto == s.after {
		return landed, err
	}
	if landed, err := landedBy(s.onto); !landed || err != nil {
		return false, err
	}
	// A stacked story still has the commits of its squashed parent, and they change nothing.
	tree, err := a.Repo.TreeOf(s.onto)
	if err != nil {
		return false, err
	}
	merged, err := a.Repo.Replay(s.From, s.To, tree)
	return merged.Clean && merged.Tree != tree, err
}

// landedBefore looks at the history too, since a ledger need not have been told of a landing.
func (a *auditor) landedBefore(r *record, s span, tip gitstate.OID) (bool, error) {
	if tip == "" || tip == r.Approval.Content.Base {
		return false, nil
	}
	if r.Landing != nil && r.Landing.Commit != "" {
		if landed, err := a.reaches(tip, r.Landing.Commit); landed || err != nil {
			return landed, err
		}
	}
	base, err := a.Repo.Lookup(string(r.Approval.Content.Base) + "^{commit}")
	if base == "" {
		return false, err
	}
	line, err := a.Repo.Line(tip, base)
	paths := map[string]bool{}
	for _, file := range s.files {
		paths[file.Old.Path], paths[file.New.Path] = true, true
	}
	var net branching.Net
	for _, step := range line {
		net.Add(slices.DeleteFunc(step.Files, func(file gitstate.FileChange) bool { return !paths[file.Path()] }))
		if net.Paths() == r.approved.Digest.Paths && net.Digest() == r.approved.Digest {
			return true, nil
		}
	}
	return false, err
}

// reaches is false for a commit that is not in this clone.
func (a *auditor) reaches(tip, commit gitstate.OID) (bool, error) {
	if known, err := a.Repo.Lookup(string(commit) + "^{commit}"); known == "" {
		return false, err
	}
	return a.Repo.IsAncestor(commit, tip)
}
