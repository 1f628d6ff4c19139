package flow

import (
	"cmp"
	"time"

	"gitpf/commits"
	"gitpf/gitstate"
	"gitpf/internal/policy"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

const lockPatience = 2 * time.Minute

// Result is a story after a command, and the event that the command recorded.
type Result struct {
	State story.State
	Event story.Event
}

// locked runs a change under the repository's lock, after completing any that a crash cut short.
func (p *Project) locked(change func() error) error {
	unlock, err := p.Repo.Lock(lockPatience)
	if err != nil {
		return err
	}
	defer unlock()
	if err := p.completePending(); err != nil {
		return err
	}
	return change()
}

// record appends an event that was decided on the state seen. It refuses if the
// story has left that phase since, or the files that the event is about have
// changed. plan, which may be nil, adds to what is written along with the event.
func (p *Project) record(seen story.State, event story.Event, plan func(*write, Result) error) (Result, error) {
	var result Result
	err := p.locked(func() error {
		now, err := p.reread(seen)
		if err != nil {
			return err
		}
		if err := requireNothingNew(seen, now, event); err != nil {
			return err
		}
		if event.Content != nil {
			if err := p.requireStillAt(now, *event.Content); err != nil {
				return err
			}
		}
		result, err = p.append(now, event, plan)
		return err
	})
	return result, err
}

func (p *Project) reread(seen story.State) (story.State, error) {
	tip, err := p.store.Tip(story.Ref(seen.ID))
	if err != nil || tip.ID == seen.Tip {
		return seen, err
	}
	now, err := story.LoadAt(p.store, seen.ID, tip.ID)
	if err == nil && (now.Entered.ID != seen.Entered.ID || now.Status != seen.Status) {
		err = refusal.New("STORY_MOVED", "another command moved story %s meanwhile: it is %s, in %s", now.ID, now.Status, now.Phase).
			WithFix("git pf status")
	}
	return now, err
}

func (p *Project) requireStillAt(state story.State, content story.Content) error {
	if err := p.requireOnBranch(state.ID, state.Branch); err != nil {
		return err
	}
	head, err := p.Repo.Commit("HEAD")
	if err == nil && head.Tree != content.Tree {
		return refusal.CannotCheck("CHANGED_DURING_RUN", "a commit was made while the gate ran").WithFix("try again")
	}
	return err
}

// append writes an event. The caller holds the lock.
func (p *Project) append(now story.State, event story.Event, plan func(*write, Result) error) (Result, error) {
	after, err := story.Write(p.store, now, event)
	if err != nil {
		return Result{}, err
	}
	if after.Entered.ID != now.Entered.ID || after.Status != now.Status {
		p.endTandem(after.ID)
	}
	result := Result{State: after, Event: after.Last()}
	w := write{Story: after.ID, Branch: after.Branch, From: now.Tip, To: after.Tip, Closes: after.Status != story.Open && after.HasBegun()}
	if on := event.NotedOn(); on != "" {
		w.Note = &note{On: on, Text: story.NoteText(result.Event)}
	}
	if plan != nil {
		if err := plan(&w, result); err != nil {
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
	return result, p.perform(w)
}

// withHandoff plans the empty commit that shows a move on the work branch.
func withHandoff(config policy.Config, said string) func(*write, Result) error {
	return func(w *write, result Result) error {
		if config.Commits.Handoff {
			w.Handoff = story.HandoffMessage(result.Event, ownSubject(config, result.State.ID), said).String()
		}
		return nil
	}
}

// ownSubject gives the type and scope of the commits that git pf words itself.
func ownSubject(config policy.Config, id string) commits.Subject {
	if config.Commits.Scope != scopeFree {
		return commits.Subject{Type: "chore", Scope: id}
	}
	subject, err := commits.ParseSubject(config.Commits.Prefix + ": x")
	if err != nil {
		return commits.Subject{Type: "chore"}
	}
	return subject
}
