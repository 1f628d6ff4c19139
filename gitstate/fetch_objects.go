package gitstate

import "slices"

// FetchObjects gets the history of a remote's ref, or of a commit, and moves no ref here.
func (r *Repo) FetchObjects(remote, refOrID string) error {
	return r.change(call{args: slices.Concat(fetchArgs, []string{"--refmap=", "--no-prune", "--", remote, refOrID})})
}
