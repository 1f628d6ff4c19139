package share

import (
	"cmp"
	"slices"

	"gitpf/branching"
	"gitpf/gitstate"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/internal/trunk"
)

// CloseLanded finishes each story whose approved change is on its target, however
// it got there. With a remote's name, it first fetches those targets.
func CloseLanded(p *project.Project, remote string) ([]string, error) {
	closed := []string{}
	waiting, err := waitingToLand(p)
	if err != nil {
		return closed, err
	}
	tips := map[string][]gitstate.OID{}
	for _, state := range waiting {
		target := trunk.Of(p.Repo, state)
		if _, known := tips[target]; !known {
			if tips[target], err = freshTips(p, remote, target); err != nil {
				return closed, err
			}
		}
		commit, err := FindLanding(p, state, tips[target])
		if err != nil {
			return closed, err
		}
		if commit == "" {
			continue
		}
		// Another work tree may have found it first.
		if _, err := recordFound(p, state, commit); err == nil {
			closed = append(closed, state.ID)
		} else if !refusal.HasCode(err, "STORY_MOVED") {
			return closed, err
		}
	}
	return closed, nil
}

// CloseIfLanded finishes a story that has nothing left to land because it has landed. Any other gets the refusal.
func CloseIfLanded(p *project.Project, state story.State, refused error) (project.Result, error) {
	tips, err := trunk.Tips(p.Repo, trunk.Of(p.Repo, state))
	if err != nil || state.Approval == nil {
		return project.Result{}, refused
	}
	commit, err := FindLanding(p, state, tips)
	if err != nil || commit == "" {
		return project.Result{}, cmp.Or(err, refused)
	}
	return recordFound(p, state, commit)
}

func recordFound(p *project.Project, state story.State, commit gitstate.OID) (project.Result, error) {
	event := p.NewEvent(state, story.Finished, "")
	event.Landing = &story.Landing{Mode: story.Found, Commit: commit}
	return p.Record(state, event, nil)
}

func freshTips(p *project.Project, remote, target string) ([]gitstate.OID, error) {
	var fetched gitstate.OID
	if remote != "" {
		var err error
		if fetched, err = p.Repo.FetchBranch(remote, target); err != nil {
			return nil, trunk.Unreachable(gitstate.Remote{Name: remote}, err)
		}
	}
	tips, _ := trunk.Tips(p.Repo, target) // A target that is nowhere holds no story.
	if fetched != "" && !slices.Contains(tips, fetched) {
		tips = append(tips, fetched)
	}
	return tips, nil
}

// FindLanding returns the commit that brought a story's approved change to one of the tips, or "".
func FindLanding(p *project.Project, state story.State, tips []gitstate.OID) (gitstate.OID, error) {
	var since []gitstate.OID
	for _, content := range []*story.Content{state.Began.Content, state.Approval.Content} {
		if base, _ := p.Repo.Lookup(string(content.Base)); base != "" {
			since = append(since, base)
		}
	}
	for _, tip := range tips {
		line, err := p.Repo.Line(tip, since...)
		if err != nil {
			return "", err
		}
		if commit, err := branching.Landed(p.Repo, line, state.Approved()); commit != "" || err != nil {
			return commit, err
		}
	}
	return "", nil
}
