package check

import (
	"cmp"

	"gitpf/gitstate"
	"gitpf/internal/story"
)

// Authors lists who wrote the change's commits.
func (c Subject) Authors() ([]string, error) {
	// Amending an adopted commit keeps its author, and so does a rebase, which is no writing.
	amended := false
	if c.Story.Adopted() {
		same, _ := Current(c.Repo, *c.Story.Began.Content, c.Content) // In doubt it is not.
		amended = !same
	}
	work, err := c.Repo.Commits(c.Content.Commit, c.Content.Base)
	var authors []string
	for _, commit := range work {
		// On a shared branch, a pull may have brought in the reviewer's own stories.
		if len(commit.Parents) != 1 || c.Story.Shared && !c.Story.IsNamedBy(commit) {
			continue
		}
		// The reviewer's earlier verdicts left handoff commits, which hold no work.
		if before, _ := c.Repo.TreeBefore(commit); before != commit.Tree && !c.onlyReviews(before, commit.Tree) {
			if authors = append(authors, commit.Author); amended {
				authors = append(authors, commit.Committer)
			}
		}
	}
	return authors, err
}

// onlyReviews reports whether review.md is all that differs between two trees. In doubt it is not.
func (c Subject) onlyReviews(from, to gitstate.OID) bool {
	if c.Story.Folder == "" {
		return false
	}
	files, err := c.Repo.Diff(from, to)
	review := c.Story.Artifact(story.ReviewFile)
	return err == nil && len(files) == 1 && files[0].Path() == review && cmp.Or(files[0].Old.Path, review) == review
}
