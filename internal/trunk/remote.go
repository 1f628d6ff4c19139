package trunk

import (
	"errors"
	"os"
	"slices"

	"gitpf/gitstate"
	"gitpf/internal/policy"
	"gitpf/internal/refusal"
)

// LastRemotePath names the file that says which remote was last synced with.
func LastRemotePath(repo *gitstate.Repo) string { return repo.LocalPath("remote") }

// Remote picks the named remote, or origin, or the only one.
func Remote(repo *gitstate.Repo, name string, config policy.Config) (gitstate.Remote, error) {
	remote := gitstate.Remote{Name: name, Branches: config.Sync.Branches}
	if name != "" {
		return remote, nil
	}
	all, err := repo.Remotes()
	switch {
	case err != nil:
		return remote, err
	case len(all) == 1:
		remote.Name = all[0]
	case slices.Contains(all, "origin"):
		remote.Name = "origin"
	case len(all) == 0:
		return remote, refusal.CannotCheck(CodeNoRemote, "this repository has no remote").WithFix("git remote add origin URL")
	default:
		return remote, refusal.BadUsage("there are several remotes, and none is origin").WithFix("git pf sync %s", all[0])
	}
	return remote, nil
}

// CodeNoRemote is the code of a refusal because the repository has no remote.
const CodeNoRemote = "NO_REMOTE"

// Unreachable explains git's failure to talk to a remote.
func Unreachable(remote gitstate.Remote, err error) error {
	if !gitstate.Refused(err) || errors.Is(err, gitstate.ErrRefMoved) {
		return err
	}
	return refusal.CannotCheck("REMOTE_UNREACHABLE", "cannot sync with %s: %v", remote, err).WithFix("git pf sync, once it can be reached; all else works without it")
}

// NeverSynced is true of a clone of a project that uses git pf: git clone brings no ledger.
func NeverSynced(repo *gitstate.Repo) bool {
	if _, err := os.Stat(LastRemotePath(repo)); err == nil {
		return false
	}
	found, _ := repo.Lookup("refs/remotes/origin/HEAD:" + policy.ConfigPath)
	return found != ""
}

// OrSyncFirst adds to a remedy that the stories may only be waiting to be fetched.
func OrSyncFirst(repo *gitstate.Repo, fix string) string {
	if NeverSynced(repo) {
		return "git pf sync to fetch the project's stories, or " + fix
	}
	return fix
}

// PushCommand publishes a branch.
func PushCommand(remote, branch string) string {
	return "git push -u " + refusal.ShellWord(remote) + " " + refusal.ShellWord(branch)
}
