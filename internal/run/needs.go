package run

import (
	"context"

	"gitpf/internal/agents/assignment"
	"gitpf/internal/agents/launch"
	"gitpf/internal/story"
	"gitpf/internal/workspace"
)

// needs says what the phase's owner must be allowed. The commands are those of the target's policy, which the story cannot widen.
func (d *driver) needs(state story.State) (launch.Needs, error) {
	phase := state.Current()
	needs := launch.Needs{Duty: launch.Write, Folder: state.Folder}
	if phase.Checks(story.Approval) {
		content, err := assignment.ContentOf(d.project, state)
		if err != nil {
			return needs, err
		}
		// With no change to judge, the phase's own work is what is approved.
		if content.Tree != content.BaseTree {
			needs.Duty = launch.Review
		}
	}
	config, source, err := d.project.ConfigFor(state)
	if err != nil {
		return needs, err
	}
	tests, err := workspace.Expand(d.project.Repo, config.Test, source)
	for _, suite := range tests.AllSuites() {
		needs.Commands = append(needs.Commands, suite.Command)
	}
	for _, check := range config.Checks {
		needs.Commands = append(needs.Commands, check.Command)
	}
	if phase.Gate != nil && phase.Gate.Command != "" {
		needs.Commands = append(needs.Commands, phase.Gate.Command)
	}
	return needs, err
}

// requireAbleHost refuses, before the first agent is paid for, a host in which the work cannot be done.
func (d *driver) requireAbleHost(ctx context.Context) error {
	if d.turns > 0 {
		return nil
	}
	return d.Program.Check(ctx, d.project.Repo)
}
