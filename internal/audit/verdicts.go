package audit

import (
	"cmp"

	"gitpf/gitstate"
	"gitpf/internal/check"
	"gitpf/internal/gate"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// reread looks at the files of an approval again, as its gate did. seen is the story before it.
// Where its trees are not in this clone, landed stands in if that is the very same change.
func reread(repo *gitstate.Repo, seen story.State, approval story.Event, landed story.Content) (gate.Reading, error) {
	if !seen.HoldsToRules(approval) {
		return gate.Reading{}, nil
	}
	c := check.Subject{Repo: repo, Story: seen, Content: *approval.Content}
	here, err := check.HasTrees(repo, c.Content)
	if err != nil || !here && (landed.Digest.Files == "" || landed.Digest != c.Content.Digest) {
		return gate.Reading{}, err
	} else if !here {
		c.Content = landed
	}
	if c.Files, err = repo.Diff(c.Content.BaseTree, c.Content.Tree); err != nil {
		return gate.Reading{}, err
	}
	return c.Read(approval)
}

// isSelfReview takes the approval's word against itself, and the commits' where they are in this clone.
func isSelfReview(repo *gitstate.Repo, state story.State, approval story.Event) (self bool, err error) {
	var authors []string
	if content := *approval.Content; state.HoldsToRules(approval) && project.IsCommit(repo, content.Commit) && project.IsCommit(repo, content.Base) {
		authors, err = check.Subject{Repo: repo, Story: state, Content: content}.Authors()
	}
	return approval.SelfReviewed || state.SelfReview(approval, authors), err
}

// RequireSound refuses to land on an approval that breaks the rules of a verdict, as the audit would.
func RequireSound(p *project.Project, c check.Subject) error {
	if c.Story.Approval == nil {
		return nil
	}
	approval := *c.Story.Approval
	seen, err := story.LoadAt(p.Store, c.Story.ID, approval.Parents[0])
	if err != nil {
		return err
	}
	e := gate.Recorded(story.Gate{}, approval, false)
	if e.Reading, err = reread(p.Repo, seen, approval, c.Content); err != nil {
		return err
	}
	if approval.SelfReviewed, err = isSelfReview(p.Repo, seen, approval); err != nil {
		return err
	}
	err = cmp.Or(gate.RequireIndependent(seen, c.Config.Review.Independence(), approval), gate.RequireSound(seen, e))
	if refused := refusal.From(err); refused != nil {
		refused.Message, refused.Fix = "the approval does not hold: "+refused.Message, story.ReopenCommand(approval.Phase)+", and have it reviewed"
	}
	return err
}
