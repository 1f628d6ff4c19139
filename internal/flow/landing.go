package flow

import (
	"slices"

	"gitpf/commits"
	"gitpf/gitstate"
	"gitpf/internal/check"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/internal/trunk"
)

const (
	codeNoChange        = "NO_CHANGE"
	codeParentNotLanded = "PARENT_NOT_LANDED"
)

// landingPlace picks the commit to land on: the target here, or the remote's if the story needs what only that has.
func landingPlace(p *project.Project, c check.Subject, tips []gitstate.OID) (gitstate.OID, error) {
	if c.Story.Parent != "" {
		return placeAfterParent(p, c, tips)
	}
	// A story that builds on the remote's target must not squash the remote's commits into its own.
	if behind, err := p.Repo.IsAncestor(tips[0], c.Content.Base); behind || err != nil {
		return c.Content.Base, err
	}
	return tips[0], nil
}

// placeAfterParent keeps a stacked story from bringing its parent's work along.
func placeAfterParent(p *project.Project, c check.Subject, tips []gitstate.OID) (gitstate.OID, error) {
	state := c.Story
	parent, err := p.ParentOf(state)
	if err != nil {
		return "", err
	}
	for i, tip := range tips {
		ready, err := p.Repo.IsAncestor(c.Content.Base, tip)
		if err == nil && !ready {
			ready, err = project.LandedIn(p.Repo, parent, tip)
		}
		switch {
		case err != nil:
			return "", err
		case ready && i == 0:
			return tip, nil
		case ready:
			return trunk.Newest(p.Repo, state.Target)
		}
	}
	return "", refusal.New(codeParentNotLanded, "story %s builds on story %s, which is not on %s", state.ID, state.Parent, state.Target).
		WithFix("finish %s first (git pf sync, if the host merged it), or git rebase --onto %s %s", state.Parent, state.Target, c.Content.Base.Short())
}

// landingCommit builds the commit that would land the story, and moves nothing.
func landingCommit(p *project.Project, c check.Subject, mode story.Mode, target gitstate.OID) (gitstate.OID, error) {
	state := c.Story
	noChange := refusal.New(codeNoChange, "story %s has no change that %s lacks", state.ID, state.Target).WithFix("git pf abandon")
	if len(c.Files) == 0 {
		return "", noChange
	}
	work, err := p.Repo.Commits(c.Content.Commit, c.Content.Base)
	if err != nil {
		return "", err
	}
	if i := slices.IndexFunc(work, func(commit gitstate.Commit) bool { return commits.IsFixup(commit.Subject()) }); i >= 0 && mode == story.Merge {
		return "", refusal.New("LEFTOVER_FIXUP", "a fixup commit is left over: %s", commits.Shorten(work[i].Subject(), 60)).
			WithFix("git -c sequence.editor=: rebase -i --autosquash %s, or git pf finish --squash", state.Target)
	}
	merged, err := mergeStory(p, c, target)
	if err != nil {
		return "", err
	}
	if !merged.Clean {
		return "", refusal.New("MERGE_CONFLICT", "story %s conflicts with %s", state.ID, state.Target).
			WithFix("git rebase %s, resolve the conflicts, and have that reviewed", state.Target).WithDetails(merged.Conflicts...)
	}
	if before, err := p.Repo.Lookup(string(target) + "^{tree}"); err != nil {
		return "", err
	} else if before == merged.Tree {
		return "", noChange
	}
	if mode == story.Squash {
		if hasBase, err := p.Repo.IsAncestor(c.Content.Base, target); err != nil {
			return "", err
		} else if !hasBase && state.Parent == "" {
			return "", refusal.New("TARGET_DIVERGED", "story %s builds on commits that %s lacks, and a squash would take them for its own", state.ID, state.Target).
				WithFix("git pull on %s, or git pf finish --merge", state.Target)
		}
		message := story.LandingMessage(state, project.SquashSubject(state.ID, state.Title, c.Config, work), false)
		return p.WriteOwnCommit(merged.Tree, []gitstate.OID{target}, message)
	}
	message := story.LandingMessage(state, "Merge branch '"+state.Branch+"'", c.Config.Commits.Handoff)
	return p.WriteOwnCommit(merged.Tree, []gitstate.OID{target, c.Content.Commit}, message)
}

// mergeStory brings only a stacked story's own change, since its parent may have been squashed.
func mergeStory(p *project.Project, c check.Subject, target gitstate.OID) (gitstate.Merged, error) {
	if c.Story.Parent == "" {
		return p.Repo.Merge(target, c.Content.Commit)
	}
	onto, err := p.Repo.TreeOf(target)
	if err != nil {
		return gitstate.Merged{}, err
	}
	return p.Repo.Replay(c.Content.BaseTree, c.Content.Tree, onto)
}
