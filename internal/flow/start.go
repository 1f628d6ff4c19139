package flow

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"gitpf/commits"
	"gitpf/gitstate"
	"gitpf/internal/gate"
	"gitpf/internal/policy"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/verify"
)

const maxTitle = 500

// StartRequest describes a new story. Without an ID, a Title that is a planned story's
// id names that story; otherwise an id is made up.
type StartRequest struct {
	ID, Title   string
	Description string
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
	Result
	// Because says why its workflow was chosen.
	Because string
	// Worktree is the folder that was made for it, if one was asked for.
	Worktree string
}

// Start records a story, gives it a branch, and leaves it in its first working phase.
func (p *Project) Start(ctx context.Context, request StartRequest) (started Started, err error) {
	if state, awaits := p.awaitsWorktree(cmp.Or(request.ID, request.Title)); awaits && request.Worktree {
		started.Result, started.Because = Result{State: state, Event: state.Events[len(state.Events)-1]}, "chosen at the first try"
		started.Worktree, err = p.completeWorktree(ctx, state)
		return started, err
	}
	p.WarnOfUnreadyWorktrees()
	request, planned, err := p.fromBacklog(request)
	if err != nil {
		return started, err
	}
	o := opening{id: cmp.Or(request.ID, newID()), planned: planned.Tip, elsewhere: request.Worktree, description: request.Description}
	if err := request.check(o.id); err != nil {
		return started, err
	}
	head, err := p.branch()
	if err != nil {
		return started, err
	}
	target, err := p.configuredTarget(head)
	if err != nil {
		return started, err
	}
	if o.config, o.at, err = p.config(target); err != nil {
		return started, err
	}
	catalog, err := p.catalogAt(o.at)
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
	if err := p.place(&o, request, workflow, head); err != nil {
		return started, err
	}
	if o.start.Interrupts != "" {
		if o.at, err = p.interrupt(o); err != nil {
			return started, err
		}
	}
	if !request.Worktree {
		started.Result, err = p.recordStart(o)
		return started, err
	}
	err = p.makingWorktree(ctx, o.id, func() (err error) {
		if started.Result, err = p.recordStart(o); err == nil {
			started.Worktree, err = p.openWorktree(ctx, started.State, o.config)
		}
		return err
	})
	return started, err
}

func (p *Project) recordStart(o opening) (result Result, err error) {
	err = p.locked(func() error {
		result, err = p.begin(o)
		return err
	})
	if tests := o.config.Test; err == nil && len(tests.AllSuites()) == 0 && !tests.Waived() {
		p.Observer.Warn("no test command is set, so no gate can run tests. Fix: %s", result.State.ChangePolicy(story.SetTestCommand))
	}
	return result, err
}

func newID() string { return "s-" + strings.ToLower(rand.Text()[:5]) }

func checkTitle(title, usage string) error {
	if utf8.RuneCountInString(title) > maxTitle {
		return refusal.New("TOO_LARGE", "the title is over %d characters", maxTitle).WithFix("shorten it, and put the rest in an assessment")
	}
	return checkText(title, "title", usage)
}

func (r StartRequest) check(id string) error {
	if err := checkTitle(r.Title, story.StartCommand); err != nil {
		return err
	}
	if r.Points < 0 {
		return refusal.BadUsage("points cannot be negative").WithFix("--points 3")
	}
	if err := checkGlobs(r.Scope); err != nil {
		return err
	}
	if r.Epic != "" {
		if err := story.CheckID(r.Epic); err != nil {
			return err
		}
	}
	return story.CheckID(id)
}

// configuredTarget reads the one setting that cannot come from the target: its name.
func (p *Project) configuredTarget(head gitstate.Head) (string, error) {
	config, _, err := p.workingConfig()
	if err != nil && !refusal.HasCode(err, codeNotInitialized) || config.Branching.Target != "" {
		return config.Branching.Target, err
	}
	return p.guessTarget(head.Branch)
}

// begin writes the start event. The caller holds the lock.
func (p *Project) begin(o opening) (Result, error) {
	before, err := p.beforeStart(o)
	if err := errors.Join(err, p.Repo.PackRefsIfPiledUp(story.RefPrefix)); err != nil {
		return Result{}, err
	}
	head, err := p.branch()
	if err != nil {
		return Result{}, err
	}
	if existing, err := p.targetTips(o.start.Branch); err == nil {
		o.at = existing[0]
	}
	if dir, err := p.Repo.CheckedOut(o.start.Branch); err != nil {
		return Result{}, err
	} else if dir != "" && dir != p.Repo.Root {
		return Result{}, refusal.New("CHECKED_OUT_ELSEWHERE", "%s is checked out in another work tree", o.start.Branch).WithFix("go to %s", dir)
	}
	if !o.elsewhere {
		if err := p.settleIn(o, head); err != nil {
			return Result{}, err
		}
	}
	content, err := p.contentAt(story.State{ID: o.id, Start: o.start}, o.at)
	if err != nil {
		return Result{}, err
	}

	first := o.start.Workflow.Phases[0]
	event := p.newEvent(story.State{}, story.Started, o.start.Title)
	event.Start, event.Content, event.Agent, event.To = &o.start, &content, first.Agent, first.Name
	if o.description != "" {
		event.Card = &story.Card{Description: o.description}
	}
	if first.IsSetup() {
		event.Phase, event.To = first.Name, first.Next
	}
	return p.append(before, event, func(w *write, result Result) error {
		if w.BranchAt, w.Claims = o.at, true; !o.elsewhere {
			w.Switch = &switchover{From: head.Branch, To: o.start.Branch}
		}
		return withHandoff(o.config, o.start.Title)(w, result)
	})
}

// beforeStart returns what the ledger holds of a story that is about to begin.
func (p *Project) beforeStart(o opening) (story.State, error) {
	if o.planned == "" {
		return story.State{ID: o.id}, p.requireFree(o.id, o.start.Branch)
	}
	planned, err := story.Load(p.store, o.id)
	if err == nil && planned.Tip != o.planned {
		err = refusal.New("STORY_MOVED", "another command changed story %s meanwhile: it is %s", o.id, planned.Status).WithFix("git pf status %s", o.id)
	}
	return planned, cmp.Or(err, p.requireFree("", o.start.Branch))
}

// settleIn readies this work tree for the story.
func (p *Project) settleIn(o opening, head gitstate.Head) error {
	status, err := p.Repo.Status()
	if err != nil {
		return err
	}
	if head.Commit != o.at {
		if err := p.requireCanLeave(status); err != nil {
			return err
		}
	}
	if slices.ContainsFunc(slices.Concat(status.Modified, status.Untracked), isPolicy) {
		p.Observer.Warn("the uncommitted changes in .pf/ count once they are committed on %s", o.start.Target)
	}
	return gate.RememberStrays(p.Repo, o.id, status.Untracked)
}

func (p *Project) requireFree(id, branch string) error {
	all, err := p.storiesWhere(func(g glance) bool { return strings.EqualFold(g.id, id) || g.open && g.branch == branch })
	if err != nil {
		return err
	}
	for _, other := range all {
		if strings.EqualFold(other.Story, id) {
			fix := "choose another id"
			switch other.Status {
			case story.Open:
				fix += ", or git pf resume " + other.Story
			case story.Planned:
				fix += ", or git pf start " + other.Story
			}
			return refusal.New("STORY_EXISTS", "story %s exists already: %s", other.Story, commits.Shorten(other.Title, 60)).WithFix("%s", fix)
		}
		if other.Status == story.Open && other.Branch == branch {
			return refusal.New("BRANCH_IN_USE", "story %s is open on %s", other.Story, branch).
				WithFix("git pf resume %[1]s and finish it, or git pf abandon %[1]s", other.Story)
		}
	}
	return nil
}

// requireCanLeave keeps one branch's uncommitted work from being carried to another.
func (p *Project) requireCanLeave(status gitstate.Status) error {
	summary, inStory, err := p.active()
	if err != nil {
		return err
	}
	fix := "commit or stash them"
	if inStory {
		if status, err = gate.Uncommitted(p.Repo, summary.Story); err != nil {
			return err
		}
		if all := slices.Concat(status.Modified, status.Untracked); len(all) > 0 {
			fix = p.howToPutAway(status)
			status.Modified = all
		}
	}
	if len(status.Modified) > 0 {
		return refusal.New("UNCOMMITTED", "there are uncommitted changes on this branch, as in %s", status.Modified[0]).WithFix("%s", fix)
	}
	return nil
}
