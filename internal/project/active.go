package project

import (
	"cmp"
	"errors"
	"os"
	"slices"

	"gitpf/gitstate"
	"gitpf/internal/inspect"
	"gitpf/internal/journal"
	"gitpf/internal/policy"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/internal/trunk"
)

// Active returns the open story of the checked-out branch. It is quick enough for a hook.
func (p *Project) Active() (story.Summary, bool, error) {
	head, err := p.Repo.Head()
	if err != nil || head.Branch == "" {
		return story.Summary{}, false, err
	}
	claimed, _ := os.ReadFile(journal.ClaimPath(p.Repo, head.Branch))
	if len(claimed) == 0 {
		return story.Summary{}, false, nil
	}
	tip, err := p.Store.Tip(story.Ref(string(claimed)))
	if errors.Is(err, gitstate.ErrNotFound) {
		return story.Summary{}, false, nil
	} else if err != nil {
		return story.Summary{}, false, err
	}
	summary, err := p.summarize(tip)
	found := summary.Status == story.Open && summary.Branch == head.Branch
	if found {
		journal.Follow(p.Repo, summary.Story)
	}
	return summary, found, err
}

// Identify returns the summary of the named story, or of the one that this branch belongs to.
func (p *Project) Identify(id string) (story.Summary, error) {
	if id != "" {
		if err := story.CheckID(id); err != nil {
			return story.Summary{}, err
		}
		tip, err := p.Store.Tip(story.Ref(id))
		if errors.Is(err, gitstate.ErrNotFound) {
			return story.Summary{}, refusal.New("UNKNOWN_STORY", "there is no story %s", id).WithFix("%s", trunk.OrSyncFirst(p.Repo, "git pf board"))
		} else if err != nil {
			return story.Summary{}, err
		}
		return p.summarize(tip)
	}
	if summary, found, err := p.Active(); found || err != nil {
		return summary, err
	}
	return p.searchByBranch()
}

// searchByBranch finds a story that was fetched, or is closed, and so has no claim here.
func (p *Project) searchByBranch() (story.Summary, error) {
	head, err := p.Branch()
	if err != nil {
		return story.Summary{}, err
	}
	roster, err := p.Roster()
	if err != nil {
		return story.Summary{}, err
	}
	defer roster.Close()
	all, err := roster.With(byOwnBranch + Key(head.Branch))
	if err != nil {
		return story.Summary{}, err
	}
	var closed story.Summary
	for _, summary := range all {
		if summary.Status == story.Open {
			_ = journal.Claim(p.Repo, head.Branch, summary.Story) // It only saves the next search.
			return summary, nil
		}
		closed = summary
	}
	if closed.Story == "" {
		fix, lastOpen := story.StartCommand, roster.lastOpen()
		if lastOpen != "" {
			fix = "git pf resume " + lastOpen + ", or " + fix
		}
		if _, _, err := policy.OnDisk(p.Repo); lastOpen == "" && refusal.HasCode(err, policy.CodeNotInitialized) {
			fix = "git pf init, then " + fix
		}
		return closed, refusal.New(journal.CodeNoStory, "no story is active on %s", head.Branch).WithFix("%s", trunk.OrSyncFirst(p.Repo, fix))
	}
	return closed, nil
}

// Story folds the named story, or the active one.
func (p *Project) Story(id string) (story.State, error) {
	summary, err := p.Identify(id)
	if err != nil {
		return story.State{}, err
	}
	return story.Load(p.Store, summary.Story)
}

// OpenStory is Story for one that has begun and is not closed.
func (p *Project) OpenStory(id string) (story.State, error) {
	state, err := p.Story(id)
	if err != nil {
		return state, err
	}
	if err := RequireOpen(state.Summary()); err != nil {
		return state, err
	}
	return state, trunk.RequireBranchNotRenamed(p.Repo, state)
}

// RequireOpen refuses a story that is planned or closed.
func RequireOpen(summary story.Summary) error {
	switch summary.Status {
	case story.Done:
		return refusal.New("STORY_DONE", "story %s is done", summary.Story).WithFix(story.StartCommand)
	case story.Planned:
		return refusal.New("NOT_STARTED", "story %s is planned, and has not begun", summary.Story).WithFix("git pf start %s", summary.Story)
	case story.Abandoned:
		return refusal.New("STORY_ABANDONED", "story %s was abandoned", summary.Story).
			WithFix(`git pf reopen --story %s --to %s --reason "why"`, summary.Story, cmp.Or(summary.Phase, Backlog))
	}
	return nil
}

// RequireOnBranch refuses unless the story's branch is checked out.
func (p *Project) RequireOnBranch(id, branch string) error {
	head, err := p.Branch()
	if err == nil && head.Branch != branch {
		return refusal.New("WRONG_BRANCH", "story %s is on %s, and this is %s", id, branch, head.Branch).WithFix("git pf resume %s", id)
	}
	return err
}

// LiveStory is openStory for what may also be done to a story in the backlog.
func (p *Project) LiveStory(id string) (story.State, error) {
	state, err := p.Story(id)
	if err != nil || state.Status == story.Planned {
		return state, err
	}
	return state, RequireOpen(state.Summary())
}

// RestoreBranch takes a missing branch from a remote, or from the last commit that the ledger saw.
func (p *Project) RestoreBranch(state story.State) error {
	ref := gitstate.BranchRef(state.Branch)
	if tip, err := p.Repo.Lookup(ref); tip != "" || err != nil {
		return err
	}
	remote, err := p.Repo.RemoteBranch(state.Branch)
	if err != nil {
		return err
	}
	source := remote
	for _, event := range state.Events {
		if remote == "" && event.Content != nil {
			source = string(event.Content.Commit)
		}
	}
	tip, err := p.Repo.Lookup(source)
	if err != nil {
		return err
	}
	if tip == "" {
		return refusal.CannotCheck("NO_BRANCH", "the branch %s of story %s is not in this clone", state.Branch, state.ID).
			WithFix("%s, once its author has run %s; or git branch %s COMMIT", inspect.FetchCommand(p.Repo), trunk.PushCommand("origin", state.Branch), state.Branch)
	}
	if remote == "" {
		p.Observer.Warn("%s was gone, and is restored at %s, the last commit that a gate saw", state.Branch, tip.Short())
	}
	return p.Repo.UpdateRef(ref, "", tip, "resume")
}

// PresentID follows a rename of the story that had an id on a branch. The old id may be a stranger's by now.
func (p *Project) PresentID(id, branch string) string {
	if id == "" {
		return ""
	}
	if named, err := p.Identify(id); err == nil && named.Branch == branch {
		return id
	}
	board, _ := p.StoriesWith(Named(id))
	for _, summary := range board {
		if summary.Branch == branch && slices.Contains(summary.Formerly, id) {
			return summary.Story
		}
	}
	return id
}

// Backlog stands for the phase of a story that has not begun.
const Backlog = "backlog"
