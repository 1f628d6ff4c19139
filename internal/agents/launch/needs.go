package launch

import (
	"context"
	"os/exec"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/refusal"
)

// CodeNotPermitted is for a host that would not let an agent do its work.
const CodeNotPermitted = "AGENT_NOT_PERMITTED"

// Duty is the kind of work that an agent is started for.
type Duty int

// The duties, by how much they may change.
const (
	Advise Duty = iota
	Review
	Write
)

// Needs is what a headless agent must be allowed, since it cannot ask.
type Needs struct {
	Duty Duty
	// Commands are the project's own command lines: its tests and checks.
	Commands []string
	// Folder holds the story's documents, where a reviewer may write too.
	Folder string
}

// permit is what a host is started with, so that it allows what a job needs.
type permit struct {
	args, env []string
	// limits end the brief, so that the agent spends nothing on finding them out.
	limits string
}

func (p permit) told(brief string) string {
	if p.limits == "" {
		return brief
	}
	return brief + "\n## What you may do here\n\n" + p.limits + "\n"
}

func (p Program) permit(repo *gitstate.Repo, job Job) (permit, error) {
	switch {
	case job.Interactive:
		return permit{}, nil
	case p.Host == "claude":
		return p.claudePermit(job.Needs), nil
	case p.Host == "codex":
		return p.codexPermit(repo, job.Needs)
	}
	return permit{}, nil
}

// Check refuses a host in which no agent could commit. It calls no model.
func (p Program) Check(ctx context.Context, repo *gitstate.Repo) error {
	if p.Host == "" {
		return nil
	}
	if _, err := exec.LookPath(p.String()); err != nil {
		return p.missing()
	}
	switch p.Host {
	case "claude":
		return p.checkClaude(repo)
	case "codex":
		return p.checkCodex(ctx, repo)
	}
	return nil
}

func (p Program) missing() error {
	return refusal.CannotCheck(CodeMissing, "the agent program %s is not on PATH", p).WithFix("install it, or pass --agent COMMAND")
}

func (p Program) forbiddenBy(flag string) error {
	return refusal.CannotCheck(CodeNotPermitted, "with %s, an agent in %s cannot commit its work", flag, p).
		WithFix("leave that out of --agent-arg and git config pf.agentArg")
}

// values lists what the user gave for a flag, as "--flag=value" or as the words after "--flag".
func (p Program) values(names ...string) (values []string, given bool) {
	open := false
	for _, arg := range p.Extra {
		if !strings.HasPrefix(arg, "-") {
			if open {
				values = append(values, arg)
			}
			continue
		}
		open = false
		for _, name := range names {
			if value, found := strings.CutPrefix(arg, name+"="); found {
				values, given = append(values, value), true
			} else if arg == name {
				open, given = true, true
			}
		}
	}
	return values, given
}

func (p Program) has(names ...string) bool {
	_, given := p.values(names...)
	return given
}
