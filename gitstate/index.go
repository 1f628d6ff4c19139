package gitstate

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// WorkCommit describes a commit of the user's files.
type WorkCommit struct {
	Message string
	// Paths are files or folders from the root. With none, what is staged is committed.
	Paths []string
	// Ignored lets in paths that .gitignore names.
	Ignored bool
	// SkipHooks leaves out the pre-commit and commit-msg hooks.
	SkipHooks bool
}

// CommitWork commits as git commit does. What is staged outside Paths stays staged.
func (r *Repo) CommitWork(work WorkCommit) (OID, error) {
	if _, err := r.Identity(); err != nil {
		return "", err
	}
	var all, present []string
	for _, path := range work.Paths {
		all = append(all, ":(top,literal)"+path)
		if _, err := os.Lstat(filepath.Join(r.Root, path)); err == nil {
			present = append(present, ":(top,literal)"+path)
		}
	}
	if len(present) > 0 {
		args := []string{"add", "--pathspec-from-file=-", "--pathspec-file-nul"}
		if work.Ignored {
			args = append(args, "--force")
		}
		if err := r.change(call{args: args, stdin: strings.Join(present, "\x00")}); err != nil {
			return "", err
		}
	}

	args := []string{"commit", "--quiet", "--cleanup=whitespace", "--file=-"}
	if work.SkipHooks {
		args = append(args, "--no-verify")
	}
	if len(all) > 0 {
		args = append(append(args, "--only", "--"), all...)
	}
	if err := r.change(call{args: args, stdin: work.Message, asUser: true}); err != nil {
		return "", err
	}
	head, err := r.Head()
	return head.Commit, err
}

// Refused reports whether err is git or one of the user's hooks saying no, and what it said.
func Refused(err error) (string, bool) {
	failure, ok := errors.AsType[*CommandError](err)
	if !ok {
		return "", false
	}
	return failure.Stderr, true
}
