package check

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gitpf/gitstate"
)

// RememberStrays notes the files that lie about as a story starts: untracked ones,
// and edits that git overlooks. They are nobody else's business, so they stay out of the ledger.
func RememberStrays(repo *gitstate.Repo, storyID string, untracked []string) error {
	concealed, err := repo.Concealed(isSource)
	if err != nil {
		return err
	}
	inSubmodules, err := repo.UntrackedInSubmodules()
	if err != nil {
		return err
	}
	var stamps []string
	for _, name := range slices.Concat(untracked, concealed, inSubmodules) {
		if !isToolOutput(name) {
			stamps = append(stamps, stamp(repo, name))
		}
	}
	return gitstate.WriteLocal(straysPath(repo, storyID), []byte(strings.Join(stamps, "\x00")))
}

// RenameStrays keeps what was noted for a story that gets another id.
func RenameStrays(repo *gitstate.Repo, from, to string) error {
	if err := os.Rename(straysPath(repo, from), straysPath(repo, to)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// NewSinceStart leaves out the strays that were there when the story started, and
// what tools leave behind. A source file that was edited since is the story's work.
func NewSinceStart(repo *gitstate.Repo, storyID string, strays []string) ([]string, error) {
	old := map[string]bool{}
	if storyID != "" {
		remembered, err := os.ReadFile(straysPath(repo, storyID))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
		for entry := range strings.SplitSeq(string(remembered), "\x00") {
			old[entry] = true
		}
	}
	return slices.DeleteFunc(strays, func(name string) bool {
		// A nested repository may have been noted by its name alone.
		return isToolOutput(name) || isNested(name) && old[name] || old[stamp(repo, name)]
	}), nil
}

// stamp tells source code by its name and content, and any other file by its name alone.
func stamp(repo *gitstate.Repo, name string) string {
	if isNested(name) {
		return name + " " + nestedSources(repo, name)
	}
	if !isSource(name) {
		return name
	}
	digest, path := sha256.New(), filepath.Join(repo.Root, name)
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return name
	}
	file, err := os.Open(path)
	if err != nil {
		return name
	}
	defer file.Close()
	if _, err := io.Copy(digest, file); err != nil {
		return name
	}
	return fmt.Sprintf("%s %x", name, digest.Sum(nil))
}

func straysPath(repo *gitstate.Repo, storyID string) string {
	return repo.WorktreePath("untracked", storyID)
}
