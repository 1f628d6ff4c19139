package agents

import (
	"gitpf/internal/agents/guard"
	"gitpf/internal/agents/host"
	"gitpf/internal/grants"
	"gitpf/internal/grants/scope"
)

// answerAdviser only guards. Messages, warnings and the return to work are for the phase's owner.
func (h *hook) answerAdviser() (host.Reply, error) {
	if h.Moment != host.BeforeTool && h.Moment != host.Permission {
		return host.Reply{}, nil
	}
	h.standing, h.unreadPolicy = grants.StandingOf(h.project)
	if objection := guard.CheckAdviser(h.guardSetting(), h.Call); objection != nil {
		return deny(objection.Reason), nil
	}
	outcome, err := grants.Decide(h.project, h.standing, h.Call, h.Session, h.CanAllow && h.unreadPolicy == nil)
	switch {
	case outcome.Decision == scope.Deny:
		return deniedByPolicy(outcome.Denied), nil
	case h.CanAllow && h.unreadPolicy == nil && err == nil && outcome.Decision == scope.Allow:
		return host.Reply{Decision: host.Allow, Reason: coveredByGrant}, nil
	}
	return host.Reply{}, err
}
