package gitstate

// CommitNothing makes an empty commit, as the first of a branch can be. What is staged stays staged.
func (r *Repo) CommitNothing(message string) error {
	if _, err := r.Identity(); err != nil {
		return err
	}
	return r.change(call{args: []string{"commit", "--quiet", "--allow-empty", "--only", "--no-verify", "--file=-"}, stdin: message, asUser: true})
}
