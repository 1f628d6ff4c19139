package agents

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"gitpf/commits"
	"gitpf/internal/agents/host"
	"gitpf/internal/grants"
	"gitpf/internal/sessions"
	"gitpf/internal/story"
)

func (h *hook) startSession(ctx context.Context) (host.Reply, error) {
	h.session.WarnedAt, h.session.RolePrefix = 0, h.program.RolePrefix()
	h.noteTrust()
	h.noteReviewer()
	reply := host.Reply{Context: paragraphs(h.briefing(), h.reviewerHint())}
	if !h.session.Welcomed {
		h.session.Welcomed, reply.Notice = true, welcome(h.standing.Story)
	}
	if h.unreadPolicy != nil {
		reply.Notice = paragraphs(reply.Notice, fmt.Sprintf("git pf: no grant counts until this is mended: %v", h.unreadPolicy))
	}
	var envErr error
	reply.Env, envErr = h.environment(ctx)
	return reply, errors.Join(envErr, h.program.Setenv(reply.Env), h.clearDeadSessions())
}

func welcome(summary story.Summary) string {
	if summary.Story == "" {
		return "Welcome to git pf. No story is active."
	}
	return fmt.Sprintf("Welcome to git pf. Story %s is in %s (%s).", summary.Story, summary.Phase, summary.Owner)
}

// briefing tells a session where the work stands.
func (h *hook) briefing() string {
	summary := h.standing.Story
	text := "This project uses git pf, which runs each gate itself. No story is active, and none is needed: " +
		"if you change code, it must pass git pf check before you stop."
	if summary.Story != "" {
		text = fmt.Sprintf("This project uses git pf, which runs each gate itself: saying that work is done passes nothing.\n"+
			"Active story: %s %q, workflow %s (%s).\nPhase: %s, owned by %s.",
			summary.Story, commits.Shorten(summary.Title, 200), summary.Workflow, strings.Join(summary.Phases, " > "), summary.Phase, summary.Owner)
	}
	advice := story.Advise(summary, false)
	lead := "\nNext step: "
	if summary.Story == "" {
		lead = "\nFor gates and a review, "
	}
	text += lead + advice.Step + ": " + advice.Command + "\nAlso available: " + strings.Join(advice.Also, "; ")
	text += "\nYour role, the story and the exit protocol: git pf prime"
	if point, found := h.store.ResumePoint(PlaceOf(summary)); found {
		text = paragraphs(text, DescribeResumePoint(point))
	}
	return text
}

// clearDeadSessions forgets the sessions that ended without a word, and drops their grants.
func (h *hook) clearDeadSessions() error {
	live, dead := []string{h.Session}, []string{}
	for _, session := range h.store.All() {
		if session.IsDead() && session.ID != h.Session {
			dead = append(dead, session.ID)
		} else {
			live = append(live, session.ID)
		}
	}
	err := grants.DropEnded(h.project, func(session string, granted time.Time) bool {
		return slices.Contains(dead, session) || !slices.Contains(live, session) && time.Since(granted) > sessions.Lifetime
	})
	for _, id := range dead {
		if err == nil {
			err = h.store.Remove(id)
		}
	}
	return err
}

func (h *hook) endSession() error {
	if err := grants.DropEnded(h.project, func(session string, _ time.Time) bool { return session == h.Session }); err != nil {
		return err
	}
	return h.store.Remove(h.Session)
}
