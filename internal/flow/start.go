package flow

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/check"
	"gitpf/internal/journal"
	"gitpf/internal/policy"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/internal/trunk"
	"gitpf/internal/worktrees"
	"gitpf/verify"
)

// StartRequest describes a new story. Without an ID, a Title that is a planned story's
// id names that story; otherwise an id is made up.
type StartRequest struct {
	ID, Title   string
	Description string
	Acceptance  []string
	Epic        string
	Scope       []string
	MustHaves   *verify.MustHaves
	// Onto names the story or branch to build on. Here adopts the branch that is checked out.
	Onto           string
	Here, Worktree bool
	policy.Request
}

// Started is a story that has begun.
type Started struct {
	project.Result
	// Because says why its workflow was chosen.
	Because string
	// Worktree is the folder that was made for it, if one was asked for.
	Worktree string
}

// Start records a story, gives it a branch, and leaves it in its first working phase.
func Start(ctx context.Context, p *project.Project, request StartRequest) (started Started, err error) {
	if state, awaits := worktrees.Awaited(p, cmp.Or(request.ID, request.Title)); awaits && request.Worktree {
		started.Result, started.Because = project.Result{State: state, Event: state.Events[len(state.Events)-1]}, "chosen at the first try"
		started.Worktree, err = worktrees.Complete(ctx, p, state)
		return started, err
	}
	worktrees.WarnOfUnready(p)
	request, planned, err := fromBacklog(p, request)
	if err != nil {
		return started, err
	}
	o := opening{id: cmp.Or(request.ID, project.NewID()), planned: planned.Tip, elsewhere: request.Worktree, description: request.Description, acceptance: request.Acceptance}
	if err := request.check(o.id); err != nil {
		return started, err
	}
	head, err := p.Branch()
	if err != nil {
		return started, err
	}
	target, err := trunk.Configured(p.Repo, head)
	if err != nil {
		return started, err
	}
	if o.config, o.at, err = p.Config(target); err != nil {
		return started, err
	}
	catalog, err := policy.CatalogAt(p.Repo, o.at)
	if err != nil {
		return started, err
	}
	workflow, because, err := catalog.Choose(request.Request)
	if err != nil {
		return started, err
	}
	started.Because, o.start = because, story.Start{
		Title: strings.TrimSpace(request.Title), Points: request.Points, Type: request.Type, Tags: request.Tags,
		Epic: request.Epic, Scope: request.Scope, Target: target, Workflow: workflow.Workflow, MustHaves: request.MustHaves,
	}
	o.giveFolder()
	p.WarnOf(workflow)
	if err := place(p, &o, request, workflow, head); err != nil {
		return started, err
	}
	if o.start.Interrupts != "" {
		if o.at, err = interrupt(p, o); err != nil {
			return started, err
		}
	}
	if !request.Worktree {
		started.Result, err = recordStart(p, o)
		return started, err
	}
	err = worktrees.Making(ctx, p, o.id, func() (err error) {
		if started.Result, err = recordStart(p, o); err == nil {
			started.Worktree, err = worktrees.Open(ctx, p, started.State, o.config)
		}
		return err
	})
	return started, err
}

func recordStart(p *project.Project, o opening) (result project.Result, err error) {
	err = p.Locked(func() error {
		result, err = begin(p, o)
		return err
	})
	if err == nil && !o.elsewhere {
		offerTemplate(p, result.State)
	}
	if tests := o.config.Test; err == nil && len(tests.AllSuites()) == 0 && !tests.Waived() && !o.start.Workflow.BeginsProject() {
		p.Observer.Warn("no test command is set, so no gate can run tests. Fix: %s", result.State.ChangePolicy(story.SetTestCommand))
	}
	return result, err
}

func (r StartRequest) check(id string) error {
	if err := project.CheckTitle(r.Title, story.StartCommand); err != nil {
		return err
	}
	if r.Points < 0 {
		return refusal.BadUsage("points cannot be negative").WithFix("--points 3")
	}
	if err := cmp.Or(project.CheckGlobs(r.Scope), project.CheckOptionalText(strings.Join(r.Acceptance, ""), "criterion")); err != nil {
		return err
	}
	if r.Epic != "" {
		if err := story.CheckID(r.Epic); err != nil {
			return err
		}
	}
	return story.CheckID(id)
}

// begin writes the start event. The caller holds the lock.
func begin(p *project.Project, o opening) (project.Result, error) {
	before, err := beforeStart(p, o)
	if err := errors.Join(err, p.Repo.PackRefsIfPiledUp(story.RefPrefix)); err != nil {
		return project.Result{}, err
	}
	head, err := p.Branch()
	if err != nil {
		return project.Result{}, err
	}
	if existing, err := trunk.Tips(p.Repo, o.start.Branch); err == nil {
		o.at = existing[0]
	}
	if dir, err := p.Repo.CheckedOut(o.start.Branch); err != nil {
		return project.Result{}, err
	} else if dir != "" && dir != p.Repo.Root {
		return project.Result{}, refusal.New("CHECKED_OUT_ELSEWHERE", "%s is checked out in another work tree", o.start.Branch).WithFix("go to %s", dir)
	}
	if !o.elsewhere {
		if err := settleIn(p, o, head); err != nil {
			return project.Result{}, err
		}
	}
	content, err := p.ContentAt(story.State{ID: o.id, Start: o.start}, o.at)
	if err != nil {
		return project.Result{}, err
	}

	first := o.start.Workflow.Phases[0]
	event := p.NewEvent(story.State{}, story.Started, o.start.Title)
	event.Start, event.Content, event.Agent, event.To = &o.start, &content, first.Agent, first.Name
	if o.description != "" || len(o.acceptance) > 0 {
		event.Card = &story.Card{Description: o.description, Acceptance: o.acceptance}
	}
	if first.IsSetup() {
		event.Phase, event.To = first.Name, first.Next
	}
	if err := inherit(p, &event); err != nil {
		return project.Result{}, err
	}
	return p.Append(before, event, func(w *journal.Write, result project.Result) error {
		if w.BranchAt, w.Claims = o.at, true; !o.elsewhere {
			w.Switch = &journal.Switchover{From: head.Branch, To: o.start.Branch}
		}
		return project.WithHandoff(o.config, o.start.Title)(w, result)
	})
}

// beforeStart returns what the ledger holds of a story that is about to begin.
func beforeStart(p *project.Project, o opening) (story.State, error) {
	if o.planned == "" {
		return story.State{ID: o.id}, p.RequireFree(o.id, o.start.Branch)
	}
	planned, err := story.Load(p.Store, o.id)
	if err == nil && planned.Tip != o.planned {
		err = refusal.New("STORY_MOVED", "another command changed story %s meanwhile: it is %s", o.id, planned.Status).WithFix("git pf status %s", o.id)
	}
	return planned, cmp.Or(err, p.RequireFree("", o.start.Branch))
}

// settleIn readies this work tree for the story.
func settleIn(p *project.Project, o opening, head gitstate.Head) error {
	status, err := p.Repo.Status()
	if err != nil {
		return err
	}
	if head.Commit != o.at {
		if err := requireCanLeave(p, status); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(slices.Concat(status.Modified, status.Untracked), policy.Rules) {
		p.Observer.Warn("the uncommitted changes in .pf/ count once they are committed on %s", o.start.Target)
	}
	return check.RememberStrays(p.Repo, o.id, status.Untracked)
}

// requireCanLeave keeps one branch's uncommitted work from being carried to another.
func requireCanLeave(p *project.Project, status gitstate.Status) error {
	summary, inStory, err := p.Active()
	if err != nil {
		return err
	}
	fix := "commit or stash them"
	if inStory {
		if status, err = check.Uncommitted(p.Repo, summary.Story); err != nil {
			return err
		}
		if all := slices.Concat(status.Modified, status.Untracked); len(all) > 0 {
			fix = howToPutAway(p, status)
			status.Modified = all
		}
	}
	if len(status.Modified) > 0 {
		return refusal.New("UNCOMMITTED", "there are uncommitted changes on this branch, as in %s", status.Modified[0]).WithFix("%s", fix)
	}
	return nil
}
