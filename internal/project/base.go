package project

import (
	"errors"
	"slices"

	"gitpf/gitstate"
	"gitpf/internal/inspect"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/internal/trunk"
)

// Content finds a story's change as it stands on its branch.
func (p *Project) Content(state story.State) (story.Content, error) {
	head, err := p.Repo.Lookup(gitstate.BranchRef(state.Branch))
	if err != nil {
		return story.Content{}, err
	} else if head == "" {
		return story.Content{}, refusal.CannotCheck("NO_BRANCH", "the branch %s of story %s is not here", state.Branch, state.ID).WithFix("git pf resume %s", state.ID)
	}
	return p.ContentAt(state, head)
}

// ContentAt is Content with the branch at another commit.
func (p *Project) ContentAt(state story.State, head gitstate.OID) (story.Content, error) {
	find := p.ownBranchContent
	if state.Shared {
		find = p.sharedContent
	}
	content, err := find(state, head)
	if errors.Is(err, gitstate.ErrNotFound) {
		return content, refusal.CannotCheck("NO_BASE", "the story's branch and %s share no history here", state.Target).
			WithFix("%s", inspect.DeepenOr(p.Repo, "git rebase "+refusal.ShellWord(trunk.Of(p.Repo, state))))
	}
	return content, err
}

func (p *Project) ownBranchContent(state story.State, head gitstate.OID) (story.Content, error) {
	// A story rebased onto the remote's target must not be charged with what the local one lacks.
	tips, err := trunk.Tips(p.Repo, trunk.Of(p.Repo, state))
	if err != nil {
		return story.Content{}, err
	}
	parents, err := p.parentTips(state, head)
	if err != nil {
		return story.Content{}, err
	}
	fork, err := p.Repo.MergeBase(head, slices.Concat(tips, parents)...)
	if err != nil {
		return story.Content{}, err
	}
	return ContentBetween(p.Repo, fork, head)
}

// parentTips lists where a stacked story's parent has been. Its commits stay the
// parent's after a squash, until the story has the target's copy of them too.
func (p *Project) parentTips(state story.State, head gitstate.OID) ([]gitstate.OID, error) {
	if state.Parent == "" {
		return nil, nil
	}
	parent, err := p.ParentOf(state)
	if err != nil {
		return nil, err
	}
	if landed, err := LandedIn(p.Repo, parent, head); landed || err != nil {
		return nil, err
	}
	names := []string{gitstate.BranchRef(state.Onto), "refs/remotes/origin/" + state.Onto}
	if state.HasBegun() {
		names = append(names, string(state.Began.Content.Base))
	}
	for _, event := range parent.Events {
		if event.Content != nil {
			names = append(names, string(event.Content.Commit))
		}
	}
	var tips []gitstate.OID
	for _, name := range names {
		if tip, err := p.Repo.Lookup(name); err != nil {
			return nil, err
		} else if tip != "" && !slices.Contains(tips, tip) {
			tips = append(tips, tip)
		}
	}
	return tips, nil
}

// ParentOf gives an empty state for a parent whose ledger is not here.
func (p *Project) ParentOf(state story.State) (story.State, error) {
	parent, err := story.Load(p.Store, p.PresentID(state.Parent, state.Onto))
	if errors.Is(err, gitstate.ErrNotFound) || Unreadable(err) || err == nil && parent.Branch != state.Onto {
		return story.State{}, nil
	}
	return parent, err
}

// LandedIn reports whether tip has the commit with which a story landed.
func LandedIn(repo *gitstate.Repo, state story.State, tip gitstate.OID) (bool, error) {
	if state.Landing == nil || state.Landing.Commit == "" {
		return false, nil
	}
	if known, err := repo.Lookup(string(state.Landing.Commit)); known == "" {
		return false, err
	}
	return repo.IsAncestor(state.Landing.Commit, tip)
}

// ContentBetween is the change from one commit to another.
func ContentBetween(repo *gitstate.Repo, from, to gitstate.OID) (story.Content, error) {
	base, baseErr := repo.Commit(string(from))
	tip, tipErr := repo.Commit(string(to))
	return story.Content{Commit: tip.ID, Tree: tip.Tree, Base: base.ID, BaseTree: base.Tree}, errors.Join(baseErr, tipErr)
}
