// Package agents puts git pf inside an agent's loop. It decides in the neutral
// terms of package host, and so alike for every host.
package agents

import (
	"cmp"
	"context"
	"errors"
	"os"
	"strings"
	"time"

	"gitpf/gitstate"
	"gitpf/internal/agents/host"
	"gitpf/internal/agents/transcript"
	"gitpf/internal/grants"
	"gitpf/internal/project"
	"gitpf/internal/sessions"
	"gitpf/internal/story"
)

// Opener opens the project that holds a folder.
type Opener func(dir string) (*project.Project, error)

// hook is one call of the hook, in an open project.
type hook struct {
	host.Event
	program host.Host
	open    Opener
	project *project.Project
	// away means that the agent's shell is in another work tree.
	away     bool
	standing grants.Standing
	// unreadPolicy is set when the rules could not be read in full. Nothing is allowed then.
	unreadPolicy error
	store        sessions.Store
	session      sessions.Session
}

// Answer handles one event of a host. Outside a project it has no opinion. The reply
// holds even when there is an error too.
func Answer(ctx context.Context, program host.Host, event host.Event, open Opener) (host.Reply, error) {
	if event.Moment == "" {
		return host.Reply{}, nil
	}
	p, err := findProject(event.Dir, open)
	var h *hook
	if p != nil {
		defer p.Close()
		h = &hook{Event: event, program: program, open: open, project: p, store: sessions.Of(p.Repo)}
		h.Call.Dir = cmp.Or(h.Call.Dir, h.Dir, p.Repo.Root)
		h.Session = cmp.Or(os.Getenv(sessions.Variable), h.Session)
		h.session = h.store.Get(h.Session)
	}
	// Both hooks run at once, so at a session's start there is no telling yet whether the other does.
	if event.Delivery == host.ByPluginToo && (h == nil || h.session.Hooked || event.Moment == host.SessionStart) {
		return host.Reply{}, nil
	}
	var reply host.Reply
	if h != nil {
		reply, err = h.answer(ctx)
	}
	if reply.Decision == host.Deny {
		return reply, err
	}
	return reply, errors.Join(err, writeSentinel(event))
}

func (h *hook) answer(ctx context.Context) (host.Reply, error) {
	if h.Moment == host.SessionEnd {
		return host.Reply{}, h.endSession()
	}
	if sessions.Adviser() != "" {
		return h.answerAdviser()
	}
	h.standing, h.unreadPolicy = grants.StandingOf(h.project)
	saved := h.session
	h.notePresence()
	var reply host.Reply
	var err error
	switch h.Moment {
	case host.SessionStart:
		reply, err = h.startSession(ctx)
		reply.Notice = paragraphs(reply.Notice, h.beginWatch())
	case host.Prompt:
		reply.Notice = h.beginWatch()
	case host.BeforeTool:
		if reason := h.tampers(h.watchCall()); reason != "" {
			reply = deny(reason)
			break
		}
		reply, err = h.beforeTool()
	case host.Permission:
		reply, err = h.beforeTool()
	case host.AfterTool:
		reply, err = h.afterTool()
	case host.Stop:
		reply, err = h.stop()
	}
	if h.session != saved && h.store.Save(h.session) != nil && h.Moment == host.Stop {
		// Returns that cannot be counted would never end.
		return host.Reply{}, err
	}
	return reply, err
}

// findProject also looks where the host started, since an agent may have left the work tree.
func findProject(dir string, open Opener) (*project.Project, error) {
	for _, candidate := range []string{dir, os.Getenv("CLAUDE_PROJECT_DIR"), "."} {
		if info, err := os.Stat(candidate); err != nil || !info.IsDir() {
			continue
		}
		switch p, err := open(candidate); {
		case errors.Is(err, gitstate.ErrNoRepository):
		case err != nil || p.Repo.Root != "":
			return p, err
		default:
			p.Close()
		}
	}
	return nil, nil
}

// notePresence changes the session seldom, so that most calls write nothing.
func (h *hook) notePresence() {
	s := &h.session
	if time.Since(s.Seen) > time.Minute {
		s.Seen = time.Now().UTC()
	}
	s.Hooked = s.Hooked || h.Delivery == host.BySettings
	if h.Agent == "" {
		if s.Root != h.project.Repo.Root {
			s.Visited = s.Root
		}
		s.Host, s.Root = h.program.Name(), h.project.Repo.Root
		s.Transcript, s.Model = cmp.Or(h.Transcript, s.Transcript), cmp.Or(h.Model, s.Model)
	}
	if s.Found.Story == "" {
		s.Found = PlaceOf(h.standing.Story)
	}
}

// PlaceOf says where a story stands, for as long as a resume point holds.
func PlaceOf(summary story.Summary) sessions.Place {
	return sessions.Place{Story: summary.Story, Phase: summary.Phase, Rejections: summary.Rejections}
}

// writeSentinel tells the program that started this session that its turn has ended.
func writeSentinel(event host.Event) error {
	sentinel := os.Getenv("PI_CLAUDE_SENTINEL")
	if sentinel == "" || sessions.Adviser() != "" || event.Moment != host.Stop || event.Agent != "" || event.Transcript == "" {
		return nil
	}
	return transcript.WriteSentinel(sentinel, event.Transcript, event.LastMessage)
}

// paragraphs joins the texts that are not empty.
func paragraphs(texts ...string) string {
	var joined strings.Builder
	for _, text := range texts {
		if text != "" && joined.Len() > 0 {
			joined.WriteString("\n\n")
		}
		joined.WriteString(text)
	}
	return joined.String()
}

// canTell reports whether the host passes text on to the model at this moment.
func (h *hook) canTell() bool {
	return len(h.program.Encode(h.Event, host.Reply{Context: "text"})) > 0
}
