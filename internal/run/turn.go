package run

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"

	"gitpf/branching"
	"gitpf/commits"
	"gitpf/gitstate"
	"gitpf/internal/agents/brief"
	"gitpf/internal/agents/launch"
	"gitpf/internal/agents/model"
	"gitpf/internal/flow"
	"gitpf/internal/refusal"
	"gitpf/internal/sessions"
	"gitpf/internal/story"
	"gitpf/internal/ui"
)

// turn has the phase's owner work once, and then judges the work. A failure is in
// the ledger when it returns nil, so that the third one blocks the story.
func (d *driver) turn(ctx context.Context, before story.State) error {
	if err := d.requireAbleHost(ctx); err != nil {
		return err
	}
	job, err := d.job(before)
	if err != nil {
		return err
	}
	untouched, err := d.workTree()
	if err != nil {
		return err
	}
	job.From = untouched.head.Commit
	exit, failed := d.work(ctx, before, job)
	// A command that was not found may be only the last of an agent that did its work.
	if failed != nil && !refusal.HasCode(failed, launch.CodeMissing) {
		return failed
	} else if failed == nil && exit.Status != 0 {
		failed = exit.Crash(job)
	}
	state, err := d.read()
	if err != nil {
		return err
	}
	now, err := d.workTree()
	if err != nil || state.Status != story.Open {
		return err
	}
	// An open rebase has no branch either, and the next step names it.
	if err := requireOnBranch(state, job.Agent, now.head); err != nil && d.project.Repo.Operation() == "" {
		return err
	}
	switch left := len(state.OpenTasks()); {
	case state.Entered.ID != before.Entered.ID, left > 0 && left < len(before.OpenTasks()):
		d.failure = nil
		return nil
	case state.Blocked():
		return nil
	case state.Paused, len(state.DueCheckpoints()) > 0:
		d.unjudged++
		return nil
	case failed != nil && state.Tip == before.Tip && reflect.DeepEqual(now, untouched):
		return failed
	}
	return d.judge(ctx, before, job, exit)
}

type workTree struct {
	head   gitstate.Head
	status gitstate.Status
}

func (d *driver) workTree() (now workTree, err error) {
	if now.head, err = d.project.Repo.Head(); err == nil {
		now.status, err = d.project.Repo.Status()
	}
	return now, err
}

func (d *driver) job(state story.State) (launch.Job, error) {
	phase := state.Current()
	job := launch.Job{
		Shift:   sessions.Shift{Story: d.id, Phase: phase.Name, Agent: phase.Agent, Session: launch.NewSession()},
		Timeout: d.Timeout, Interactive: d.Interactive && phase.Interactive,
	}
	job.Headless = !job.Interactive
	job.Sandboxed = job.Headless && d.Program.Sandboxes()
	primed, err := brief.Prime(d.project, brief.Request{Agent: phase.Agent, Story: d.id, Full: true, Headless: job.Headless})
	if err != nil {
		return job, err
	}
	job.Brief = primed.Text + retryText(d.failure)
	if job.Needs, err = d.needs(state); err != nil {
		return job, err
	}
	resolved, err := model.Resolve(d.project, model.Request{Agent: phase.Agent, Story: d.id, Host: d.Program.Host})
	if err != nil {
		return job, err
	}
	ports, err := branching.PortsOf(d.project.Repo)
	job.Model, job.Env = resolved.Model, append(ports.Env(), "PF_TIER="+string(resolved.Tier))
	return job, err
}

// retryText adds the gate's evidence, which the ledger does not keep.
func retryText(failure *refusal.Error) string {
	if failure == nil {
		return ""
	}
	evidence := ""
	for _, line := range failure.Details {
		evidence += "    " + commits.Shorten(line, 300) + "\n"
	}
	return fmt.Sprintf("\n## Why the last turn did not pass\n\n%s\n\n%s\nTo pass: %s\n", failure.Message, evidence, failure.Fix)
}

func (d *driver) work(ctx context.Context, state story.State, job launch.Job) (launch.Exit, error) {
	end, err := sessions.Of(d.project.Repo).BeginShift(job.Shift)
	if err != nil {
		return launch.Exit{}, err
	}
	defer end()
	if job.Transcript, err = d.Parent.seed(d.project.Repo, job); err != nil {
		return launch.Exit{}, err
	}
	d.turns++
	defer d.pair(ctx, state, &job)()
	job.Tick = d.Reporter.Turn(job, state.Failures+1)
	exit, err := d.Program.Run(ctx, d.project.Repo, job)
	return exit, errors.Join(err, d.Parent.report(job))
}

// judge runs the gate in the agent's name.
func (d *driver) judge(ctx context.Context, before story.State, job launch.Job, exit launch.Exit) error {
	d.project.ActsFor = job.Session
	defer func() { d.project.ActsFor = "" }()
	state, err := flow.Enter(d.project, d.id)
	if err != nil {
		return err
	}
	request := flow.NextRequest{Story: d.id}
	if step := state.Summary().Step; state.Assessment == "" && step != story.Review && step != story.Assert && exit.Status == 0 {
		request.Assessment = lastWords(exit.Said)
	}
	tried, err := flow.ReviewHeld(ctx, d.project, d.id)
	if !tried && err == nil {
		_, err = flow.Next(ctx, d.project, request)
	}
	failure := refusal.From(err)
	if d.failure = failure; failure == nil || failure.Kind != refusal.Refused {
		return err
	}
	if exit.Status != 0 {
		crash := exit.Crash(job)
		failure.Message, failure.Details = crash.Message+", and "+failure.Message, append(failure.Details, crash.Details...)
	}
	// An approval that met failing tests has already sent the story back.
	if state, err = d.project.Story(d.id); err == nil && state.Entered.ID == before.Entered.ID && state.Failures <= before.Failures {
		_, err = flow.RecordFailure(d.project, d.id, failure)
	}
	return err
}

// lastWords stands in for an assessment that the agent gave only as its answer. What git pf printed for it is none.
func lastWords(said string) *string {
	const longest = 1000
	if said = strings.TrimSpace(ui.AfterAdvice(said)); said == "" {
		return nil
	}
	return new("The agent ended with: " + commits.Shorten(said[max(0, strings.LastIndex(said, "\n\n")):], longest))
}
