package check

import (
	"context"
	"slices"

	"gitpf/gitstate"
	"gitpf/internal/policy"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/internal/testrun"
)

// Observer is told what happens while a gate runs.
type Observer interface {
	Running(command string)
	Progress(testrun.Progress)
	Stopped()
	Done(format string, args ...any)
	Warn(format string, args ...any)
	// Relay passes on what another program printed.
	Relay(lines []string)
}

// Runner runs a project's suites in the work tree.
type Runner struct {
	Repo     *gitstate.Repo
	Config   policy.Test
	Observer Observer
	// Story excuses the untracked files that were there at its start.
	Story string
	// Tree is what the work tree holds. Without it, no pass is reused or kept.
	Tree gitstate.OID
	// Fresh runs a suite even if its pass is known.
	Fresh bool
	// Env adds to the environment.
	Env []string
	// ChangePolicy words a change of the policy that Config comes from, where that takes more than the change.
	ChangePolicy func(change string) string
}

func (c Subject) runner() Runner {
	return Runner{Repo: c.Repo, Config: c.Config.Test, Observer: c.Observer, Story: c.Story.ID, Tree: c.Content.Tree, ChangePolicy: c.Story.ChangePolicy}
}

// Run runs every suite that is not known to pass on this content.
func (r Runner) Run(ctx context.Context) (Run, error) {
	suites := r.Config.AllSuites()
	if len(suites) == 0 {
		fix := story.SetTestCommand + " (none waives tests)"
		if r.ChangePolicy != nil {
			fix = r.ChangePolicy(fix)
		}
		return nil, refusal.CannotCheck("NO_TEST_COMMAND", "no test command is set in %s", policy.ConfigPath).WithFix("%s", fix)
	}
	var run Run
	for _, suite := range suites {
		result, err := r.runSuite(ctx, suite)
		if err != nil {
			return nil, err
		}
		run = append(run, result)
	}
	return run, nil
}

func (r Runner) runSuite(ctx context.Context, suite policy.Suite) (SuiteResult, error) {
	outcome := SuiteResult{Suite: suite.Name}
	var pass passFile
	var err error
	if r.Tree != "" {
		if pass, err = r.passFile(suite); err != nil {
			return outcome, err
		}
		if outcome.Result, outcome.Reused = pass.read(); outcome.Reused && !r.Fresh {
			return outcome, nil
		}
	}
	outcome.Reused = false
	if outcome.Result, err = r.execute(ctx, suite); err != nil || r.Tree == "" {
		return outcome, err
	}
	if err := r.requireUnchanged(r.Tree); err != nil {
		return outcome, err
	}
	return outcome, pass.write(outcome.Result)
}

func (r Runner) execute(ctx context.Context, suite policy.Suite) (testrun.Result, error) {
	r.Observer.Running(suite.Command)
	defer r.Observer.Stopped()
	return testrun.Run(ctx, testrun.Suite{Dir: suite.Dir, Command: suite.Command, Report: suite.Report}, testrun.Options{
		Root: r.Repo.Root, Env: append(gitstate.DetachedEnv(), r.Env...), Timeout: r.Config.Timeout, Retries: r.Config.Retries,
		Quarantine: r.Config.Quarantine, ScratchDir: r.Repo.LocalPath("runs"), Progress: r.Observer.Progress,
	})
}

// requireUnchanged makes sure that a run's result is about the tree it began on.
func (r Runner) requireUnchanged(tree gitstate.OID) error {
	r.Repo.Refresh()
	head, err := r.Repo.Commit("HEAD")
	if err != nil {
		return err
	}
	status, err := Uncommitted(r.Repo, r.Story)
	if err != nil {
		return err
	}
	changed := slices.Concat(status.Modified, status.Untracked)
	if head.Tree != tree {
		changed = append(changed, "HEAD")
	}
	if len(changed) > 0 {
		return refusal.CannotCheck("CHANGED_DURING_RUN", "files changed while the tests ran: %s", listed(changed)).
			WithFix("commit, restore or ignore them, then try again")
	}
	return nil
}
