package flow

import (
	"cmp"

	"gitpf/gitstate"
	"gitpf/internal/check"
	"gitpf/internal/journal"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/internal/trunk"
)

// closeInPlace finishes a story and moves no branch: its work is where it belongs, or is to stay where it is.
func closeInPlace(p *project.Project, c check.Subject, mode story.Mode, pass clearance) (project.Result, error) {
	state := c.Story
	if state.Shared && mode == story.Squash {
		return project.Result{}, refusal.New("SHARED_BRANCH", "story %s shares %s, so its commits stay as they are", state.ID, state.Branch).WithFix("git pf finish")
	}
	if state.Shared {
		if err := trunk.RequireUpToDate(p.Repo, state.Branch); err != nil {
			return project.Result{}, err
		}
	}
	event, err := pass(c, c.Content.Commit)
	if err != nil {
		return project.Result{}, err
	}
	event.Landing.Mode = story.Keep
	return p.Record(state, event, project.WithHandoff(c.Config, state.Title))
}

// CheckStacked looks at what a stacked story's pull request would bring along, and whether the host can merge it.
func CheckStacked(p *project.Project, c check.Subject, remote gitstate.Remote) error {
	if c.Story.Parent == "" {
		return nil
	}
	c.Story.Target = trunk.Of(p.Repo, c.Story)
	hosted, err := p.Repo.FetchBranch(remote.Name, c.Story.Target)
	if err != nil {
		return trunk.Unreachable(remote, err)
	}
	tips, err := trunk.Tips(p.Repo, c.Story.Target)
	if err != nil {
		return err
	}
	target := trunk.BranchCopy{Name: c.Story.Target, Tip: tips[0]}
	if hosted != "" {
		target = trunk.BranchCopy{Name: remote.Name + "/" + c.Story.Target, Tip: hosted}
	}
	_, refused := placeAfterParent(p, c, []gitstate.OID{target.Tip})
	landed := refused == nil
	if refusal.HasCode(refused, codeParentNotLanded) {
		if parent, err := p.ParentOf(c.Story); err != nil || parent.Status == story.Abandoned {
			return cmp.Or(err, refused)
		}
		// The host may have squashed it since the last sync.
		if landed, err = trunk.Holds(p.Repo, target.Tip, c.Content.Base); err != nil {
			return err
		}
	} else if refused != nil {
		return refused
	}
	if err := requireHostCanMerge(p, c, target, landed); err != nil || landed {
		return err
	}
	p.Observer.Warn("the pull request shows the work of story %s too, which must be merged first", c.Story.Parent)
	return nil
}

// requireHostCanMerge merges as a host does, which knows nothing of a squashed parent. Where the
// story undoes a line of that parent's, such a merge is clean, and drops the story's edit.
func requireHostCanMerge(p *project.Project, c check.Subject, target trunk.BranchCopy, parentLanded bool) error {
	merged, err := p.Repo.Merge(target.Tip, c.Content.Commit)
	if err != nil || merged.Clean && !parentLanded {
		return err
	}
	refused := refusal.New("MERGE_CONFLICT", "story %s conflicts with %s, so the host could not merge it", c.Story.ID, target.Name).WithDetails(merged.Conflicts...)
	if !parentLanded {
		return refused.WithFix("git pf sync, if the host merged story %s; else git rebase %s, resolve the conflicts, and have that reviewed", c.Story.Parent, refusal.ShellWord(target.Name))
	}
	if merged.Clean {
		if own, err := mergeStory(p, c, target.Tip); err != nil || !own.Clean || own.Tree == merged.Tree {
			return err
		}
		refused.Message = "the host's merge would drop some of the change of story " + c.Story.ID + ", whose branch still has story " + c.Story.Parent + "'s commits"
	}
	return refused.WithFix("git rebase --onto %s %s, then git pf finish --pr", refusal.ShellWord(target.Name), c.Content.Base.Short())
}

// Discard abandons a story and deletes its branch. The event names the branch's last commit.
func Discard(p *project.Project, id string, confirm project.Confirm) (project.Result, error) {
	state, err := p.OpenStory(id)
	if err != nil {
		return project.Result{}, err
	}
	if state.Shared {
		return project.Result{}, refusal.New("SHARED_BRANCH", "story %s shares %s, which cannot be deleted", state.ID, state.Branch).
			WithFix("git revert its commits, then git pf abandon")
	}
	c, err := prepare(p, state)
	if err != nil {
		return project.Result{}, err
	}
	if err := confirm(state.Branch); err != nil {
		return project.Result{}, err
	}
	event := p.NewEvent(state, story.WasDropped, "The branch was discarded.")
	event.Content = &c.Content
	result, err := p.Record(state, event, func(w *journal.Write, _ project.Result) error {
		w.DropAt = c.Content.Commit
		if err := planReturn(p, w, state); err != nil || w.Switch != nil {
			return err
		}
		tips, err := trunk.Tips(p.Repo, trunk.Of(p.Repo, state))
		if err == nil {
			w.Switch = &journal.Switchover{From: state.Branch, Detach: tips[0]}
		}
		return err
	})
	return result, returnToInterrupted(p, state, err)
}
