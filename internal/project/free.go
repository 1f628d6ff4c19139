package project

import (
	"crypto/rand"
	"strings"

	"gitpf/branching"
	"gitpf/commits"
	"gitpf/internal/policy"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// RequireReviewAhead refuses a change of what is asked that no reviewer would see.
func RequireReviewAhead(state story.State) error {
	if !state.PastReview() {
		return nil
	}
	return refusal.New("WRONG_PHASE", "story %s is approved, and a waiver must be shown to the reviewer", state.ID).
		WithFix("%s", story.ReopenCommand(state.Approval.Phase))
}

// BranchName fills a template in.
func BranchName(template string, names branching.Names) (string, error) {
	name, err := branching.Name(template, names)
	if err != nil {
		return "", refusal.New("BAD_BRANCH", "%v", err).WithFix("mend the template in %s, or choose another id", policy.ConfigPath)
	}
	return name, nil
}

// NewID makes up a story's id.
func NewID() string { return "s-" + strings.ToLower(rand.Text()[:5]) }

// RequireFree refuses an id or a branch that another story has. Either may be empty.
func (p *Project) RequireFree(id, branch string) error {
	all, err := p.StoriesWith(Named(id), byOpenBranch+Key(branch))
	if err != nil {
		return err
	}
	for _, other := range all {
		if strings.EqualFold(other.Story, id) {
			fix := "choose another id"
			switch other.Status {
			case story.Open:
				fix += ", or git pf resume " + other.Story
			case story.Planned:
				fix += ", or git pf start " + other.Story
			}
			return refusal.New("STORY_EXISTS", "story %s exists already: %s", other.Story, commits.Shorten(other.Title, 60)).WithFix("%s", fix)
		}
		if other.Status == story.Open && other.Branch == branch {
			return refusal.New("BRANCH_IN_USE", "story %s is open on %s", other.Story, branch).
				WithFix("git pf resume %[1]s and finish it, or git pf abandon %[1]s", other.Story)
		}
	}
	return nil
}
