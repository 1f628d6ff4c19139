package flow

import (
	"cmp"
	"crypto/rand"
	"slices"
	"strings"
	"unicode/utf8"

	"gitpf/branching"
	"gitpf/commits"
	"gitpf/gitstate"
	"gitpf/internal/gate"
	"gitpf/internal/policy"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/verify"
)

const maxTitle = 500

// StartRequest describes a new story. Without an ID, one is made up.
type StartRequest struct {
	ID, Title string
	Epic      string
	Scope     []string
	MustHaves *verify.MustHaves
	policy.Request
}

// Start records a story, gives it a branch, and leaves it in its first working
// phase. It also says why the workflow was chosen.
func (p *Project) Start(request StartRequest) (result Result, because string, err error) {
	id := cmp.Or(request.ID, "s-"+strings.ToLower(rand.Text()[:5]))
	if err := request.check(id); err != nil {
		return result, "", err
	}
	head, err := p.branch()
	if err != nil {
		return result, "", err
	}
	target, err := p.configuredTarget(head)
	if err != nil {
		return result, "", err
	}
	config, source, err := p.config(target)
	if err != nil {
		return result, "", err
	}
	catalog, err := p.catalogAt(source)
	if err != nil {
		return result, "", err
	}
	workflow, because, err := catalog.Choose(request.Request)
	if err != nil {
		return result, "", err
	}
	start := story.Start{
		Title: strings.TrimSpace(request.Title), Points: request.Points, Type: request.Type, Tags: request.Tags,
		Epic: request.Epic, Scope: request.Scope, Target: target, Workflow: workflow.Workflow, MustHaves: request.MustHaves,
	}
	if start.Branch, err = branching.Name(branching.StoryTemplate, branching.Names{Story: id, Title: start.Title}); err != nil {
		return result, "", refusal.New("BAD_BRANCH", "%v", err).WithFix("choose another id")
	}
	err = p.locked(func() error {
		result, err = p.begin(id, start, config, source)
		return err
	})
	return result, because, err
}

func (r StartRequest) check(id string) error {
	if err := checkText(r.Title, "title", `git pf start ID "TITLE"`); err != nil {
		return err
	}
	if utf8.RuneCountInString(r.Title) > maxTitle {
		return refusal.New("TOO_LARGE", "the title is over %d characters", maxTitle).WithFix("shorten it, and put the rest in an assessment")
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
	if err != nil && !refusal.HasCode(err, "NOT_INITIALIZED") || config.Branching.Target != "" {
		return config.Branching.Target, err
	}
	return p.guessTarget(head.Branch)
}

// begin writes the start event. The caller holds the lock.
func (p *Project) begin(id string, start story.Start, config policy.Config, at gitstate.OID) (Result, error) {
	if err := p.requireFree(id, start.Branch); err != nil {
		return Result{}, err
	}
	head, err := p.branch()
	if err != nil {
		return Result{}, err
	}
	existing, err := p.Repo.Lookup(gitstate.BranchRef(start.Branch))
	if err != nil {
		return Result{}, err
	}
	first, err := p.Repo.Commit(string(cmp.Or(existing, at)))
	if err != nil {
		return Result{}, err
	}
	status, err := p.Repo.Status()
	if err != nil {
		return Result{}, err
	}
	if head.Commit != first.ID {
		if err := p.requireCanLeave(status); err != nil {
			return Result{}, err
		}
	}
	if slices.ContainsFunc(slices.Concat(status.Modified, status.Untracked), isPolicy) {
		p.Observer.Warn("the uncommitted changes in .pf/ count once they are committed on %s", start.Target)
	}
	if err := gate.RememberStrays(p.Repo, id, status.Untracked); err != nil {
		return Result{}, err
	}
	content, err := p.contentAt(first, start.Target)
	if err != nil {
		return Result{}, err
	}

	opening := start.Workflow.Phases[0]
	event := newEvent(story.State{}, story.Started, start.Title)
	event.Start, event.Content, event.Agent, event.To = &start, &content, opening.Agent, opening.Name
	if isSetup(opening) {
		event.Phase, event.To = opening.Name, opening.Next
	}
	return p.append(story.State{ID: id}, event, func(w *write, result Result) error {
		w.BranchAt, w.Switch = first.ID, &switchover{From: head.Branch, To: start.Branch}
		return withHandoff(config, start.Title)(w, result)
	})
}

// isSetup reports whether starting a story does all that the phase asks for.
func isSetup(phase story.Phase) bool {
	settled := func(g *story.Gate) bool { return g == nil || g.Kind == story.Bookkeeping }
	return phase.Name == "setup" && phase.Next != "" && settled(phase.Gate) && settled(phase.EntryGate)
}

func (p *Project) requireFree(id, branch string) error {
	all, err := p.Board()
	if err != nil {
		return err
	}
	for _, other := range all {
		if strings.EqualFold(other.Story, id) {
			fix := "choose another id"
			if other.Status == story.Open {
				fix += ", or git pf resume " + other.Story
			}
			return refusal.New("STORY_EXISTS", "story %s exists already: %s", other.Story, commits.Shorten(other.Title, 60)).WithFix("%s", fix)
		}
		if other.Status == story.Open && other.Branch == branch {
			return refusal.New("BRANCH_IN_USE", "story %s is open on %s", other.Story, branch).WithFix("git pf finish --story %s", other.Story)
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
		status.Modified, fix = append(status.Modified, status.Untracked...), "git pf pause"
	}
	if len(status.Modified) > 0 {
		return refusal.New("UNCOMMITTED", "there are uncommitted changes on this branch, as in %s", status.Modified[0]).WithFix("%s", fix)
	}
	return nil
}
