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
	remote, err := p.remoteTip(target)
	if err != nil {
		return nil, err
	}
	tips := slices.DeleteFunc([]gitstate.OID{local, remote}, func(tip gitstate.OID) bool { return tip == "" })
	if len(tips) == 0 {
		return nil, refusal.CannotCheck("NO_TARGET", "the target branch %s does not exist here", target).
			WithFix("git fetch, or git branch %s COMMIT", target)
	}
	return slices.Compact(tips), nil
}

// remoteTip returns where a branch's upstream is, or else its namesake on a remote, or "".
func (p *Project) remoteTip(branch string) (gitstate.OID, error) {
	ref, err := p.Repo.RemoteBranch(branch)
	if err != nil || ref == "" {
		return "", err
	}
	return p.Repo.Lookup(ref)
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

// newestTip returns where a branch is here, or on its remote if that is further on.
func (p *Project) newestTip(branch string) (gitstate.OID, error) {
	tips, err := p.targetTips(branch)
	if err != nil {
		return "", err
	} else if len(tips) == 1 {
		return tips[0], nil
	}
	switch fork, err := p.Repo.MergeBase(tips[0], tips[1]); {
	case fork == tips[0]:
		return tips[1], nil
	case fork == tips[1] || err != nil:
		return tips[0], err
	}
	return "", refusal.New("TARGET_DIVERGED", "%s and its remote each have commits that the other lacks", branch).WithFix("git pull on %s", branch)
}
