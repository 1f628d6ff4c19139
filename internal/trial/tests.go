package trial

import (
	"cmp"
	"context"

	"gitpf/internal/check"
	"gitpf/internal/checkout"
	"gitpf/internal/policy"
	"gitpf/internal/project"
	"gitpf/internal/proof"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// RunTests runs the suites in the user's folder, on whatever is there. forget also drops the results that gates have kept.
func RunTests(ctx context.Context, p *project.Project, forget bool) (proof.Run, error) {
	summary, inStory, err := p.Active()
	if err != nil {
		return nil, err
	}
	var c check.Subject
	if inStory {
		if c.Story, err = story.Load(p.Store, summary.Story); err == nil {
			c.Config, _, err = p.ConfigFor(c.Story)
		}
	} else if c.Config, _, err = policy.OnDisk(p.Repo); refusal.HasCode(err, policy.CodeNotInitialized) && p.Repo.Root != "" {
		c.Config, err = detectedConfig(p)
	}
	if err := cmp.Or(err, c.RequireSuites()); err != nil {
		return nil, err
	}
	if c.Config.Test.Waived() {
		return nil, refusal.CannotCheck("NO_TEST_COMMAND", "test.command is none").WithFix(story.SetTestCommand)
	}
	if forget {
		if err := proof.Forget(p.Repo); err != nil {
			return nil, err
		}
	}
	run, err := check.Here{Repo: p.Repo, Config: c.Config.Test, Observer: p.Observer}.Tests(ctx)
	if err != nil {
		return nil, err
	}
	return run, run.RequirePass()
}

// detectedConfig has the tests that check finds where there is no policy.
func detectedConfig(p *project.Project) (policy.Config, error) {
	defaults, _, _ := policy.ParseConfig(nil)
	tree, err := checkout.Snapshot(p.Repo)
	if err != nil {
		return defaults, err
	}
	return withCommands(p, defaults, story.Content{Tree: tree, BaseTree: tree}, CheckRequest{})
}
