package flow

import (
	"path"
	"slices"

	"gitpf/gitstate"
	"gitpf/internal/check"
	"gitpf/internal/gate"
	"gitpf/internal/policy"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/sessions"
	"gitpf/internal/story"
)

// requireWroteNone holds a reviewer subagent to the files that it found, since its guard cannot see into a script.
func requireWroteNone(p *project.Project, c check.Subject) error {
	caller := p.Caller()
	if !caller.Reviewer {
		return nil
	}
	refuse := func(what string) error {
		return refusal.New(gate.CodeSelfReview, "%s changed after this reviewer began, so it may have had a hand in it", what).
			WithFix("end your turn, and have a new reviewer subagent read it")
	}
	branches, _ := sessions.Of(p.Repo).Found(caller.Session, caller.Agent)
	at := slices.IndexFunc(branches, func(ref gitstate.Ref) bool { return ref.Name == gitstate.BranchRef(c.Story.Branch) })
	if at < 0 {
		return refuse("the branch")
	}
	changes, err := p.Repo.Diff(branches[at].ID, c.Content.Commit)
	for _, change := range changes {
		if path.Base(change.Path()) != story.ReviewFile {
			return refuse(change.Path())
		}
	}
	return err
}

// requireJudge keeps a gate file from an agent that has a reviewer subagent to judge it.
// People, other hosts and the agents of git pf run have none, and give their own word.
func requireJudge(p *project.Project, c check.Subject, guard story.Gate) error {
	caller, store := p.Caller(), sessions.Of(p.Repo)
	if caller.Reviewer {
		return requireWroteNone(p, c)
	}
	if _, running := store.Shift(); running || caller.Session == "" || guard.Kind != story.Asserted || !c.Config.Review.Independence().OfAgents {
		return nil
	}
	judge, file := store.Get(caller.Session).Reviewer, policy.GatePath(guard)
	if judge == "" {
		return nil
	}
	// The target's copy counts, so that a story cannot delete the file to judge itself.
	_, source, err := p.ConfigFor(c.Story)
	if err != nil {
		return err
	}
	if found, err := p.Repo.Files(source, file); len(found) == 0 || err != nil {
		return err
	}
	return refusal.New(gate.CodeSelfReview, "the gate %s has a file, and who did the work does not judge it", guard.Type).
		WithFix("have the subagent %s judge %s, or a person run %s", judge, file, story.AssertCommand)
}
