package flow

import (
	"cmp"
	"fmt"
	"slices"

	"gitpf/commits"
	"gitpf/internal/check"
	"gitpf/internal/gate"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// hearing is a story before its reviewer, with what any verdict on it records.
type hearing struct {
	check.Subject
	// reviewer says who gives the verdict, and whether they wrote the change.
	reviewer story.Event
	findings []story.Finding
	unmet    []story.Reply
}

func hear(p *project.Project, c check.Subject, request ReviewRequest) (hearing, error) {
	findings, findingsErr := request.findings()
	met, metErr := story.ParseReplies("met", "TEST-OR-PATH:LINE", request.Met)
	unmet, unmetErr := story.ParseReplies("unmet", "REASON", request.Unmet)
	identity, identityErr := p.Repo.Identity()
	authors, authorsErr := c.Authors()
	if err := cmp.Or(findingsErr, metErr, unmetErr, identityErr, authorsErr, requireCriteria(c.Story, slices.Concat(met, unmet))); err != nil {
		return hearing{}, err
	}
	c.Said, c.Met = request.Text, met
	if request.Verdict == story.Approved {
		if err := requireWroteNone(p, c); err != nil {
			return hearing{}, err
		}
	}
	caller := p.Caller()
	reviewer := story.Event{Format: story.Format, Verdict: request.Verdict, By: identity, Session: caller.Session, AgentID: caller.Agent, ByReviewer: caller.Reviewer}
	reviewer.SelfReviewed = c.Story.SelfReview(reviewer, authors)
	findings, err := c.Locate(findings)
	return hearing{c, reviewer, findings, unmet}, err
}

func requireCriteria(state story.State, replies []story.Reply) error {
	for _, reply := range replies {
		if count := len(state.Card.Acceptance); reply.Criterion < 1 || reply.Criterion > count {
			return refusal.BadUsage("story %s has no acceptance criterion %d: it has %d", state.ID, reply.Criterion, count).WithFix("git pf review %s lists them", state.ID)
		}
	}
	return nil
}

// evidence is what an approval brings to its gate, if this reviewer may give one.
func (h hearing) evidence() (gate.Evidence, error) {
	e := gate.Evidence{Approves: true, Findings: h.findings, Reviewer: h.reviewer}
	for _, reply := range h.unmet {
		reason := fmt.Sprintf("%s (criterion %d: %s)", reply.Text, reply.Criterion, commits.Shorten(h.Story.Card.Acceptance[reply.Criterion-1], 100))
		e.Waivers = append(e.Waivers, story.Waiver{Kind: story.UnmetCriterion, Reason: reason, Criterion: reply.Criterion})
	}
	return e, gate.RequireIndependent(h.Story, h.Config.Review.Independence(), h.reviewer)
}

func (h hearing) event(p *project.Project, verdict story.Verdict, text string, e gate.Evidence) story.Event {
	e.Content = h.Content
	event := e.Into(p.NewEvent(h.Story, story.Judged, text))
	event.Verdict, event.Findings, event.SelfReviewed = verdict, h.findings, h.reviewer.SelfReviewed
	return event
}
