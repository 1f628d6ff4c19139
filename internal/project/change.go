package project

import (
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"gitpf/branching"
	"gitpf/gitstate"
	"gitpf/internal/check"
	"gitpf/internal/policy"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// Examine gathers a story's policy and committed change.
func (p *Project) Examine(state story.State) (c check.Subject, err error) {
	c = check.Subject{Repo: p.Repo, Observer: p.Observer, Story: state}
	if c.Config, _, err = p.ConfigFor(state); err != nil {
		return c, err
	}
	c.Content, c.Files, err = p.ChangeOf(state)
	return c, err
}

// ExamineLanded is Examine for what a story landed in an emergency, whose branch may be gone.
func (p *Project) ExamineLanded(state story.State) (c check.Subject, err error) {
	c = check.Subject{Repo: p.Repo, Observer: p.Observer, Story: state}
	if c.Config, _, err = p.ConfigFor(state); err != nil {
		return c, err
	}
	return c.AsLanded()
}

// ChangeOf lists a story's changed files, and digests them.
func (p *Project) ChangeOf(state story.State) (story.Content, []gitstate.FileChange, error) {
	content, err := p.Content(state)
	if err != nil {
		return content, nil, err
	}
	files, err := p.Repo.Diff(content.BaseTree, content.Tree)
	content.Digest = branching.DigestOf(files)
	return content, files, err
}

// Prepare brings a story before its gate: on its branch, with everything committed.
func (p *Project) Prepare(state story.State) (check.Subject, error) {
	if err := p.RequireOnBranch(state.ID, state.Branch); err != nil {
		return check.Subject{}, err
	}
	p.WarnIfBehind(state)
	var committed errgroup.Group
	committed.Go(refusal.Guarded(func() error { return check.RequireCommitted(p.Repo, state.ID) }))
	c, err := p.Examine(state)
	uncommitted := committed.Wait()
	if err != nil {
		return c, err
	}
	if slices.ContainsFunc(c.Files, func(f gitstate.FileChange) bool { return policy.Rules(f.Path()) && f.Old.Path != "" }) {
		p.Observer.Warn("the story changes the policy in .pf/; until that is merged, the gates follow %s's", state.Target)
	}
	return c, uncommitted
}

// IsCommit reports whether an id is that of a commit in this clone.
func IsCommit(repo *gitstate.Repo, id gitstate.OID) bool {
	commit, _ := repo.Lookup(string(id) + "^{commit}")
	return id != "" && commit == id
}

// StaleReview returns the phase that a story must go back to, because it waits to
// finish with a change that no approval covers.
func (p *Project) StaleReview(state story.State, present story.Content) (phase string, stale bool, err error) {
	phase, reviewed := state.LastReview()
	if !reviewed || !state.InLastPhase() || present.Tree == present.BaseTree {
		return "", false, nil
	}
	if state.Approval == nil {
		return phase, true, nil
	}
	current, err := check.Current(p.Repo, *state.Approval.Content, present)
	return state.Approval.Phase, err == nil && !current, err
}

// WarnIfBehind finds a branch that is as an earlier event saw it, though a gate has since
// passed on other files: a reviewer's copy in the second round. A rebased branch is like no event's.
func (p *Project) WarnIfBehind(state story.State) (behind bool) {
	ref := gitstate.BranchRef(state.Branch)
	tree, _ := p.Repo.Lookup(ref + "^{tree}")
	var newer *story.Content
	seen := false
	for _, event := range state.Events {
		if event.Content != nil && event.Content.Tree == tree {
			seen, newer = true, nil
		} else if event.Content != nil && event.Kind == story.Moved && seen {
			newer = event.Content
		}
	}
	if newer == nil {
		return false
	}
	tip, _ := p.Repo.Lookup(ref)
	tracking, _ := p.Repo.RemoteBranch(state.Branch)
	if has, _ := p.Repo.IsAncestor(newer.Commit, tip); has || tracking == "" {
		return false
	}
	remote, _, _ := strings.Cut(strings.TrimPrefix(tracking, "refs/remotes/"), "/")
	p.Observer.Warn("this clone's %s is behind: a gate has since passed on %s. Fix: git pull --rebase %s %s",
		state.Branch, newer.Commit.Short(), refusal.ShellWord(remote), refusal.ShellWord(state.Branch))
	return true
}
