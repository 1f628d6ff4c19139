package gitstate

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
)

// AlwaysSign makes WriteCommit sign whether or not commit.gpgsign is set.
func (r *Repo) AlwaysSign() { r.alwaysSign = true }

// SignedBy reports whether a commit has a good SSH signature by one of the keys
// in an allowed-signers file, whose content is given.
func (r *Repo) SignedBy(commit OID, allowedSigners []byte) (signed bool, err error) {
	raw, err := r.contents(string(commit), "commit", maxCommitSize)
	if err != nil {
		return false, err
	}
	// Git would check any other kind of signature against the user's own key ring.
	headers, _, _ := bytes.Cut(raw.data, []byte("\n\n"))
	if signatures := bytes.Count(headers, []byte("\ngpgsig")); signatures != 1 || bytes.Count(headers, []byte("-----BEGIN ")) != 1 ||
		!bytes.Contains(headers, []byte(" -----BEGIN SSH SIGNATURE-----")) {
		return false, nil
	}
	if _, err := exec.LookPath("ssh-keygen"); err != nil {
		return false, err
	}
	file, err := os.CreateTemp("", "git-pf-signers-")
	if err != nil {
		return false, err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(allowedSigners)
	if err := errors.Join(err, file.Close()); err != nil {
		return false, err
	}
	_, err = r.run(call{
		args:   []string{"verify-commit", string(commit)},
		config: []string{"gpg.ssh.allowedSignersFile=" + file.Name(), "gpg.ssh.program=ssh-keygen", "gpg.minTrustLevel=fully"},
	})
	if answeredNo(err) {
		return false, nil
	}
	return err == nil, err
}
