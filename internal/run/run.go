// Package run drives stories with agents: a fresh one for each phase, and then the gate.
package run

import (
	"cmp"
	"context"
	"errors"
	"time"

	"gitpf/gitstate"
	"gitpf/internal/agents/launch"
	"gitpf/internal/check"
	"gitpf/internal/flow"
	"gitpf/internal/project"
	"gitpf/internal/pulls"
	"gitpf/internal/refusal"
	"gitpf/internal/report"
	"gitpf/internal/sessions"
	"gitpf/internal/story"
	"gitpf/internal/tasks"
	"gitpf/internal/ui"
)

// Options say who does the work, and when to stop.
type Options struct {
	Program launch.Program
	// Timeout limits one turn, and MaxTime the whole run. Zero is no limit.
	Timeout, MaxTime time.Duration
	// MaxRejections counts those of one story in this run.
	MaxRejections int
	// Mode is how stories land.
	Mode story.Mode
	// Parent is the pi session that the agents come from and report to.
	Parent Parent
	// Interactive means that a person is at the terminal.
	Interactive bool
	Reporter    Reporter
}

// Reporter is told how a run goes.
type Reporter interface {
	// Turn announces an agent, and returns what shows that it is still at work.
	Turn(job launch.Job, attempt int) (tick func())
	// Recorded passes on what was added to a ledger.
	Recorded(events []story.Event)
	// Wave announces the stories of an epic that come next.
	Wave(number int, ids []string)
	// Halted tells of one that cannot go on, and returns the cause as a refusal.
	Halted(id string, cause error) *refusal.Error
	// ObserverFor is for a story that runs beside others.
	ObserverFor(id string) check.Observer
}

// Outcome is where a run left a story.
type Outcome struct {
	story.Summary
	Turns int `json:"turns"`
	// Stopped is nil once the story is done.
	Stopped *refusal.Error `json:"stopped,omitempty"`
}

var errOutOfTime = errors.New("out of time")

func (o Options) limit(ctx context.Context) (context.Context, context.CancelFunc) {
	if o.MaxTime == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeoutCause(ctx, o.MaxTime, errOutOfTime)
}

// Story takes one story as far as it goes, in the work tree that has it or else in this one.
func Story(ctx context.Context, p *project.Project, id string, options Options) (Outcome, error) {
	ctx, cancel := options.limit(ctx)
	defer cancel()
	return take(ctx, p, id, options)
}

func take(ctx context.Context, p *project.Project, id string, options Options) (Outcome, error) {
	status, err := report.StatusOf(p, id)
	if err != nil {
		return Outcome{}, err
	}
	if tree := status.Worktree; tree != nil && tree.Path != p.Repo.Root {
		return driveIn(ctx, p, tree.Path, status.Story, options)
	}
	return drive(ctx, p, status.Story, options)
}

func driveIn(ctx context.Context, home *project.Project, dir, id string, options Options) (Outcome, error) {
	p, err := project.Open(dir, home.Observer, home.Version)
	if err != nil {
		return Outcome{}, err
	}
	defer p.Close()
	p.Person = home.Person
	if err := p.Recover(); err != nil {
		return Outcome{}, err
	}
	return drive(ctx, p, id, options)
}

// driver takes one story through one work tree.
type driver struct {
	Options
	project *project.Project
	id      string
	turns   int
	// unjudged counts the turns in this phase that closed no task and met no gate.
	unjudged int
	// shown is the story as far as the reporter has had it.
	shown story.State
	// failure is why the last turn did not pass.
	failure *refusal.Error
}

func drive(ctx context.Context, p *project.Project, id string, options Options) (Outcome, error) {
	// Other commands take the lock for a moment, to see whether a run is alive.
	unlock, err := p.Repo.LockRun(time.Second)
	if errors.Is(err, gitstate.ErrBusy) {
		return Outcome{}, refusal.New("RUN_IN_PROGRESS", "another git pf run is at work in %s", p.Repo.Root).
			WithFix("wait for it, or give the story a work tree: git pf start %s --worktree", id)
	} else if err != nil {
		return Outcome{}, err
	}
	defer unlock()
	clearAfterKill(sessions.Of(p.Repo))
	d := driver{Options: options, project: p, id: id}
	err = d.toTheEnd(ctx)
	_, readErr := d.read()
	// Ctrl-C also ends the git that was reading, which is not the cause to report.
	if err = cmp.Or(err, readErr); err != nil {
		err = cmp.Or(halted(ctx, id, options), err)
	}
	return Outcome{Summary: d.shown.Summary(), Turns: d.turns}, err
}

// clearAfterKill ends what a killed run left. With the lock taken again, its shift would pass for one that is under way.
func clearAfterKill(store sessions.Store) {
	if killed, found := store.LastShift(); found {
		launch.EndStrays(killed.Session)
	}
	if killed, found := store.LastPairing(); found {
		launch.EndStrays(killed.Session)
	}
	store.EndShift()
	store.EndPairing()
}

// halted says why the context has ended, if it has.
func halted(ctx context.Context, id string, options Options) error {
	const fix = "git pf run %s goes on from here"
	switch {
	case ctx.Err() == nil:
		return nil
	case errors.Is(context.Cause(ctx), errOutOfTime):
		return refusal.New("TIME_LIMIT", "the run has had its %s", options.MaxTime).WithFix(fix, id)
	}
	return refusal.CannotCheck(launch.CodeInterrupted, "the run was interrupted").WithFix(fix, id)
}

// read folds the story, and reports what is new in it.
func (d *driver) read() (story.State, error) {
	d.project.Repo.Refresh()
	state, err := d.project.Story(d.id)
	if len(state.Events) > len(d.shown.Events) {
		d.Reporter.Recorded(state.Events[len(d.shown.Events):])
		if state.Entered.ID != d.shown.Entered.ID {
			d.unjudged = 0
		}
		d.shown = state
	}
	return state, err
}

func (d *driver) toTheEnd(ctx context.Context) error {
	found, err := d.project.Story(d.id)
	if err != nil {
		return err
	}
	d.shown = found
	if found.Status == story.Planned {
		if _, err := flow.Start(ctx, d.project, flow.StartRequest{Title: d.id}); err != nil {
			return err
		}
	}
	for {
		state, err := d.read()
		if err != nil || state.Status == story.Done {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := d.requireHeadway(found, state); err != nil {
			return err
		}
		if state, err = flow.Enter(d.project, d.id); err != nil {
			return err
		}
		if landed, err := d.step(ctx, state); landed || err != nil {
			return err
		}
	}
}

// step does the one thing that the story waits for. over means that the rest is a host's to do.
func (d *driver) step(ctx context.Context, state story.State) (over bool, err error) {
	summary := state.Summary()
	switch {
	case summary.Step == story.AskPerson:
		return false, d.blocked(state)
	case summary.Step == story.Answer:
		return false, tasks.PassCheckpoints(ctx, d.project, d.id)
	case state.Current().Checks(story.GoAhead):
		// The person has answered, which leaves nothing for an agent to do.
		_, err := flow.Next(ctx, d.project, flow.NextRequest{Story: d.id})
		return false, err
	case summary.Step != story.Finish:
		return false, d.turn(ctx, state)
	case summary.OpenTasks > 0:
		return false, d.sendBack(state)
	case d.Mode == story.PullRequest:
		_, err := pulls.Finish(ctx, d.project, pulls.Request{Story: d.id, Describe: func(state story.State) string {
			report.QuoteProof(d.project.Repo, state)
			return ui.PullRequest(state)
		}})
		return true, err
	}
	if _, err = flow.Finish(ctx, d.project, d.id, d.Mode); refusal.HasCode(err, "STALE_APPROVAL") {
		return false, nil
	}
	return false, err
}

// sendBack gives tasks that came after the approval, as from a checkpoint, to who does the rework.
func (d *driver) sendBack(state story.State) error {
	phase := state.Workflow.Phases[max(0, len(state.Workflow.Phases)-2)]
	if review, found := state.LastReview(); found {
		reviewed, _ := state.Workflow.Phase(review)
		phase, _ = state.Workflow.Phase(reviewed.Rework)
	}
	_, err := flow.Reopen(d.project, d.id, phase.Name, "Tasks were added after the last gate.")
	return err
}
