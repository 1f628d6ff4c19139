package check

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/refusal"
)

const codeNested = "NESTED_REPOSITORY"

// isNested knows a repository inside the work tree by how git lists it: as a folder, not by its files.
func isNested(untracked string) bool { return strings.HasSuffix(untracked, "/") }

// nestedSources digests the names, sizes and times of a nested repository's source files. It is "" if there are none.
func nestedSources(repo *gitstate.Repo, folder string) string {
	if repo.IsOwnWorktree(folder) {
		return ""
	}
	digest, found := sha256.New(), false
	// What cannot be read, the tests cannot read either.
	_ = fs.WalkDir(os.DirFS(repo.Root), strings.TrimSuffix(folder, "/"), func(name string, entry fs.DirEntry, _ error) error {
		switch {
		case entry == nil:
		case entry.IsDir() && (entry.Name() == ".git" || isToolOutput(name+"/.")):
			return fs.SkipDir
		case !entry.IsDir() && isSource(name):
			if info, err := entry.Info(); err == nil {
				found = true
				fmt.Fprintln(digest, name, info.Size(), info.ModTime().UnixNano())
			}
		}
		return nil
	})
	if !found {
		return ""
	}
	return fmt.Sprintf("%x", digest.Sum(nil))
}

func nestedRefusal(folder string) error {
	folder = strings.TrimSuffix(folder, "/")
	return refusal.New(codeNested, "%s is a repository of its own, so no commit of this project can hold its files", folder).
		WithFix("move %s away, git rm --cached %s if git lists it, and commit the files; or git submodule add URL %[2]s; or ignore it",
			refusal.ShellWord(folder+"/.git"), refusal.ShellWord(folder))
}

func dirtyRefusal(what, folder string) error {
	return refusal.New("UNCOMMITTED", "%s is work in a submodule, which no commit holds", what).
		WithFix("commit and push it in the submodule, then git pf commit -t TYPE -m TEXT %s", refusal.ShellWord(folder))
}

// RequireShareable refuses a repository in a folder if a commit of that folder
// would leave its work behind: it is no submodule, has edits, or was not pushed.
func RequireShareable(repo *gitstate.Repo, folder string) error {
	folder = strings.TrimSuffix(folder, "/")
	if err := requireFetchable(repo, folder, "HEAD"); err != nil {
		return err
	}
	edited, err := repo.HasEditsIn(folder)
	if edited {
		return dirtyRefusal("what changed in "+folder, folder)
	}
	return err
}

// RequireLinksFetchable refuses a change that points to a commit which no other clone could get.
func RequireLinksFetchable(repo *gitstate.Repo, changes []gitstate.FileChange) error {
	for _, change := range changes {
		if change.New.IsLink() {
			if err := requireFetchable(repo, change.New.Path, string(change.New.ID)); err != nil {
				return err
			}
		}
	}
	return nil
}

func requireFetchable(repo *gitstate.Repo, folder, commit string) error {
	switch declared, err := repo.DeclaredSubmodules(); {
	case err != nil:
		return err
	case !slices.Contains(declared, folder):
		return nestedRefusal(folder)
	case !repo.HoldsRepository(folder):
		return nil
	}
	unpushed, err := repo.IsUnpushedIn(folder, commit)
	if unpushed {
		return refusal.New("UNPUSHED_SUBMODULE", "the submodule %s is at a commit that only this clone has", folder).
			WithFix("git -C %s push origin HEAD:refs/heads/BRANCH", refusal.ShellWord(folder))
	}
	return err
}

// NewInSubmodules lists the source files that were written in submodules since the story started, and are not tracked there.
func NewInSubmodules(repo *gitstate.Repo, storyID string) ([]string, error) {
	untracked, err := repo.UntrackedInSubmodules()
	if err != nil || len(untracked) == 0 {
		return nil, err
	}
	return NewSinceStart(repo, storyID, slices.DeleteFunc(untracked, func(name string) bool { return !isSource(name) }))
}
