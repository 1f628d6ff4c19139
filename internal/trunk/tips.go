// Package trunk finds the branches that stories land on, here and on a remote, also after a rename.
package trunk

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/inspect"
	"gitpf/internal/policy"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// Holds reports whether tip has all that another commit would bring, by a merge or as a copy.
func Holds(repo *gitstate.Repo, tip, work gitstate.OID) (bool, error) {
	for _, commit := range []gitstate.OID{tip, work} {
		if known, err := repo.Lookup(string(commit)); known == "" {
			return false, err
		}
	}
	merged, err := repo.Merge(tip, work)
	if err != nil {
		return false, err
	}
	tree, err := repo.Lookup(string(tip) + "^{tree}")
	return merged.Clean && merged.Tree == tree, err
}

// Of returns the present name of a story's target. The ledger keeps the one that it had at the start.
func Of(repo *gitstate.Repo, state story.State) string {
	switch {
	case !state.HasBegun():
		return state.Target
	case state.Trunk == "":
		return Present(repo, state.Target)
	}
	// The policy does not name this target, so it cannot name a successor.
	if tip, _ := repo.Lookup(gitstate.BranchRef(state.Target)); tip != "" {
		return state.Target
	}
	renamed, _ := repo.RenamedTo(state.Target)
	return cmp.Or(renamed, state.Target)
}

// Present follows the policy's target through a rename, here or on the host.
// Where it finds none it keeps the name, and the caller reports that branch as missing.
func Present(repo *gitstate.Repo, target string) string {
	if tip, _ := repo.Lookup(gitstate.BranchRef(target)); tip != "" {
		return target
	}
	if renamed, _ := repo.RenamedTo(target); renamed != "" {
		return renamed
	}
	if tip, _ := remoteTip(repo, target); tip != "" {
		return target
	}
	return cmp.Or(successor(repo, target), target)
}

// Configured reads the one setting that cannot come from the target: its name.
func Configured(repo *gitstate.Repo, head gitstate.Head) (string, error) {
	config, _, err := policy.OnDisk(repo)
	if err != nil && !refusal.HasCode(err, policy.CodeNotInitialized) || config.Branching.Target != "" {
		return config.Branching.Target, err
	}
	return Guess(repo, head.Branch)
}

// Tips returns where the target branch is: here first, then on its remote.
func Tips(repo *gitstate.Repo, target string) ([]gitstate.OID, error) {
	local, err := repo.Lookup(gitstate.BranchRef(target))
	if err != nil {
		return nil, err
	}
	remote, err := remoteTip(repo, target)
	if err != nil {
		return nil, err
	}
	tips := slices.DeleteFunc([]gitstate.OID{local, remote}, func(tip gitstate.OID) bool { return tip == "" })
	if len(tips) == 0 {
		return nil, refusal.CannotCheck("NO_TARGET", "the target branch %s does not exist here", target).
			WithFix("%s, or git branch %s COMMIT", inspect.FetchCommand(repo), refusal.ShellWord(target))
	}
	return slices.Compact(tips), nil
}

// remoteTip returns where a branch's upstream is, or else its namesake on a remote, or "".
func remoteTip(repo *gitstate.Repo, branch string) (gitstate.OID, error) {
	ref, err := repo.RemoteBranch(branch)
	if err != nil || ref == "" {
		return "", err
	}
	return repo.Lookup(ref)
}

func usualTargets() []string {
	return []string{"main", "master", "trunk", "develop", "development", "dev"}
}

// MayHavePolicy is false where neither HEAD nor any likely target has one. It starts no process, as a search for the target would.
func MayHavePolicy(repo *gitstate.Repo) bool {
	places := []string{"HEAD", "refs/remotes/origin/HEAD"}
	for _, usual := range usualTargets() {
		places = append(places, gitstate.BranchRef(usual), "refs/remotes/origin/"+usual)
	}
	return slices.ContainsFunc(places, func(place string) bool {
		found, err := repo.Lookup(place + ":" + policy.ConfigPath)
		return found != "" || err != nil
	})
}

// Guess picks the branch that stories most likely land on.
func Guess(repo *gitstate.Repo, current string) (string, error) {
	if slices.Contains(usualTargets(), current) {
		return current, nil
	}
	remoteDefault, err := repo.RemoteDefaultBranch("origin")
	if remoteDefault != "" || err != nil {
		return remoteDefault, err
	}
	for _, usual := range []string{"main", "master"} {
		if tip, err := repo.Lookup(gitstate.BranchRef(usual)); tip != "" || err != nil {
			return usual, err
		}
	}
	return current, nil
}

// Newest returns where a branch is here, or on its remote if that is further on.
func Newest(repo *gitstate.Repo, branch string) (gitstate.OID, error) {
	newest, err := NewestCopy(repo, branch)
	return newest.Tip, err
}

// BranchCopy is a branch here or on its remote, with the name by which a git command finds that one.
type BranchCopy struct {
	Name string
	Tip  gitstate.OID
}

// NewestCopy returns a branch as it is here, or on its remote if that is further on.
func NewestCopy(repo *gitstate.Repo, branch string) (BranchCopy, error) {
	tips, err := Tips(repo, branch)
	if err != nil {
		return BranchCopy{}, err
	}
	ref, err := repo.RemoteBranch(branch)
	if err != nil {
		return BranchCopy{}, err
	}
	here, there := BranchCopy{branch, tips[0]}, BranchCopy{inspect.RemoteName(ref), tips[len(tips)-1]}
	if local, err := repo.Lookup(gitstate.BranchRef(branch)); local == "" {
		return there, err
	}
	// An upstream of another name is what the branch was cut from, and no copy of it.
	if len(tips) == 1 || !strings.HasSuffix(ref, "/"+branch) {
		return here, nil
	}
	switch fork, err := repo.MergeBase(here.Tip, there.Tip); {
	case errors.Is(err, gitstate.ErrNotFound):
		return here, refusal.CannotCheck("NO_BASE", "%s and %s share no history here", branch, there.Name).
			WithFix("%s", inspect.DeepenOr(repo, "on "+branch+", git merge --allow-unrelated-histories "+refusal.ShellWord(there.Name)))
	case fork == here.Tip:
		return there, nil
	case fork == there.Tip || err != nil:
		return here, err
	}
	return here, refusal.New("TARGET_DIVERGED", "%s and %s each have commits that the other lacks", branch, there.Name).
		WithFix("on %s, git merge %s", branch, refusal.ShellWord(there.Name))
}

// RequireUpToDate refuses a branch that lacks commits which were fetched for it.
func RequireUpToDate(repo *gitstate.Repo, branch string) error {
	newest, err := NewestCopy(repo, branch)
	if err != nil || newest.Name == branch {
		return err
	}
	return refusal.New("TARGET_BEHIND", "%s has commits that %s lacks", newest.Name, branch).WithFix("git merge %s", refusal.ShellWord(newest.Name))
}

// ParseRange takes an empty range for what HEAD adds to the target.
func ParseRange(repo *gitstate.Repo, written string) (inspect.Range, error) {
	if written == "" {
		head, err := repo.Head()
		if err != nil {
			return inspect.Range{}, err
		}
		target, err := Configured(repo, head)
		if err != nil {
			return inspect.Range{}, err
		}
		tips, err := Tips(repo, target)
		if err != nil {
			return inspect.Range{}, err
		}
		written = string(nearest(repo, head.Commit, tips))
	}
	return inspect.ParseRange(repo, written)
}

// nearest picks the target's copy that has more of a commit's history: the remote's, for a branch that was cut from it.
func nearest(repo *gitstate.Repo, commit gitstate.OID, tips []gitstate.OID) gitstate.OID {
	if len(tips) == 1 {
		return tips[0]
	}
	// What goes wrong here does so again when the range is read.
	fork, _ := repo.MergeBase(commit, tips...)
	if local, _ := repo.IsAncestor(fork, tips[0]); local || fork == "" {
		return tips[0]
	}
	return tips[1]
}
