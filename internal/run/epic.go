package run

import (
	"context"
	"errors"
	"slices"
	"sync"

	"gitpf/branching"
	"gitpf/internal/flow"
	"gitpf/internal/plan"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/report"
	"gitpf/internal/story"
	"gitpf/internal/worktrees"
)

// EpicOptions adds to Options how an epic's stories share the machine.
type EpicOptions struct {
	Options
	// Jobs is how many stories run at once.
	Jobs int
	// Here keeps them all in this checkout, one at a time.
	Here bool
}

// Epic takes an epic's open and ready stories in waves, until none is left that can go on.
// A story that stops holds up only those that depend on it.
func Epic(ctx context.Context, p *project.Project, id string, options EpicOptions) ([]Outcome, error) {
	ctx, cancel := options.limit(ctx)
	defer cancel()
	config, err := p.Settings()
	if err != nil {
		return nil, err
	}
	options.Here = options.Here || config.Branching.Strategy != string(branching.Story)
	outcomes := []Outcome{}
	for number := 1; ctx.Err() == nil; number++ {
		wave, err := nextWave(p, id, outcomes)
		if err != nil {
			return outcomes, err
		} else if len(wave) == 0 {
			return outcomes, requireNoneLeft(p, id, options.Options)
		}
		options.Reporter.Wave(number, wave)
		taken := runWave(ctx, p, wave, options)
		if outcomes = append(outcomes, taken...); options.Here && taken[len(taken)-1].Stopped != nil {
			break
		}
	}
	return outcomes, halted(ctx, "--epic "+id, options.Options)
}

// requireNoneLeft keeps a run that could start nothing from passing for a finished one.
func requireNoneLeft(p *project.Project, epic string, options Options) error {
	section, err := plan.ReadEpic(p, epic)
	if err != nil || options.Mode == story.PullRequest {
		return err
	}
	if at := slices.IndexFunc(section.Members, func(s *story.Summary) bool { return s.Status == story.Planned }); at >= 0 {
		return refusal.New("DEPENDENCY_OPEN", "story %s cannot start yet", section.Members[at].Story).WithFix("git pf ready --epic %s says what it waits for", epic)
	}
	return nil
}

// nextWave puts the stories that are under way first, and leaves out those that this run has had.
func nextWave(p *project.Project, epic string, had []Outcome) ([]string, error) {
	p.Repo.Refresh()
	section, err := plan.ReadEpic(p, epic)
	if err != nil {
		return nil, err
	}
	schedule, err := plan.Ready(p, epic)
	var wave []string
	for _, member := range section.Members {
		if member.Status == story.Open {
			wave = append(wave, member.Story)
		}
	}
	for _, ready := range schedule.Stories {
		wave = append(wave, ready.Story)
	}
	return slices.DeleteFunc(wave, func(id string) bool {
		return slices.ContainsFunc(had, func(outcome Outcome) bool { return outcome.Story == id })
	}), err
}

func runWave(ctx context.Context, p *project.Project, wave []string, options EpicOptions) []Outcome {
	outcomes := make([]Outcome, len(wave))
	if options.Here {
		for i, id := range wave {
			// A story that stopped still has the checkout.
			if outcomes[i] = options.settle(id)(take(ctx, p, id, options.Options)); outcomes[i].Stopped != nil {
				return outcomes[:i+1]
			}
		}
		return outcomes
	}
	// One terminal cannot serve several agents or questions.
	options.Interactive = false
	var group sync.WaitGroup
	var checkout sync.Mutex
	slots := make(chan struct{}, options.Jobs)
	for i, id := range wave {
		slots <- struct{}{}
		group.Go(func() {
			defer func() { <-slots }()
			outcomes[i] = options.settle(id)(takeAside(ctx, p, id, options.Options, &checkout))
		})
	}
	group.Wait()
	return outcomes
}

// settle makes a story's error a part of its outcome.
func (o Options) settle(id string) func(Outcome, error) Outcome {
	return func(outcome Outcome, err error) Outcome {
		if outcome.Story = id; err != nil {
			outcome.Stopped = o.Reporter.Halted(id, err)
		}
		return outcome
	}
}

// takeAside runs a story in a work tree of its own, which goes once the story has landed.
func takeAside(ctx context.Context, home *project.Project, id string, options Options, checkout *sync.Mutex) (outcome Outcome, err error) {
	defer func() {
		if failure := recover(); failure != nil {
			err = refusal.Internal(failure)
		}
	}()
	p, err := project.Open(home.Repo.Root, options.Reporter.ObserverFor(id), home.Version)
	if err != nil {
		return outcome, err
	}
	defer p.Close()
	status, err := report.StatusOf(p, id)
	if outcome.Summary = status.Summary; err != nil || ctx.Err() != nil {
		return outcome, errors.Join(err, halted(ctx, id, options))
	}
	if status.Worktree != nil && status.Worktree.Path == p.Repo.Root {
		checkout.Lock()
		defer checkout.Unlock()
		return take(ctx, p, id, options)
	}
	if err := giveWorktree(ctx, p, status, options.Reporter); err != nil {
		return outcome, err
	}
	if outcome, err = take(ctx, p, id, options); outcome.Status == story.Done {
		if _, kept := worktrees.Remove(p, id); kept != nil {
			p.Observer.Warn("its work tree stays: %v", kept)
		}
	}
	return outcome, err
}

func giveWorktree(ctx context.Context, p *project.Project, status report.Status, reporter Reporter) error {
	if status.Status != story.Planned {
		return worktrees.Ensure(ctx, p, status.Story)
	}
	started, err := flow.Start(ctx, p, flow.StartRequest{Title: status.Story, Worktree: true})
	if started.Recorded() {
		reporter.Recorded([]story.Event{started.Event})
	}
	return err
}
