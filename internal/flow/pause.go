package flow

import (
	"strings"

	"gitpf/commits"
	"gitpf/gitstate"
	"gitpf/internal/inspect"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// Pause commits the work in progress, and returns the paths that it committed.
func (p *Project) Pause(id, text string) (Result, []string, error) {
	state, err := p.openStory(id)
	if err != nil {
		return Result{}, nil, err
	}
	if err := checkOptionalText(text, "note"); err != nil {
		return Result{}, nil, err
	}
	if err := p.requireOnBranch(state.ID, state.Branch); err != nil {
		return Result{}, nil, err
	}
	config, _, err := p.configFor(state)
	if err != nil {
		return Result{}, nil, err
	}
	paths, err := p.workInProgress(state.ID)
	if err != nil {
		return Result{}, nil, err
	}
	if len(paths) > 0 {
		subject := ownSubject(config, state.ID)
		subject.Description = "work in progress"
		message := commits.Message{Subject: subject.String(), Body: commits.Quote(text), Trailers: workTrailers(state.Summary())}
		// Unfinished work need not please the hooks; the gates see it later.
		if _, err := p.commitWork(gitstate.WorkCommit{Message: message.String(), Paths: paths, SkipHooks: true}); err != nil {
			return Result{}, nil, err
		}
	}
	result, err := p.record(state, p.newEvent(state, story.Paused, text), nil)
	return result, paths, err
}

// Resume switches to a story's branch, and lifts a pause or a block.
func (p *Project) Resume(id string) (story.State, error) {
	state, err := p.openStory(id)
	if id == "" && refusal.HasCode(err, CodeNoStory, "STORY_DONE", "STORY_ABANDONED", "DETACHED_HEAD") {
		if id, err = p.onlyCandidate(); err == nil {
			state, err = p.openStory(id)
		}
	}
	if err != nil {
		return state, err
	}
	if state.Failures > 0 {
		if err := p.requirePerson("clearing failed attempts"); err != nil {
			return state, err
		}
	}
	if err := p.enter(state); err != nil {
		return state, err
	}
	p.warnIfBehind(state)
	if state.Paused || state.Failures > 0 {
		result, err := p.record(state, p.newEvent(state, story.Resumed, ""), nil)
		if err != nil {
			return state, err
		}
		state = result.State
	}
	return p.currentStory(state.ID)
}

// onlyCandidate returns the one paused story, or else the one open story.
func (p *Project) onlyCandidate() (string, error) {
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
		return "", refusal.New(CodeNoStory, "no story is open").WithFix(story.StartCommand)
	}
	return "", refusal.New(CodeNoStory, "several stories are open: %s", commits.Shorten(strings.Join(open, ", "), 80)).WithFix("git pf resume ID")
}

// enter checks a story's branch out, and brings the branch back if it is gone.
func (p *Project) enter(state story.State) error {
	return p.locked(func() error {
		head, err := p.branch()
		if err != nil && !refusal.HasCode(err, "DETACHED_HEAD") {
			return err
		}
		if head.Branch != state.Branch {
			if err := p.switchTo(state); err != nil {
				return err
			}
		}
		p.follow(state.ID)
		return p.claim(state.Branch, state.ID)
	})
}

func (p *Project) switchTo(state story.State) error {
	if dir, err := p.Repo.CheckedOut(state.Branch); err != nil {
		return err
	} else if dir != "" {
		return refusal.New("CHECKED_OUT_ELSEWHERE", "story %s is checked out in another work tree", state.ID).WithFix("go to %s", dir)
	}
	status, err := p.Repo.Status()
	if err != nil {
		return err
	}
	if err := p.requireCanLeave(status); err != nil {
		return err
	}
	if err := p.restoreBranch(state); err != nil {
		return err
	}
	return p.Repo.Switch(state.Branch)
}

// restoreBranch takes a missing branch from a remote, or from the last commit that the ledger saw.
func (p *Project) restoreBranch(state story.State) error {
	ref := gitstate.BranchRef(state.Branch)
	if tip, err := p.Repo.Lookup(ref); tip != "" || err != nil {
		return err
	}
	remote, err := p.Repo.RemoteBranch(state.Branch)
	if err != nil {
		return err
	}
	source := remote
	for _, event := range state.Events {
		if remote == "" && event.Content != nil {
			source = string(event.Content.Commit)
		}
	}
	tip, err := p.Repo.Lookup(source)
	if err != nil {
		return err
	}
	if tip == "" {
		return refusal.CannotCheck("NO_BRANCH", "the branch %s of story %s is not in this clone", state.Branch, state.ID).
			WithFix("%s, once its author has run %s; or git branch %s COMMIT", inspect.FetchCommand(p.Repo), pushCommand("origin", state.Branch), state.Branch)
	}
	if remote == "" {
		p.Observer.Warn("%s was gone, and is restored at %s, the last commit that a gate saw", state.Branch, tip.Short())
	}
	return p.Repo.UpdateRef(ref, "", tip, "resume")
}
