package tasks

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"gitpf/internal/check"
	"gitpf/internal/policy"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/internal/testrun"
)

const (
	urlPatience  = 10 * time.Second
	codeNoAnswer = "URL_NOT_ANSWERING"
)

// automation lists what a checkpoint would do on this machine, as a person is asked to trust it.
func automation(checkpoint story.Checkpoint) []string {
	if checkpoint.URL == "" {
		return checkpoint.Commands
	}
	return append(slices.Clip(checkpoint.Commands), checkpoint.URL)
}

// prepare refuses a human-verify that is not worth a person's look yet: the tasks before it must be
// closed, its commands succeed, and its URL answer. The caller stops the server, if one had to be started.
func prepare(ctx context.Context, p *project.Project, state story.State, checkpoint story.Checkpoint) (*testrun.Server, error) {
	if checkpoint.Type != story.HumanVerify {
		return nil, nil
	}
	if !slices.ContainsFunc(state.DueCheckpoints(), func(c story.Checkpoint) bool { return c.Key == checkpoint.Key }) {
		return nil, refusal.New("CHECKPOINT_NOT_DUE", "%s comes after tasks that are open", describeCheckpoint(checkpoint)).WithFix("git pf task list")
	}
	if len(automation(checkpoint)) == 0 {
		return nil, nil
	}
	if !state.HasBegun() {
		return nil, refusal.New("CHECKPOINT_NOT_DUE", "%s checks work that has not begun", describeCheckpoint(checkpoint)).WithFix("git pf start %s", state.ID)
	}
	if err := p.RequireOnBranch(state.ID, state.Branch); err != nil {
		return nil, err
	}
	if err := requireTrusted(p, automation(checkpoint), p.Person.Consent); err != nil {
		return nil, err
	}
	config, _, err := p.ConfigFor(state)
	if err != nil {
		return nil, err
	}
	notReady := describeCheckpoint(checkpoint) + " is not ready for a person"
	runner := check.Here{Repo: p.Repo, Config: policy.Test{Timeout: config.Test.Timeout}, Observer: p.Observer}
	for _, command := range checkpoint.Commands {
		err := runner.Command(ctx, notReady+": its command", command)
		if refusal.HasCode(err, "COMMAND_FAILED") {
			return nil, refusal.From(err).WithFix("mend what it reports, then git pf checkpoint list")
		} else if err != nil {
			return nil, err
		}
	}
	if checkpoint.URL == "" {
		return nil, nil
	}
	silence, fix := visit(ctx, checkpoint.URL), "start or mend the server, then git pf checkpoint list"
	switch needed := needsServer(checkpoint.URL, silence); {
	case silence == nil || ctx.Err() != nil:
		return nil, ctx.Err()
	case needed && config.Server.Command != "":
		return serve(ctx, p, config.Server, checkpoint.URL, notReady)
	case needed:
		fix += "; with server.command in " + policy.ConfigPath + " on " + state.Target + ", git pf starts it"
	}
	return nil, refusal.New(codeNoAnswer, "%s: %v", notReady, silence).WithFix("%s", fix)
}

// requireWorking is prepare for when nobody is about to look.
func requireWorking(ctx context.Context, p *project.Project, state story.State, checkpoint story.Checkpoint) error {
	started, err := prepare(ctx, p, state, checkpoint)
	started.Stop()
	return err
}

// visit follows no redirect, since only the address itself was trusted. A page
// that wants a login has answered, as the person may have one.
func visit(ctx context.Context, address string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	client := http.Client{Timeout: urlPatience, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if status := response.StatusCode; status >= http.StatusBadRequest && status != http.StatusUnauthorized && status != http.StatusForbidden {
		return errors.New(address + " answers " + response.Status)
	}
	return nil
}
