package journal

import (
	"crypto/sha256"
	"encoding/hex"
	"os"

	"gitpf/gitstate"
	"gitpf/internal/story"
)

const (
	activeRef = "refs/worktree/pf/active"
	// CodeNoStory is the code of a refusal because no story is active.
	CodeNoStory = "NO_ACTIVE_STORY"
)

// ClaimPath names the file that says which story works on a branch. With it, the
// active story follows a git switch without a search through every ledger.
func ClaimPath(repo *gitstate.Repo, branch string) string {
	return repo.LocalPath("branches", Digest(branch))
}

// Digest makes a file's name of any text.
func Digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:16])
}

// Follow points the work tree's active ref at a story. Readers call it too, so it may fail.
func Follow(repo *gitstate.Repo, id string) {
	pointed, _ := repo.Lookup(activeRef)
	if tip, _ := repo.Lookup(story.Ref(id)); pointed != tip {
		_ = repo.PointRef(activeRef, story.Ref(id))
	}
}

// Claim ties a branch to the story that is open on it.
func Claim(repo *gitstate.Repo, branch, id string) error {
	return gitstate.WriteLocal(ClaimPath(repo, branch), []byte(id))
}

// Release undoes claim and follow for a story that is no longer open.
func Release(repo *gitstate.Repo, branch, id string) error {
	pointed, _ := repo.Lookup(activeRef)
	if tip, _ := repo.Lookup(story.Ref(id)); pointed == tip && tip != "" {
		if err := repo.PointRef(activeRef, ""); err != nil {
			return err
		}
	}
	if claimed, _ := os.ReadFile(ClaimPath(repo, branch)); string(claimed) != id {
		return nil
	}
	return os.Remove(ClaimPath(repo, branch))
}
