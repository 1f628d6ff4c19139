package release

import (
	"cmp"
	"slices"

	"gitpf/commits"
	"gitpf/gitstate"
	"gitpf/internal/inspect"
	"gitpf/internal/plan"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/share"
	"gitpf/internal/story"
	"gitpf/internal/trunk"
)

// delivered lists the finished stories whose work a group's branch or target has. It
// refuses if one should be there and is not, as when it was finished in another clone.
func delivered(p *project.Project, g Result) ([]story.Summary, error) {
	tips, err := trunk.Tips(p.Repo, g.Target)
	if err != nil {
		return nil, err
	}
	if g.Tip != "" {
		tips = append(tips, g.Tip)
	}
	var found []story.Summary
	anyArrived := false
	for _, member := range slices.Backward(g.stories) {
		if member.Status != story.Done {
			continue
		}
		state, err := story.Load(p.Store, member.Story)
		switch {
		case err != nil:
			return nil, err
		case state.Interrupts != "":
			continue
		case !state.HasBegun():
			// An import names no commits to look for. The notes say whose word it is.
			found = append(found, member)
			continue
		}
		arrived, err := arrived(p, state, tips)
		expected := state.Target == g.Target && (state.Landing.Commit != "" || state.Branch == g.Branch || state.Branch == g.Target)
		switch {
		case err != nil:
			return nil, err
		case arrived:
			// After a squash, a later story may be all that shows an earlier one to be there.
			if last, _ := p.Repo.Lookup(string(workOf(state))); last != "" && state.Shared && !anyArrived {
				tips = append(tips, last)
			}
			found, anyArrived = append(found, member), true
		case expected && g.Status == story.Open:
			return nil, refusal.CannotCheck("WORK_MISSING", "story %s is done, but its work is not in this clone's %s", state.ID, cmp.Or(g.Branch, g.Target)).
				WithFix("%s, once whoever finished it has pushed", inspect.FetchCommand(p.Repo))
		default:
			p.Observer.Warn("story %s is not on %s, and is left out of the notes", state.ID, g.Target)
		}
	}
	slices.Reverse(found)
	return found, nil
}

func finishOf(done story.State) story.Event {
	return done.Events[slices.IndexFunc(done.Events, func(e story.Event) bool { return e.Kind == story.Finished })]
}

// workOf returns the commit with which a story landed, or else the one on which it was closed.
func workOf(done story.State) gitstate.OID {
	if content := finishOf(done).Content; done.Landing.Commit == "" && content != nil {
		return content.Commit
	}
	return done.Landing.Commit
}

// arrived reports whether one of the tips has a finished story's work, however it got there.
func arrived(p *project.Project, state story.State, tips []gitstate.OID) (bool, error) {
	work := workOf(state)
	if state.Shared && state.Epic != "" {
		// Only the epic's landing is left of a branch that the host squashed.
		if epic, err := plan.Named(p, plan.Epic, state.Epic); err == nil && epic.Landing != nil && epic.Landing.Mode != story.Keep {
			work = epic.Landing.Commit
		}
	}
	for _, tip := range tips {
		if held, err := trunk.Holds(p.Repo, tip, work); held || err != nil {
			return held, err
		}
	}
	// A rebase or a squash gives the work other ids.
	if named, err := namedOn(p, state, tips); named || err != nil || state.Approval == nil {
		return named, err
	}
	commit, err := share.FindLanding(p, state, tips)
	return commit != "", err
}

// namedOn reports whether the tips have a commit that shows the story in its last phase.
func namedOn(p *project.Project, state story.State, tips []gitstate.OID) (bool, error) {
	var before []gitstate.OID
	if began, _ := p.Repo.Lookup(string(state.Began.Content.Base)); began != "" {
		before = append(before, began)
	}
	for _, tip := range tips {
		since, err := p.Repo.Commits(tip, before...)
		if err != nil {
			return false, err
		}
		if slices.ContainsFunc(since, func(c gitstate.Commit) bool {
			id := gitstate.OID(commits.ParseTrailers(c.Message).Get(story.IDKey))
			return id == state.Entered.ID || id == finishOf(state).ID
		}) {
			return true, nil
		}
	}
	return false, nil
}
