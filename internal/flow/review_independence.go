package flow

import (
	"cmp"

	"gitpf/gitstate"
	"gitpf/internal/check"
	"gitpf/internal/project"
	"gitpf/internal/story"
)

// selfReview reports whether a verdict given here and now would be by who wrote the change.
func selfReview(p *project.Project, c check.Subject) (bool, error) {
	reviewer, err := p.Repo.Identity()
	if err != nil {
		return false, err
	}
	work, err := p.Repo.Commits(c.Content.Commit, c.Content.Base)
	var authors []string
	for _, commit := range work {
		// On a shared branch, a pull may have brought in the reviewer's own stories.
		if len(commit.Parents) != 1 || c.Story.Shared && !c.Story.IsNamedBy(commit) {
			continue
		}
		// The reviewer's earlier verdicts left handoff commits, which hold no work.
		if before, _ := p.Repo.TreeBefore(commit); before != commit.Tree && !onlyReviews(p, c.Story, before, commit.Tree) {
			authors = append(authors, commit.Author)
		}
	}
	return c.Story.SelfReview(story.Event{By: reviewer, Session: p.Caller().Session}, authors), err
}

// onlyReviews reports whether review.md is all that differs between two trees. In doubt it is not.
func onlyReviews(p *project.Project, state story.State, from, to gitstate.OID) bool {
	if state.Folder == "" {
		return false
	}
	files, err := p.Repo.Diff(from, to)
	review := state.Artifact(story.ReviewFile)
	return err == nil && len(files) == 1 && files[0].Path() == review && cmp.Or(files[0].Old.Path, review) == review
}
