package gitstate

import "strings"

// RemoteURL returns where git fetches a remote from, after url.*.insteadOf. It may hold a password.
func (r *Repo) RemoteURL(remote Remote) (string, error) {
	url, err := r.read("ls-remote", "--get-url", "--", remote.Name)
	return strings.TrimSpace(url), err
}
