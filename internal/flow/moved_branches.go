package flow

import (
	"cmp"
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/inspect"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// targetOf returns the present name of a story's target. The ledger keeps the one that it had at the start.
func (p *Project) targetOf(state story.State) string {
	switch {
	case !state.HasBegun():
		return state.Target
	case state.Trunk == "":
		return p.presentTarget(state.Target)
	}
	// The policy does not name this target, so it cannot name a successor.
	if tip, _ := p.Repo.Lookup(gitstate.BranchRef(state.Target)); tip != "" {
		return state.Target
	}
	renamed, _ := p.Repo.RenamedTo(state.Target)
	return cmp.Or(renamed, state.Target)
}

// presentTarget follows the policy's target through a rename, here or on the host.
// Where it finds none it keeps the name, and the caller reports that branch as missing.
func (p *Project) presentTarget(target string) string {
	if tip, _ := p.Repo.Lookup(gitstate.BranchRef(target)); tip != "" {
		return target
	}
	if renamed, _ := p.Repo.RenamedTo(target); renamed != "" {
		return renamed
	}
	if tip, _ := p.remoteTip(target); tip != "" {
		return target
	}
	return cmp.Or(p.successor(target), target)
}

// successor finds the branch that took a vanished target's place: one whose own policy names it the
// target. Any branch can say so of itself, so only the remote's default and the usual names are asked.
func (p *Project) successor(target string) string {
	remoteDefault, _ := p.Repo.RemoteDefaultBranch("origin")
	for _, branch := range append([]string{remoteDefault}, usualTargets()...) {
		if branch == "" || branch == target {
			continue
		}
		tips, _ := p.targetTips(branch)
		for _, tip := range tips {
			if config, _, err := p.configAt(string(tip)); err == nil && config.Branching.Target == branch {
				return branch
			}
		}
	}
	return ""
}

// requireNotSuperseded refuses a target that is left over here after the host renamed it.
func (p *Project) requireNotSuperseded(target string) error {
	upstream, err := p.Repo.RemoteBranch(target)
	if err != nil || upstream == "" {
		return err
	}
	if tip, err := p.Repo.Lookup(upstream); tip != "" || err != nil {
		return err
	}
	successor := p.successor(target)
	if successor == "" {
		return nil
	}
	old, present := refusal.ShellWord(target), refusal.ShellWord(successor)
	refused := refusal.New("TARGET_RENAMED", "%s is gone, and the target is now %s", inspect.RemoteName(upstream), successor)
	if tip, err := p.Repo.Lookup(gitstate.BranchRef(successor)); tip != "" || err != nil {
		return cmp.Or(err, error(refused.WithFix("merge into %s what only %s has, then git branch -D %[2]s", present, old)))
	}
	return refused.WithFix("git branch --unset-upstream %[1]s && git branch -m %[1]s %s", old, present)
}

// requireBranchNotRenamed keeps a story from going on without the commits that its branch took to another name.
func (p *Project) requireBranchNotRenamed(state story.State) error {
	if tip, err := p.Repo.Lookup(gitstate.BranchRef(state.Branch)); tip != "" || err != nil {
		return err
	}
	own := refusal.ShellWord(state.Branch)
	renamed, err := p.Repo.RenamedTo(state.Branch)
	if err != nil {
		return err
	} else if renamed != "" {
		return refusal.New("BRANCH_RENAMED", "the branch %s of story %s was renamed to %s", state.Branch, state.ID, renamed).
			WithFix("git branch -m %s %s", refusal.ShellWord(renamed), own)
	}
	holder, err := p.holderOfLaterWork(state)
	if err != nil || holder == "" {
		return err
	}
	return refusal.New("BRANCH_RENAMED", "the branch %s of story %s is gone, and %s has later work of it", state.Branch, state.ID, holder).
		WithFix("git branch --no-track %s %s", own, refusal.ShellWord(holder))
}

// holderOfLaterWork finds a branch that ends in a commit of the story which resume would not bring back.
func (p *Project) holderOfLaterWork(state story.State) (string, error) {
	refs, err := p.Repo.Refs(gitstate.BranchRef(""), "refs/remotes/")
	if err != nil {
		return "", err
	}
	var kept []gitstate.OID
	for _, ref := range refs {
		commit, err := p.Repo.Commit(string(ref.ID))
		if err != nil {
			return "", err
		}
		gateSaw := slices.ContainsFunc(state.Events, func(e story.Event) bool { return e.Content != nil && e.Content.Tree == commit.Tree })
		if gateSaw || !state.IsNamedBy(commit) || strings.Contains(ref.Name, "/pf-ledger/") {
			continue
		}
		if kept == nil {
			kept = p.tipsThatKeep(state)
		}
		if later, err := p.Repo.Commits(commit.ID, kept...); err != nil || len(later) > 0 {
			return inspect.RemoteName(strings.TrimPrefix(ref.Name, gitstate.BranchRef(""))), err
		}
	}
	return "", nil
}

// tipsThatKeep lists those of a story's target, its pushed branch and its recorded commits that are here.
func (p *Project) tipsThatKeep(state story.State) []gitstate.OID {
	tips, _ := p.targetTips(p.targetOf(state))
	pushed, _ := p.targetTips(state.Branch)
	for _, event := range state.Events {
		if event.Content == nil {
			continue
		}
		if seen, _ := p.Repo.Lookup(string(event.Content.Commit)); seen != "" {
			tips = append(tips, seen)
		}
	}
	return append(tips, pushed...)
}
