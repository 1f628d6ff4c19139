package check

import (
	"cmp"
	"context"

	"gitpf/gitstate"
	"gitpf/internal/checkout"
	"gitpf/internal/policy"
	"gitpf/internal/proof"
	"gitpf/internal/testrun"
	"gitpf/internal/workspace"
)

// Here runs things in the user's own folder, on whatever is there. No gate rests on that.
type Here struct {
	Repo     *gitstate.Repo
	Config   policy.Test
	Observer Observer
	// Env adds to the environment.
	Env []string
}

// Tests runs every suite.
func (h Here) Tests(ctx context.Context) (proof.Run, error) {
	tests, err := OnDisk(h.Repo, h.Config)
	if err != nil {
		return nil, err
	}
	var run proof.Run
	for _, suite := range tests.AllSuites() {
		result, err := h.execute(ctx, suite)
		if err != nil {
			return nil, err
		}
		run = append(run, proof.SuiteResult{Suite: suite.Name, Result: result})
	}
	return run, nil
}

// OnDisk gives a policy whose command is auto the suites of the work tree's packages.
func OnDisk(repo *gitstate.Repo, tests policy.Test) (policy.Test, error) {
	if !tests.IsAuto() {
		return tests, nil
	}
	tree, err := checkout.Snapshot(repo)
	if err != nil {
		return tests, err
	}
	return workspace.Expand(repo, tests, tree)
}

// Command runs a shell command, and refuses if it fails. what names it.
func (h Here) Command(ctx context.Context, what, command string) error {
	result, err := h.execute(ctx, policy.Suite{Command: command})
	return cmp.Or(err, commandFailure(what, command, result))
}

func (h Here) execute(ctx context.Context, suite policy.Suite) (testrun.Result, error) {
	h.Observer.Running(suite.Command)
	defer h.Observer.Stopped()
	return testrun.Run(ctx, testrun.Suite{Dir: suite.Dir, Command: suite.Command, Report: suite.Report}, testrun.Options{
		Root: h.Repo.Root, Env: append(gitstate.DetachedEnv(), h.Env...), Timeout: h.Config.Timeout, Retries: h.Config.Retries,
		Quarantine: h.Config.Quarantine, ScratchDir: h.Repo.LocalPath("runs"), Progress: h.Observer.Progress,
	})
}
