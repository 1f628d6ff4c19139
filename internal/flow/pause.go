package flow

import (
	"strings"

	"gitpf/commits"
	"gitpf/gitstate"
	"gitpf/internal/journal"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// Pause commits the work in progress, and returns the paths that it committed.
func Pause(p *project.Project, id, text string) (project.Result, []string, error) {
	state, err := p.OpenStory(id)
	if err != nil {
		return project.Result{}, nil, err
	}
	if err := project.CheckOptionalText(text, "note"); err != nil {
		return project.Result{}, nil, err
	}
	if err := p.RequireOnBranch(state.ID, state.Branch); err != nil {
		return project.Result{}, nil, err
	}
	config, _, err := p.ConfigFor(state)
	if err != nil {
		return project.Result{}, nil, err
	}
	paths, err := workInProgress(p, state.ID)
	if err != nil {
		return project.Result{}, nil, err
	}
	if len(paths) > 0 {
		subject := project.OwnSubject(config, state.ID)
		subject.Description = "work in progress"
		message := commits.Message{Subject: subject.String(), Body: commits.Quote(text), Trailers: project.WorkTrailers(state.Summary())}
		// Unfinished work need not please the hooks; the gates see it later.
		if _, err := p.CommitWork(gitstate.WorkCommit{Message: message.String(), Paths: paths, SkipHooks: true}); err != nil {
			return project.Result{}, nil, err
		}
	}
	result, err := p.Record(state, p.NewEvent(state, story.Paused, text), nil)
	return result, paths, err
}

// Resume switches to a story's branch, and lifts a pause or a block.
func Resume(p *project.Project, id string) (story.State, error) {
	state, err := p.OpenStory(id)
	if id == "" && refusal.HasCode(err, journal.CodeNoStory, "STORY_DONE", "STORY_ABANDONED", "DETACHED_HEAD") {
		if id, err = onlyCandidate(p); err == nil {
			state, err = p.OpenStory(id)
		}
	}
	if err != nil {
		return state, err
	}
	if state.Failures > 0 {
		if err := p.RequirePerson("clearing failed attempts"); err != nil {
			return state, err
		}
	}
	if err := enter(p, state); err != nil {
		return state, err
	}
	p.WarnIfBehind(state)
	if state.Paused || state.Failures > 0 {
		result, err := p.Record(state, p.NewEvent(state, story.Resumed, ""), nil)
		if err != nil {
			return state, err
		}
		state = result.State
	}
	return currentStory(p, state.ID)
}

// onlyCandidate returns the one paused story, or else the one open story.
func onlyCandidate(p *project.Project) (string, error) {
	all, err := p.Board()
	if err != nil {
		return "", err
	}
	var open, paused []string
	for _, summary := range all {
		if summary.Status == story.Open {
			open = append(open, summary.Story)
		}
		if summary.Step == story.Resume {
			paused = append(paused, summary.Story)
		}
	}
	switch {
	case len(paused) == 1:
		return paused[0], nil
	case len(open) == 1:
		return open[0], nil
	case len(open) == 0:
		return "", refusal.New(journal.CodeNoStory, "no story is open").WithFix(story.StartCommand)
	}
	return "", refusal.New(journal.CodeNoStory, "several stories are open: %s", commits.Shorten(strings.Join(open, ", "), 80)).WithFix("git pf resume ID")
}

// enter checks a story's branch out, and brings the branch back if it is gone.
func enter(p *project.Project, state story.State) error {
	return p.Locked(func() error {
		head, err := p.Branch()
		if err != nil && !refusal.HasCode(err, "DETACHED_HEAD") {
			return err
		}
		if head.Branch != state.Branch {
			if err := switchTo(p, state); err != nil {
				return err
			}
		}
		journal.Follow(p.Repo, state.ID)
		return journal.Claim(p.Repo, state.Branch, state.ID)
	})
}

func switchTo(p *project.Project, state story.State) error {
	if dir, err := p.Repo.CheckedOut(state.Branch); err != nil {
		return err
	} else if dir != "" {
		return refusal.New("CHECKED_OUT_ELSEWHERE", "story %s is checked out in another work tree", state.ID).WithFix("go to %s", dir)
	}
	status, err := p.Repo.Status()
	if err != nil {
		return err
	}
	if err := requireCanLeave(p, status); err != nil {
		return err
	}
	if err := p.RestoreBranch(state); err != nil {
		return err
	}
	return p.Repo.Switch(state.Branch)
}
