package agents

import (
	"io"
	"os"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/agents/guard"
	"gitpf/internal/agents/host"
	"gitpf/internal/check"
	"gitpf/internal/project"
	"gitpf/internal/sessions"
	"gitpf/internal/story"
	"gitpf/internal/ui"
)

// objection is what the guards have against the call.
func (h *hook) objection() *guard.Objection {
	if !h.Reviewer {
		return guard.Check(h.guardSetting(), h.Call)
	}
	// Before its first call, so that all that it may write comes after.
	if _, met := h.store.Found(h.Session, h.Agent); !met {
		if branches, err := h.project.Repo.Refs(gitstate.BranchRef("")); err == nil {
			_ = h.store.Meet(h.Session, h.Agent, branches) // Its approval is then refused.
		}
	}
	return guard.CheckReviewer(h.guardSetting(), h.Call)
}

// announceVerdicts lets a verdict pass for the reviewer's only while the reviewer's own call of these very words is under way.
func (h *hook) announceVerdicts() {
	if !strings.Contains(h.Call.Command, "pf") {
		return
	}
	for _, args := range guard.Verdicts(h.Call) {
		if h.Reviewer && h.Moment != host.AfterTool {
			_ = h.store.AnnounceVerdict(args, sessions.Caller{Session: h.Session, Agent: h.Agent, Reviewer: true}) // It then counts as the session's.
		} else {
			h.store.WithdrawVerdict(args)
		}
	}
}

// noteReviewer keeps which subagent the session has. An agent that git pf started has none: the next agent reviews.
func (h *hook) noteReviewer() {
	if os.Getenv(sessions.AgentVariable) == "" {
		h.session.Reviewer = h.program.Reviewer(h.Event, h.project.Repo.Root)
	}
}

// reviewerHint tells a session that has the subagent what it is for.
func (h *hook) reviewerHint() string {
	if h.session.Reviewer == "" {
		return ""
	}
	return "A story's review, and a gate that has a file in .pf/gates, are for the subagent " + h.session.Reviewer + ": start it, and wait for its verdict."
}

// lockIn returns the lock of the story that is active in another work tree.
func (h *hook) lockIn(root string) (story.Lock, error) {
	other, err := project.Open(root, ui.New(io.Discard, io.Discard), h.project.Version)
	if err != nil {
		return story.Lock{}, err
	}
	defer other.Close()
	active, found, err := other.Active()
	if !found || err != nil {
		return story.Lock{}, err
	}
	state, err := other.Story(active.Story)
	return check.LockInForce(state), err
}
