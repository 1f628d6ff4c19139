package branching

import "gitpf/gitstate"

// Change is the difference between two trees.
type Change struct {
	From gitstate.OID
	To   gitstate.OID
}

// Same reports whether present is the approved change, perhaps on another base.
// It holds when present, carried back onto the approved base, gives the approved
// tree, and that carried forward gives the present tree. So a clean rebase keeps
// it and any edit breaks it, which git patch-id promises neither of. The approved
// tree itself need not be in the repository.
func Same(repo *gitstate.Repo, approved, present Change) (bool, error) {
	back, err := repo.Replay(present.From, present.To, approved.From)
	if err != nil || !back.Clean || back.Tree != approved.To {
		return false, err
	}
	// Going back alone would miss an edit that undoes one of the target's.
	forward, err := repo.Replay(approved.From, back.Tree, present.From)
	return err == nil && forward.Clean && forward.Tree == present.To, err
}
