// Package trial runs checks on request, and records nothing.
package trial

import (
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"gitpf/gitstate"
	"gitpf/internal/check"
	"gitpf/internal/inspect"
	"gitpf/internal/journal"
	"gitpf/internal/mutation"
	"gitpf/internal/policy"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/internal/trunk"
	"gitpf/verify"
)

// VerifyRequest picks a change and what to ask of it. With neither Staged nor
// Range it is the story's change, or else what HEAD adds to the target.
type VerifyRequest struct {
	Story  string
	Staged bool
	Range  string
	// Checks is empty for all.
	Checks []string
	// Scope adds to the story's, and MustHaves replaces the story's.
	Scope     []string
	MustHaves *verify.MustHaves
}

// Verify judges a change, and records nothing.
func Verify(ctx context.Context, p *project.Project, request VerifyRequest) (story.Report, error) {
	state, err := storyToVerify(p, request)
	if err != nil {
		return story.Report{}, err
	}
	if !request.Staged {
		warn := lookForUncommitted(p, state)
		defer warn()
	}
	asksFolder := slices.Contains(request.Checks, verify.Wiring)
	c, err := subject(p, state, request)
	if refused := refusal.From(err); refused != nil && refused.Kind == refusal.Usage && asksFolder && request.Range == "" &&
		slices.ContainsFunc(policy.Local(p.Repo).Checks, func(check policy.Check) bool { return check.Local }) {
		// The local checks need no change.
		c, err = rangeCase(p, c, "HEAD..HEAD")
	}
	if err != nil {
		return story.Report{}, err
	}
	report, err := verifySubject(c, request)
	if err != nil || !asksFolder {
		return report, err
	}
	c.InFolder = request.Range == "" && p.Repo.Root != "" && (state.ID == "" || p.RequireOnBranch(state.ID, state.Branch) == nil)
	report, output, err := c.WithLocalChecks(ctx, report, c.Config.Checks)
	p.Observer.Relay(output)
	return report, err
}

func verifySubject(c check.Subject, request VerifyRequest) (story.Report, error) {
	if c.Story.ID != "" && !request.Staged {
		return c.Verify(request.Checks)
	}
	if request.Staged && len(request.Checks) == 0 && c.Story.MustHaves != nil {
		// Must-haves are due when the story is, not with each commit.
		request.Checks = []string{verify.Stubs, verify.Tests, verify.Scope}
	}
	found, err := judge(c, check.VerifyOptions(c.Config, c.Story, request.Checks))
	return story.NewReport(found, c.Content.Commit, c.Story.Phase, c.Story.Waivers), err
}

func judge(c check.Subject, options verify.Options) (verify.Report, error) {
	if c.Content.Tree != gitstate.Index {
		return verify.Run(verifiable(c), options)
	}
	staged, err := inspect.StagedOn(c.Repo, c.Content.BaseTree)
	if err != nil {
		return verify.Report{}, err
	}
	return staged.Verify(options)
}

// Mutate runs the suites on mutants of a change's lines. Survivors only warn.
func Mutate(ctx context.Context, p *project.Project, request VerifyRequest, budget time.Duration, progress func(done, total int)) (story.Report, mutation.Outcome, error) {
	if request.Staged {
		return story.Report{}, mutation.Outcome{}, refusal.BadUsage("mutate works on commits, not on what is staged").WithFix("commit, then git pf verify mutate")
	}
	state, err := storyToVerify(p, request)
	if err != nil {
		return story.Report{}, mutation.Outcome{}, err
	}
	warn := lookForUncommitted(p, state)
	warn()
	c, err := subject(p, state, request)
	if err != nil {
		return story.Report{}, mutation.Outcome{}, err
	}
	if len(c.Config.Test.AllSuites()) == 0 {
		if c.Config, _, err = policy.OnDisk(p.Repo); err != nil {
			return story.Report{}, mutation.Outcome{}, err
		}
	}
	outcome, err := mutation.Run(ctx, mutation.Job{
		Repo: p.Repo, BaseTree: c.Content.BaseTree, Tree: c.Content.Tree, Commit: c.Content.Commit, Change: verifiable(c),
		Tests: c.Config.Test, Checks: c.Config.Checks, Budget: budget, Progress: progress,
	})
	found := verify.EmptyReport().With(outcome.Findings)
	found.NotChecked = append(found.NotChecked, outcome.NotChecked...)
	return story.NewReport(found, c.Content.Commit, c.Story.Phase, c.Story.Waivers), outcome, err
}

// lookForUncommitted begins a look at the work tree, which is slow in a large one. warn tells what it saw.
func lookForUncommitted(p *project.Project, state story.State) (warn func()) {
	if state.ID == "" || p.RequireOnBranch(state.ID, state.Branch) != nil {
		return func() {}
	}
	var look errgroup.Group
	var status gitstate.Status
	look.Go(refusal.Guarded(func() (err error) {
		status, err = check.Uncommitted(p.Repo, state.ID)
		return err
	}))
	return func() {
		// Only a hint is at stake in an error; the gate looks again.
		if look.Wait() == nil && len(status.Modified)+len(status.Untracked) > 0 {
			p.Observer.Warn("uncommitted work is not looked at: commit it, or stage it for git pf verify --staged")
		}
	}
}

func verifiable(c check.Subject) verify.Change {
	return inspect.Of(c.Repo, c.Content.BaseTree, c.Content.Tree, c.Files)
}

// storyToVerify gives an empty state where the request is about no story.
func storyToVerify(p *project.Project, request VerifyRequest) (story.State, error) {
	if request.Range != "" {
		return story.State{}, nil
	}
	state, err := p.Story(request.Story)
	switch {
	case err != nil && (request.Story != "" || !refusal.HasCode(err, journal.CodeNoStory, "DETACHED_HEAD", "UNBORN_HEAD", "OPERATION_IN_PROGRESS")):
		return state, err
	case state.ID != "" && !state.HasBegun():
		return state, project.RequireOpen(state.Summary())
	}
	return state, nil
}

// subject finds the change that a request is about. Its tree may be gitstate.Index, and then its files are not listed.
func subject(p *project.Project, state story.State, request VerifyRequest) (c check.Subject, err error) {
	c = check.Subject{Repo: p.Repo, Observer: p.Observer, Story: state}
	switch {
	case request.Staged:
		c, err = stagedCase(p, c)
	case c.Story.ID != "":
		c, err = p.Examine(c.Story)
	default:
		c, err = rangeCase(p, c, request.Range)
	}
	c.Story.Scope = slices.Concat(c.Story.Scope, request.Scope)
	if request.MustHaves != nil {
		c.Story.MustHaves = request.MustHaves
	}
	return c, err
}

func stagedCase(p *project.Project, c check.Subject) (check.Subject, error) {
	head, err := p.Repo.Head()
	if err != nil {
		return c, err
	}
	c.Content = story.Content{Tree: gitstate.Index, Base: head.Commit, BaseTree: head.Commit}
	switch {
	case head.Commit == "":
		c.Content.BaseTree, err = p.Repo.EmptyTree()
	case c.Story.ID != "":
		c.Config, _, err = p.ConfigFor(c.Story)
	default:
		c.Config, err = policy.ConfigOrDefault(p.Repo, head.Commit)
	}
	return c, err
}

func rangeCase(p *project.Project, c check.Subject, written string) (check.Subject, error) {
	span, err := trunk.ParseRange(p.Repo, written)
	if err != nil {
		return c, err
	}
	if written == "" && span.Base == span.Tip {
		return c, refusal.BadUsage("no story is active, and HEAD adds nothing to the target").WithFix("git pf verify --range HEAD~1..HEAD, or --staged")
	}
	if c.Config, err = policy.ConfigOrDefault(p.Repo, span.Start); err != nil {
		return c, err
	}
	if c.Content, err = project.ContentBetween(p.Repo, span.Base, span.Tip); err != nil {
		return c, err
	}
	c.Files, err = p.Repo.Diff(c.Content.BaseTree, c.Content.Tree)
	return c, err
}
