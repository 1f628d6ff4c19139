package trial

import (
	"context"

	"gitpf/internal/check"
	"gitpf/internal/policy"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// RunTests runs the suites as a gate would, and records nothing. On committed
// content a pass is kept for the gate, and a known one is reused unless fresh is set.
func RunTests(ctx context.Context, p *project.Project, fresh bool) (check.Run, error) {
	summary, inStory, err := p.Active()
	if err != nil {
		return nil, err
	}
	var config policy.Config
	runner := check.Runner{Repo: p.Repo, Observer: p.Observer, Story: summary.Story, Fresh: fresh}
	if inStory {
		var state story.State
		if state, err = story.Load(p.Store, summary.Story); err == nil {
			config, _, err = p.ConfigFor(state)
			runner.ChangePolicy = state.ChangePolicy
		}
	} else {
		config, _, err = policy.OnDisk(p.Repo)
	}
	if err != nil {
		return nil, err
	}
	if config.Test.Waived() {
		return nil, refusal.CannotCheck("NO_TEST_COMMAND", "test.command is none").WithFix(story.SetTestCommand)
	}
	runner.Config = config.Test
	if check.RequireCommitted(p.Repo, summary.Story) == nil {
		if runner.Tree, err = p.Repo.Lookup("HEAD^{tree}"); err != nil {
			return nil, err
		}
	}
	run, err := runner.Run(ctx)
	if err != nil {
		return nil, err
	}
	return run, run.RequirePass()
}
