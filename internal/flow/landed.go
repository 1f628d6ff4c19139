package flow

import (
	"cmp"
	"slices"

	"gitpf/branching"
	"gitpf/gitstate"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// closeLanded finishes each story whose approved change is on its target, however
// it got there. With a remote's name, it first fetches those targets.
func (p *Project) closeLanded(remote string) ([]string, error) {
	closed := []string{}
	waiting, err := p.waitingToLand()
	if err != nil {
		return closed, err
	}
	tips := map[string][]gitstate.OID{}
	for _, state := range waiting {
		target := p.targetOf(state)
		if _, known := tips[target]; !known {
			if tips[target], err = p.freshTips(remote, target); err != nil {
				return closed, err
			}
		}
		commit, err := p.findLanding(state, tips[target])
		if err != nil {
			return closed, err
		}
		if commit == "" {
			continue
		}
		// Another work tree may have found it first.
		if _, err := p.recordFound(state, commit); err == nil {
			closed = append(closed, state.ID)
		} else if !refusal.HasCode(err, "STORY_MOVED") {
			return closed, err
		}
	}
	return closed, nil
}

// closeIfLanded finishes a story that has nothing left to land because it has landed. Any other gets the refusal.
func (p *Project) closeIfLanded(state story.State, refused error) (Result, error) {
	tips, err := p.targetTips(p.targetOf(state))
	if err != nil || state.Approval == nil {
		return Result{}, refused
	}
	commit, err := p.findLanding(state, tips)
	if err != nil || commit == "" {
		return Result{}, cmp.Or(err, refused)
	}
	return p.recordFound(state, commit)
}

func (p *Project) recordFound(state story.State, commit gitstate.OID) (Result, error) {
	event := p.newEvent(state, story.Finished, "")
	event.Landing = &story.Landing{Mode: story.Found, Commit: commit}
	return p.record(state, event, nil)
}

func (p *Project) freshTips(remote, target string) ([]gitstate.OID, error) {
	var fetched gitstate.OID
	if remote != "" {
		var err error
		if fetched, err = p.Repo.FetchBranch(remote, target); err != nil {
			return nil, unreachable(gitstate.Remote{Name: remote}, err)
		}
	}
	tips, _ := p.targetTips(target) // A target that is nowhere holds no story.
	if fetched != "" && !slices.Contains(tips, fetched) {
		tips = append(tips, fetched)
	}
	return tips, nil
}

func (p *Project) findLanding(state story.State, tips []gitstate.OID) (gitstate.OID, error) {
	var since []gitstate.OID
	for _, content := range []*story.Content{state.Began.Content, state.Approval.Content} {
		if base, _ := p.Repo.Lookup(string(content.Base)); base != "" {
			since = append(since, base)
		}
	}
	for _, tip := range tips {
		line, err := p.Repo.Line(tip, since...)
		if err != nil {
			return "", err
		}
		if commit, err := branching.Landed(p.Repo, line, state.Approved()); commit != "" || err != nil {
			return commit, err
		}
	}
	return "", nil
}
