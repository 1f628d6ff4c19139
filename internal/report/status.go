package report

import (
	"gitpf/gitstate"
	"gitpf/internal/project"
	"gitpf/internal/share"
	"gitpf/internal/story"
	"gitpf/internal/worktrees"
)

// Status is a story's summary, held against its branch.
type Status struct {
	story.Summary
	// Stale means that the files changed after the approval. The summary then shows
	// the story in review, where the next command that acts on it will put it.
	Stale bool `json:"stale"`
	// Unpublished means that the remote was not last seen with all of the story's events.
	Unpublished bool                `json:"unpublished,omitempty"`
	HasRemote   bool                `json:"-"`
	Worktree    *worktrees.Worktree `json:"worktree,omitempty"`
	// Remote is set for a story that was read from there.
	Remote string `json:"remote,omitempty"`
}

// StatusOf sums up the named story, or the active one.
func StatusOf(p *project.Project, id string) (Status, error) {
	summary, err := p.Identify(id)
	if err != nil {
		return Status{}, err
	}
	status, err := holdAgainstBranch(p, summary)
	if err != nil {
		return status, err
	}
	status.Unpublished, status.HasRemote = share.Unpublished(p, summary)
	status.Worktree, err = worktrees.Of(p, summary)
	return status, err
}

// statuses is Status for every story. One whose approval cannot be checked shows as recorded.
func statuses(p *project.Project) ([]Status, error) {
	board, err := p.Board()
	statuses := make([]Status, len(board))
	for i, summary := range board {
		var unchecked error
		if statuses[i], unchecked = holdAgainstBranch(p, summary); unchecked != nil {
			p.Observer.Warn("cannot tell whether the approval of story %s is current: %v", summary.Story, unchecked)
		}
	}
	return statuses, err
}

func holdAgainstBranch(p *project.Project, summary story.Summary) (Status, error) {
	status := Status{Summary: summary}
	if summary.ApprovedTree == "" {
		return status, nil
	}
	if tree, err := p.Repo.Lookup(gitstate.BranchRef(summary.Branch) + "^{tree}"); tree == "" || tree == summary.ApprovedTree {
		return status, err
	}
	state, err := story.Load(p.Store, summary.Story)
	if err != nil {
		return status, err
	}
	present, _, err := p.ChangeOf(state)
	if err != nil {
		return status, err
	}
	review, stale, err := p.StaleReview(state, present)
	if !stale {
		return status, err
	}
	state, err = state.After(story.Event{Kind: story.WentStale, To: review})
	return Status{Summary: state.Summary(), Stale: true}, err
}

// WarnOfBrokenRefs names the ledgers that no listing can show.
func WarnOfBrokenRefs(p *project.Project) {
	ledgers, _ := p.Repo.LedgerRefs() // The stories have been read, and are shown in any case.
	for _, ledger := range ledgers {
		if ledger.ID == "" {
			p.Observer.Warn("%s is damaged, and is not shown: git pf doctor --fix", ledger.Name)
		}
	}
}
