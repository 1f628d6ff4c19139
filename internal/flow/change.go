package flow

import (
	"errors"
	"slices"

	"gitpf/gitstate"
	"gitpf/internal/gate"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// content finds a story's change as it stands on its branch.
func (p *Project) content(start story.Start) (story.Content, error) {
	head, err := p.Repo.Commit(gitstate.BranchRef(start.Branch))
	if err != nil {
		return story.Content{}, err
	}
	return p.contentAt(head, start.Target)
}

func (p *Project) contentAt(head gitstate.Commit, target string) (story.Content, error) {
	// A story rebased onto the remote's target must not be charged with what the local one lacks.
	tips, err := p.targetTips(target)
	if err != nil {
		return story.Content{}, err
	}
	fork, err := p.Repo.MergeBase(head.ID, tips...)
	if errors.Is(err, gitstate.ErrNotFound) {
		return story.Content{}, refusal.CannotCheck("NO_BASE", "the story's branch and %s share no history here", target).
			WithFix("git fetch --unshallow, or git rebase %s", target)
	} else if err != nil {
		return story.Content{}, err
	}
	return p.contentBetween(fork, head.ID)
}

func (p *Project) contentBetween(from, to gitstate.OID) (story.Content, error) {
	base, baseErr := p.Repo.Commit(string(from))
	tip, tipErr := p.Repo.Commit(string(to))
	return story.Content{Commit: tip.ID, Tree: tip.Tree, Base: base.ID, BaseTree: base.Tree}, errors.Join(baseErr, tipErr)
}

// examine gathers a story's policy and committed change.
func (p *Project) examine(state story.State) (c gate.Case, err error) {
	c = gate.Case{Repo: p.Repo, Observer: p.Observer, Story: state}
	if c.Config, _, err = p.config(state.Target); err != nil {
		return c, err
	}
	if c.Content, err = p.content(state.Start); err != nil {
		return c, err
	}
	c.Files, err = p.Repo.Diff(c.Content.BaseTree, c.Content.Tree)
	return c, err
}

// prepare brings a story before its gate: on its branch, with everything committed.
func (p *Project) prepare(state story.State) (gate.Case, error) {
	if err := p.requireOnBranch(state.ID, state.Branch); err != nil {
		return gate.Case{}, err
	}
	c, err := p.examine(state)
	if err != nil {
		return c, err
	}
	if slices.ContainsFunc(c.Files, func(f gitstate.FileChange) bool { return isPolicy(f.Path()) && f.Old.Path != "" }) {
		p.Observer.Warn("the story changes the policy in .pf/; until that is merged, the gates follow %s's", state.Target)
	}
	return c, gate.RequireCommitted(p.Repo, state.ID)
}
