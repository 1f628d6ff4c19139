package project

import (
	"slices"

	"gitpf/branching"
	"gitpf/commits"
	"gitpf/gitstate"
	"gitpf/internal/story"
	"gitpf/internal/trunk"
)

// sharedContent takes a commit for another's only if it came from a remote or the
// target and does not name the story. Leaving trailers out hides no work done here.
func (p *Project) sharedContent(state story.State, head gitstate.OID) (story.Content, error) {
	if !state.HasBegun() {
		return ContentBetween(p.Repo, head, head)
	}
	start := *state.Began
	local, err := p.madeHere(state, start.Content.Base, head)
	if err != nil {
		return story.Content{}, err
	}
	// A rebase may have replaced the commit on which the story began; its handoff commit marks the place.
	began := slices.IndexFunc(local, func(commit gitstate.Commit) bool {
		return commits.ParseTrailers(commit.Message).Get(story.IDKey) == string(start.ID) && len(commit.Parents) == 1
	})
	own := map[gitstate.OID]bool{}
	for i, commit := range local {
		// Only another story's are left out: moving the handoff commit must not hide work.
		own[commit.ID] = i >= began || len(story.NamedIn(commit)) == 0
	}
	base, tree, err := branching.SharedBase(p.Repo, start.Content.Base, head, func(commit gitstate.Commit) bool {
		return !own[commit.ID] && !state.IsNamedBy(commit)
	})
	if err != nil {
		return story.Content{}, err
	}
	content, err := ContentBetween(p.Repo, base, head)
	content.BaseTree = tree
	return content, err
}

// madeHere lists the commits since began that came neither from the target nor by a fetch, oldest first.
func (p *Project) madeHere(state story.State, began, head gitstate.OID) ([]gitstate.Commit, error) {
	var excluded []gitstate.OID
	if state.Branch != state.Target {
		var err error
		if excluded, err = trunk.Tips(p.Repo, trunk.Of(p.Repo, state)); err != nil {
			return nil, err
		}
	}
	since, err := p.Repo.Commits(head, append(excluded, began)...)
	if err != nil {
		return nil, err
	}
	remote, err := p.Repo.RemoteBranch(state.Branch)
	if err != nil {
		return nil, err
	}
	tip, err := p.Repo.Lookup(remote)
	if err != nil || remote == "" || tip == "" {
		return since, err
	}
	unpublished, err := p.Repo.Commits(head, append(excluded, began, tip)...)
	if err != nil || len(unpublished) == len(since) {
		return since, err
	}
	sightings, err := p.Repo.Sightings(remote)
	here := pushedFirst(since, sightings)
	for _, commit := range unpublished {
		here[commit.ID] = true
	}
	return slices.DeleteFunc(since, func(commit gitstate.Commit) bool { return !here[commit.ID] }), err
}

// pushedFirst tells, for each commit, whether it was first seen on the remote after a push from here.
func pushedFirst(list []gitstate.Commit, sightings []gitstate.Sighting) map[gitstate.OID]bool {
	unseen, pushed := map[gitstate.OID]gitstate.Commit{}, map[gitstate.OID]bool{}
	for _, commit := range list {
		unseen[commit.ID] = commit
	}
	for _, sighting := range sightings {
		for queue := []gitstate.OID{sighting.Tip}; len(queue) > 0; queue = queue[1:] {
			if commit, found := unseen[queue[0]]; found {
				delete(unseen, commit.ID)
				pushed[commit.ID], queue = sighting.Pushed, append(queue, commit.Parents...)
			}
		}
	}
	return pushed
}
