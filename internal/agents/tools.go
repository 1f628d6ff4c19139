package agents

import (
	"errors"
	"fmt"
	"strings"

	"gitpf/internal/agents/guard"
	"gitpf/internal/agents/host"
	"gitpf/internal/check"
	"gitpf/internal/grants"
	"gitpf/internal/grants/scope"
	"gitpf/internal/sessions"
	"gitpf/internal/shell"
	"gitpf/internal/story"
)

// beforeTool spends a grant last, when nothing else stands in the call's way.
func (h *hook) beforeTool() (host.Reply, error) {
	objection := h.objection()
	if objection != nil && !objection.AskPerson {
		return deny(objection.Reason), nil
	}
	use := h.contextUse()
	if use.trips() && !guard.WrapsUp(h.Call) {
		return deny(h.tripBreaker(use)), nil
	}
	mayAllow := h.CanAllow && objection == nil && h.unreadPolicy == nil
	outcome, err := grants.Decide(h.project, h.standing, h.Call, h.Session, mayAllow)
	if outcome.Decision == scope.Deny {
		return deniedByPolicy(outcome.Denied), nil
	}
	if objection != nil && !h.CanAsk {
		return deny(objection.Reason + " This host cannot ask: stop, and have a person run it in their own terminal."), nil
	}
	reply := h.warnOfContext(use)
	switch {
	case objection != nil:
		reply.Decision, reply.Reason = host.Ask, objection.Reason
	case mayAllow && err == nil && outcome.Decision == scope.Allow:
		reply.Decision, reply.Reason = host.Allow, coveredByGrant
	}
	h.announceVerdicts()
	for _, command := range h.ownCommands() {
		_ = h.store.Announce(command, sessions.Caller{Session: h.Session, Agent: h.Agent}) // The event then names no caller.
	}
	return reply, err
}

const coveredByGrant = "covered by a grant of git pf"

func deniedByPolicy(rule fmt.Stringer) host.Reply {
	return deny(fmt.Sprintf("The project's policy denies %s (grants.deny). Do the work another way, or ask a person to do this.", rule))
}

func deny(reason string) host.Reply { return host.Reply{Decision: host.Deny, Reason: reason} }

func (h *hook) guardSetting() guard.Setting {
	repo, rules := h.project.Repo, h.standing.Guard
	return guard.Setting{
		Root: repo.Root, GitDir: repo.GitDir, CommonDir: repo.CommonDir,
		Protected: rules.Protected, Also: rules.Also, Except: rules.Except,
		Lock: func() (story.Lock, error) {
			if h.standing.Story.Story == "" {
				return story.Lock{}, nil
			}
			state, err := h.project.Story(h.standing.Story.Story)
			return check.LockInForce(state), err
		},
		LockIn: h.lockIn,
		IsBlocked: func(id string) bool {
			state, err := h.project.Story(id)
			return err == nil && state.Blocked()
		},
	}
}

// ownCommands names the commands of git pf that the call runs.
func (h *hook) ownCommands() []string {
	if !strings.Contains(h.Call.Command, "pf") {
		return nil
	}
	var names []string
	for _, command := range shell.Read(h.Call.Command, h.Call.Dir).Commands {
		git, isGit := command.Git()
		if !isGit || git.Name != "pf" {
			continue
		}
		for i, word := range git.Args {
			if !strings.HasPrefix(word.Text, "-") && (i == 0 || git.Args[i-1].Text != "--story") {
				names = append(names, word.Text)
				break
			}
		}
	}
	return names
}

func (h *hook) afterTool() (host.Reply, error) {
	for _, command := range h.ownCommands() {
		h.store.Withdraw(command)
	}
	h.announceVerdicts()
	h.logForPartner()
	var refundErr error
	if h.Failed {
		refundErr = grants.Refund(h.project, h.Call, h.Session)
	}
	if !h.canTell() {
		return host.Reply{}, refundErr
	}
	reply := h.warnOfContext(h.contextUse())
	// The person is talking to the main agent.
	if h.Agent != "" {
		return reply, refundErr
	}
	messages, err := h.takeMessages()
	reply.Context = paragraphs(append(messages, reply.Context)...)
	return reply, errors.Join(refundErr, err)
}
