package flow

import (
	"os"
	"path/filepath"
	"slices"

	"gitpf/branching"
	"gitpf/gitstate"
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
		if _, known := tips[state.Target]; !known {
			if tips[state.Target], err = p.freshTips(remote, state.Target); err != nil {
				return closed, err
			}
		}
		commit, err := p.findLanding(state, tips[state.Target])
		if err != nil {
			return closed, err
		}
		if commit == "" {
			continue
		}
		event := newEvent(state, story.Finished, "")
		event.Landing = &story.Landing{Mode: story.Found, Commit: commit}
		if _, err := p.record(state, event, nil); err != nil {
			return closed, err
		}
		closed = append(closed, state.ID)
	}
	return closed, nil
}

// waitingToLand reads the claims, so that it costs the same however many stories are done.
func (p *Project) waitingToLand() ([]story.State, error) {
	dir := filepath.Dir(p.claimPath(""))
	claims, _ := os.ReadDir(dir)
	var waiting []story.State
	for _, claim := range claims {
		id, _ := os.ReadFile(filepath.Join(dir, claim.Name()))
		if len(id) == 0 {
			continue
		}
		if summary, err := p.identify(string(id)); err != nil || summary.ApprovedTree == "" || summary.Branch == summary.Target {
			continue
		}
		state, err := story.Load(p.store, string(id))
		if err != nil && !unreadable(err) {
			return nil, err
		}
		if err == nil && state.Approved() != nil {
			waiting = append(waiting, state)
		}
	}
	slices.SortFunc(waiting, func(a, b story.State) int { return story.CompareIDs(a.ID, b.ID) })
	return waiting, nil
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
	for _, content := range []*story.Content{state.Events[0].Content, state.Approval.Content} {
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
