package gitstate

import (
	"bytes"
	"fmt"
	"strings"
)

// Signing says whether a commit is signed.
type Signing int

// The ways to sign.
const (
	SignIfSet Signing = iota
	SignAlways
	SignNever
)

// Rewrite stores an entry in the place of the one with its ID, whose author and date it keeps.
// It masks nothing, since what is a secret differs from shell to shell.
func (r *Repo) Rewrite(entry Entry, signing Signing) (OID, error) {
	headers, err := r.headers(entry.ID)
	if err != nil {
		return "", err
	}
	_, author, _ := strings.Cut(headers, "\nauthor ")
	author, _, _ = strings.Cut(author, "\n")
	name, rest, _ := strings.Cut(author, "<")
	email, date, found := strings.Cut(rest, "> ")
	if !found {
		return "", fmt.Errorf("%w: entry %s has no author", ErrDamaged, entry.ID.Short())
	}
	tree, err := r.payloadTree(entry.Payload)
	if err != nil {
		return "", err
	}
	configured, err := r.Setting("commit.gpgsign")
	if err != nil {
		return "", err
	}
	sign := "--no-gpg-sign"
	if signing == SignAlways || signing == SignIfSet && configured.Enabled() {
		sign = "-S"
	}
	return r.oid(call{
		args: append(commitTreeArgs(tree, entry.Parents), sign), config: []string{"i18n.commitEncoding=UTF-8"}, stdin: entry.Message,
		env: []string{"GIT_AUTHOR_NAME=" + name, "GIT_AUTHOR_EMAIL=" + email, "GIT_AUTHOR_DATE=@" + date},
	})
}

func (r *Repo) headers(commit OID) (string, error) {
	raw, err := r.contents(string(commit), "commit", maxCommitSize)
	headers, _, _ := bytes.Cut(raw.data, []byte("\n\n"))
	return string(headers), err
}

// HasSignature reports whether a commit is signed, by whatever key.
func (r *Repo) HasSignature(commit OID) bool {
	headers, _ := r.headers(commit)
	return strings.Contains(headers, "\ngpgsig")
}

// ForgetReplaced drops from a ref's reflog what the ref no longer reaches, so that git gc can remove it.
func (r *Repo) ForgetReplaced(ref string) error {
	if _, err := r.read("reflog", "exists", ref); answeredNo(err) {
		return nil
	} else if err != nil {
		return err
	}
	_, err := r.read("reflog", "expire", "--expire=never", "--expire-unreachable=all", ref)
	return err
}

// CopiesOf lists the other refs that hold a ledger or a part of it: where each remote was seen with it, and what was cut from it.
func (r *Repo) CopiesOf(ledger string) ([]Ref, error) {
	return r.Refs(trackingPrefix+"*/"+strings.TrimPrefix(ledger, "refs/"), cutPrefix+strings.TrimPrefix(ledger, LedgerPrefix))
}

// Mentioning lists the commits of code, on any branch or tag, whose messages hold one of the one-line texts.
func (r *Repo) Mentioning(texts []string) ([]Commit, error) {
	args := []string{"rev-list", "--fixed-strings"}
	for _, text := range texts {
		args = append(args, "--grep="+text)
	}
	ledgers := strings.TrimPrefix(ledgerBranches, branchPrefix) + "*"
	return r.listed(append(args, "--exclude="+ledgers, "--branches", "--exclude=*/"+ledgers, "--remotes", "--tags"))
}
