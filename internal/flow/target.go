package flow

import (
	"slices"

	"gitpf/gitstate"
	"gitpf/internal/refusal"
)

// targetTips returns where the target branch is: here first, then on its remote.
func (p *Project) targetTips(target string) ([]gitstate.OID, error) {
	local, err := p.Repo.Lookup(gitstate.BranchRef(target))
	if err != nil {
		return nil, err
	}
	var tips []gitstate.OID
	find := p.Repo.RemoteBranch
	if local != "" {
		tips, find = append(tips, local), p.Repo.Upstream
	}
	remoteRef, err := find(target)
	if err != nil {
		return nil, err
	}
	if remoteRef != "" {
		remote, err := p.Repo.Lookup(remoteRef)
		if err != nil {
			return nil, err
		}
		if remote != "" && remote != local {
			tips = append(tips, remote)
		}
	}
	if len(tips) == 0 {
		return nil, refusal.CannotCheck("NO_TARGET", "the target branch %s does not exist here", target).
			WithFix("git fetch, or git branch %s COMMIT", target)
	}
	return tips, nil
}

// guessTarget picks the branch that stories most likely land on.
func (p *Project) guessTarget(current string) (string, error) {
	if slices.Contains([]string{"main", "master", "trunk", "develop", "development", "dev"}, current) {
		return current, nil
	}
	remoteDefault, err := p.Repo.RemoteDefaultBranch("origin")
	if remoteDefault != "" || err != nil {
		return remoteDefault, err
	}
	for _, usual := range []string{"main", "master"} {
		if tip, err := p.Repo.Lookup(gitstate.BranchRef(usual)); tip != "" || err != nil {
			return usual, err
		}
	}
	return current, nil
}
