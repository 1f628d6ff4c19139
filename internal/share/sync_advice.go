package share

import (
	"gitpf/gitstate"
	"gitpf/internal/policy"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/internal/trunk"
)

// AdviseFirstStory is for when there is no story here.
func AdviseFirstStory(p *project.Project) story.Advice {
	start := story.AdviseStart()
	if _, _, err := policy.OnDisk(p.Repo); refusal.HasCode(err, policy.CodeNotInitialized) {
		return story.Advice{Step: "set stories up", Command: "git pf init"}
	}
	if !trunk.NeverSynced(p.Repo) {
		return start
	}
	return story.Advice{Step: "fetch the project's stories, which git clone leaves behind", Command: "git pf sync", Also: []string{"git pf init", start.Command}}
}

// warnOfUnpushedReview tells an author that a sync has shared the story's record, but not what a reviewer must read.
func warnOfUnpushedReview(p *project.Project, remote gitstate.Remote) {
	summary, inStory, _ := p.Active()
	if !inStory || summary.Step != story.Review || summary.Shared {
		return
	}
	if target, _ := p.Repo.Lookup("refs/remotes/" + remote.Name + "/" + summary.Target); target == "" {
		return
	}
	ours, _ := p.Repo.Lookup(gitstate.BranchRef(summary.Branch) + "^{tree}")
	theirs, _ := p.Repo.Lookup("refs/remotes/" + remote.Name + "/" + summary.Branch + "^{tree}")
	// The host may have deleted the branch of a pull request that it merged.
	if theirs == "" && summary.Pull != "" {
		return
	}
	if state, err := story.Load(p.Store, summary.Story); err == nil && !p.WarnIfBehind(state) && theirs != ours {
		p.Observer.Warn("%s has other files for story %s, or none: sync carries no code. For a reviewer elsewhere: %s", remote, summary.Story, trunk.PushCommand(remote.Name, summary.Branch))
	}
}
