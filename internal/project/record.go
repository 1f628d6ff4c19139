package project

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"time"

	"gitpf/gitstate"
	"gitpf/internal/journal"
	"gitpf/internal/policy"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// Decide appends the event that choose makes of a planned or open story. It holds
// the lock from reading to writing, so parallel writers each see the others' work.
func (p *Project) Decide(id string, choose func(story.State) (story.Event, error)) (result Result, err error) {
	err = p.Locked(func() error {
		state, err := p.LiveStory(id)
		if err != nil {
			return err
		}
		event, err := choose(state)
		if err == nil {
			result, err = p.Append(state, event, nil)
		}
		return err
	})
	return result, err
}

// Recover completes what a killed command left. It does not wait for a live one.
func (p *Project) Recover() error {
	if _, err := os.Stat(journal.Path(p.Repo)); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	unlock, err := p.Repo.Lock(0)
	if errors.Is(err, gitstate.ErrBusy) {
		return nil
	} else if err != nil {
		return err
	}
	defer unlock()
	if err = journal.CompletePending(p.Repo, p.Observer.Warn); refusal.HasCode(err, journal.CodeDiskFull) {
		// Reading needs no room.
		p.Observer.Warn("%v", err)
		return nil
	}
	return err
}

// LockPatience is how long a command waits for another's write.
const LockPatience = 2 * time.Minute

// Result is a story after a command, and the event that the command recorded.
type Result struct {
	State story.State
	Event story.Event
}

// Recorded reports whether the command wrote an event.
func (r Result) Recorded() bool { return r.Event.Kind != "" }

// Locked runs a change under the repository's lock, after completing any that a crash cut short.
func (p *Project) Locked(change func() error) error {
	unlock, err := p.Repo.Lock(LockPatience)
	if err != nil {
		return err
	}
	defer unlock()
	if err := journal.CompletePending(p.Repo, p.Observer.Warn); err != nil {
		return err
	}
	return change()
}

// Record appends an event that was decided on the state seen. It refuses if the
// story has left that phase since, or the files that the event is about have
// changed. extend, which may be nil, adds to what is written along with the event.
func (p *Project) Record(seen story.State, event story.Event, extend func(*journal.Write, Result) error) (Result, error) {
	var result Result
	err := p.Locked(func() error {
		now, err := p.Reread(seen)
		if err != nil {
			return err
		}
		if err := requireNothingNew(seen, now, event); err != nil {
			return err
		}
		if event.Content != nil {
			if err := p.RequireStillAt(now, *event.Content); err != nil {
				return err
			}
		}
		result, err = p.Append(now, event, extend)
		return err
	})
	return result, err
}

// Reread returns the story as it is now, and refuses if it has left the phase meanwhile.
func (p *Project) Reread(seen story.State) (story.State, error) {
	tip, err := p.Store.Tip(story.Ref(seen.ID))
	if err != nil || tip.ID == seen.Tip {
		return seen, err
	}
	now, err := story.LoadAt(p.Store, seen.ID, tip.ID)
	if err == nil && (now.Entered.ID != seen.Entered.ID || now.Status != seen.Status) {
		err = refusal.New("STORY_MOVED", "another command moved story %s meanwhile: it is %s, in %s", now.ID, now.Status, now.Phase).
			WithFix("git pf status")
	}
	return now, err
}

// RequireStillAt refuses if the story's files are no longer those that a gate saw.
func (p *Project) RequireStillAt(state story.State, content story.Content) error {
	if err := p.RequireOnBranch(state.ID, state.Branch); err != nil {
		return err
	}
	head, err := p.Repo.Commit("HEAD")
	if err == nil && head.Tree != content.Tree {
		return refusal.CannotCheck("CHANGED_DURING_RUN", "a commit was made while the gate ran").WithFix("try again")
	}
	return err
}

// Append writes an event. The caller holds the lock.
func (p *Project) Append(now story.State, event story.Event, extend func(*journal.Write, Result) error) (Result, error) {
	after, err := story.Write(p.Store, now, event)
	if err != nil {
		return Result{}, err
	}
	if after.Entered.ID != now.Entered.ID || after.Status != now.Status {
		p.endTandem(after.ID)
	}
	result := Result{State: after, Event: after.Last()}
	w := journal.Write{Story: after.ID, Branch: after.Branch, From: now.Tip, To: after.Tip, Closes: after.Status != story.Open && after.HasBegun()}
	if on := event.NotedOn(); on != "" {
		w.Note = &journal.Note{On: on, Text: story.NoteText(result.Event)}
	}
	if extend != nil {
		if err := extend(&w, result); err != nil {
			return Result{}, err
		}
	}
	if w.Handoff != "" {
		tip, err := p.Repo.Lookup(gitstate.BranchRef(w.Branch))
		if err != nil {
			return Result{}, err
		}
		if w.Handoff, err = p.Repo.SignOff(w.Handoff, cmp.Or(tip, w.BranchAt)); err != nil {
			return Result{}, err
		}
	}
	return result, journal.Perform(p.Repo, p.Observer.Warn, w)
}

// WithHandoff adds the empty commit that shows a move on the work branch.
func WithHandoff(config policy.Config, said string) func(*journal.Write, Result) error {
	return func(w *journal.Write, result Result) error {
		if config.Commits.Handoff {
			w.Handoff = story.HandoffMessage(result.Event, OwnSubject(config, result.State.ID), said).String()
		}
		return nil
	}
}

// requireNothingNew refuses to pass a gate on a story that was given more to wait for, or to review, while the gate ran.
func requireNothingNew(seen, now story.State, event story.Event) error {
	passes := event.Kind == story.Moved || event.Kind == story.Finished || event.Verdict == story.Approved
	if passes && (len(now.OpenTasks()) > len(seen.OpenTasks()) || len(now.DueCheckpoints()) > len(seen.DueCheckpoints()) || len(now.Waivers) > len(seen.Waivers)) {
		return refusal.New("STORY_MOVED", "story %s got a task, a checkpoint or a waiver while the gate ran", now.ID).WithFix("git pf status, then try again")
	}
	return nil
}
