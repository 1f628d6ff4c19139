package flow

import (
	"errors"
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/inspect"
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
			WithFix("%s, or git branch %s COMMIT", inspect.FetchCommand(p.Repo), refusal.ShellWord(target))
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

func usualTargets() []string {
	return []string{"main", "master", "trunk", "develop", "development", "dev"}
}

// guessTarget picks the branch that stories most likely land on.
func (p *Project) guessTarget(current string) (string, error) {
	if slices.Contains(usualTargets(), current) {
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
	newest, err := p.newestCopy(branch)
	return newest.tip, err
}

// branchCopy is a branch here or on its remote, with the name by which a git command finds that one.
type branchCopy struct {
	name string
	tip  gitstate.OID
}

func (p *Project) newestCopy(branch string) (branchCopy, error) {
	tips, err := p.targetTips(branch)
	if err != nil {
		return branchCopy{}, err
	}
	ref, err := p.Repo.RemoteBranch(branch)
	if err != nil {
		return branchCopy{}, err
	}
	here, there := branchCopy{branch, tips[0]}, branchCopy{inspect.RemoteName(ref), tips[len(tips)-1]}
	if local, err := p.Repo.Lookup(gitstate.BranchRef(branch)); local == "" {
		return there, err
	}
	// An upstream of another name is what the branch was cut from, and no copy of it.
	if len(tips) == 1 || !strings.HasSuffix(ref, "/"+branch) {
		return here, nil
	}
	switch fork, err := p.Repo.MergeBase(here.tip, there.tip); {
	case errors.Is(err, gitstate.ErrNotFound):
		return here, refusal.CannotCheck("NO_BASE", "%s and %s share no history here", branch, there.name).
			WithFix("%s", inspect.DeepenOr(p.Repo, "on "+branch+", git merge --allow-unrelated-histories "+refusal.ShellWord(there.name)))
	case fork == here.tip:
		return there, nil
	case fork == there.tip || err != nil:
		return here, err
	}
	return here, refusal.New("TARGET_DIVERGED", "%s and %s each have commits that the other lacks", branch, there.name).
		WithFix("on %s, git merge %s", branch, refusal.ShellWord(there.name))
}

// requireUpToDate refuses a branch that lacks commits which were fetched for it.
func (p *Project) requireUpToDate(branch string) error {
	newest, err := p.newestCopy(branch)
	if err != nil || newest.name == branch {
		return err
	}
	return refusal.New("TARGET_BEHIND", "%s has commits that %s lacks", newest.name, branch).WithFix("git merge %s", refusal.ShellWord(newest.name))
}
