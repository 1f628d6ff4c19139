package gitstate

import (
	"errors"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
)

const branchPrefix = "refs/heads/"

// BranchRef returns a branch's full name.
func BranchRef(branch string) string { return branchPrefix + branch }

// ValidBranch reports whether git takes name for a branch.
func ValidBranch(name string) bool {
	return name != "HEAD" && name != "@" && plumbing.ReferenceName(BranchRef(name)).Validate() == nil
}

// Lookup is Resolve for something that may be absent: it then returns the empty id.
func (r *Repo) Lookup(name string) (OID, error) {
	id, err := r.Resolve(name)
	if errors.Is(err, ErrNotFound) {
		return "", nil
	}
	return id, err
}

// UpdateRef moves a ref that is at from, or gives ErrRefMoved. An empty from
// creates it, and an empty to deletes it.
func (r *Repo) UpdateRef(ref string, from, to OID, reason string) error {
	args := []string{"update-ref", "--no-deref", "-m", "pf: " + reason, "--create-reflog", ref, string(to), string(from)}
	if to == "" {
		args = []string{"update-ref", "--no-deref", "-d", ref, string(from)}
	}
	return r.change(call{args: args})
}

// PointRef makes ref a symbolic ref to target. An empty target deletes it.
func (r *Repo) PointRef(ref, target string) error {
	args := []string{"symbolic-ref", ref, target}
	if target == "" {
		args = []string{"update-ref", "--no-deref", "-d", ref}
	}
	_, err := r.read(args...)
	return err
}

// RemoteDefaultBranch returns the branch that a remote's HEAD was last seen on, or "".
func (r *Repo) RemoteDefaultBranch(remote string) (string, error) {
	prefix := "refs/remotes/" + remote + "/"
	out, err := r.read("for-each-ref", "--format=%(symref)", prefix+"HEAD")
	return strings.TrimPrefix(strings.TrimSpace(out), prefix), err
}

// RemoteBranch returns the remote-tracking ref that a branch pulls from; or else
// one of its name, origin's first; or "".
func (r *Repo) RemoteBranch(branch string) (string, error) {
	out, err := r.read("for-each-ref", "--format=%(refname) %(upstream)", BranchRef(branch), "refs/remotes/*/"+branch)
	found := ""
	for line := range strings.Lines(out) {
		ref, upstream, _ := strings.Cut(strings.TrimSpace(line), " ")
		switch {
		case ref == BranchRef(branch) && strings.HasPrefix(upstream, "refs/remotes/"):
			return upstream, nil
		case strings.HasPrefix(ref, branchPrefix):
		case found == "" || ref == "refs/remotes/origin/"+branch:
			found = ref
		}
	}
	return found, err
}
