package trunk

import (
	"cmp"
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/inspect"
	"gitpf/internal/policy"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// successor finds the branch that took a vanished target's place: one whose own policy names it the
// target. Any branch can say so of itself, so only the remote's default and the usual names are asked.
func successor(repo *gitstate.Repo, target string) string {
	remoteDefault, _ := repo.RemoteDefaultBranch("origin")
	for _, branch := range append([]string{remoteDefault}, usualTargets()...) {
		if branch == "" || branch == target {
			continue
		}
		tips, _ := Tips(repo, branch)
		for _, tip := range tips {
			if config, _, err := policy.ConfigAt(repo, string(tip)); err == nil && config.Branching.Target == branch {
				return branch
			}
		}
	}
	return ""
}

// RequireNotSuperseded refuses a target that is left over here after the host renamed it.
func RequireNotSuperseded(repo *gitstate.Repo, target string) error {
	upstream, err := repo.RemoteBranch(target)
	if err != nil || upstream == "" {
		return err
	}
	if tip, err := repo.Lookup(upstream); tip != "" || err != nil {
		return err
	}
	successor := successor(repo, target)
	if successor == "" {
		return nil
	}
	old, present := refusal.ShellWord(target), refusal.ShellWord(successor)
	refused := refusal.New("TARGET_RENAMED", "%s is gone, and the target is now %s", inspect.RemoteName(upstream), successor)
	if tip, err := repo.Lookup(gitstate.BranchRef(successor)); tip != "" || err != nil {
		return cmp.Or(err, error(refused.WithFix("merge into %s what only %s has, then git branch -D %[2]s", present, old)))
	}
	return refused.WithFix("git branch --unset-upstream %[1]s && git branch -m %[1]s %s", old, present)
}

// RequireBranchNotRenamed keeps a story from going on without the commits that its branch took to another name.
func RequireBranchNotRenamed(repo *gitstate.Repo, state story.State) error {
	if tip, err := repo.Lookup(gitstate.BranchRef(state.Branch)); tip != "" || err != nil {
		return err
	}
	own := refusal.ShellWord(state.Branch)
	renamed, err := repo.RenamedTo(state.Branch)
	if err != nil {
		return err
	} else if renamed != "" {
		return refusal.New("BRANCH_RENAMED", "the branch %s of story %s was renamed to %s", state.Branch, state.ID, renamed).
			WithFix("git branch -m %s %s", refusal.ShellWord(renamed), own)
	}
	holder, err := holderOfLaterWork(repo, state)
	if err != nil || holder == "" {
		return err
	}
	return refusal.New("BRANCH_RENAMED", "the branch %s of story %s is gone, and %s has later work of it", state.Branch, state.ID, holder).
		WithFix("git branch --no-track %s %s", own, refusal.ShellWord(holder))
}

// holderOfLaterWork finds a branch that ends in a commit of the story which resume would not bring back.
func holderOfLaterWork(repo *gitstate.Repo, state story.State) (string, error) {
	refs, err := repo.Refs(gitstate.BranchRef(""), "refs/remotes/")
	if err != nil {
		return "", err
	}
	var kept []gitstate.OID
	for _, ref := range refs {
		commit, err := repo.Commit(string(ref.ID))
		if err != nil {
			return "", err
		}
		gateSaw := slices.ContainsFunc(state.Events, func(e story.Event) bool { return e.Content != nil && e.Content.Tree == commit.Tree })
		if gateSaw || !state.IsNamedBy(commit) || strings.Contains(ref.Name, "/pf-ledger/") {
			continue
		}
		if kept == nil {
			kept = tipsThatKeep(repo, state)
		}
		if later, err := repo.Commits(commit.ID, kept...); err != nil || len(later) > 0 {
			return inspect.RemoteName(strings.TrimPrefix(ref.Name, gitstate.BranchRef(""))), err
		}
	}
	return "", nil
}

// tipsThatKeep lists those of a story's target, its pushed branch and its recorded commits that are here.
func tipsThatKeep(repo *gitstate.Repo, state story.State) []gitstate.OID {
	tips, _ := Tips(repo, Of(repo, state))
	pushed, _ := Tips(repo, state.Branch)
	for _, event := range state.Events {
		if event.Content == nil {
			continue
		}
		if seen, _ := repo.Lookup(string(event.Content.Commit)); seen != "" {
			tips = append(tips, seen)
		}
	}
	return append(tips, pushed...)
}
