package story

import (
	"slices"
	"strings"
)

// VerdictFormat is the first storage format whose verdicts cite a changed line, answer the criteria and respect a rejection.
const VerdictFormat = 3

// Independence is who the policy keeps from approving their own work.
type Independence struct{ OfAll, OfAgents bool }

// SelfReview reports whether a verdict comes from who wrote the change: from the agent session that did,
// or from one of its authors' git identities and one of their sessions. The authors are those given,
// and those who passed the story's other gates, unless they only adopted the work.
// The reviewer subagent answers for itself alone, and not for its session.
func (s State) SelfReview(verdict Event, commitAuthors []string) bool {
	if verdict.Host != nil {
		return false
	}
	if s.IsSubagentsVerdict(verdict) {
		return slices.ContainsFunc(s.Events, func(e Event) bool {
			return e.Kind == Moved && e.Session == verdict.Session && e.AgentID == verdict.AgentID
		})
	}
	sameIdentity := slices.ContainsFunc(commitAuthors, func(author string) bool { return email(author) == email(verdict.By) })
	sameSession, sessionKnown := false, false
	for _, event := range s.Events {
		if event.ID == verdict.ID {
			break
		}
		// Passing these gates takes no writing.
		if from, _ := s.Workflow.Phase(event.Phase); event.Kind != Moved || slices.ContainsFunc([]GateKind{QuickLook, GoAhead, PlanChecklist}, from.Checks) {
			continue
		}
		if s.IsAgentsVerdict(verdict) && event.Session == verdict.Session && event.Content.Tree != s.Began.Content.Tree {
			return true
		}
		sameIdentity = sameIdentity || !s.Adopted() && email(event.By) == email(verdict.By)
		sameSession, sessionKnown = sameSession || event.Session == verdict.Session, true
	}
	return sameIdentity && (sameSession || !sessionKnown)
}

// Adopted reports whether the story began on a branch that had work already.
func (s State) Adopted() bool {
	return s.HasBegun() && s.Began.Content.Tree != s.Began.Content.BaseTree
}

// HoldsToRules reports whether a verdict is held to the rules of VerdictFormat. No earlier release
// reads that format, so one that follows such an event is, whatever it says of itself.
func (s State) HoldsToRules(verdict Event) bool {
	before := s.Events
	if at := slices.IndexFunc(before, func(e Event) bool { return e.ID == verdict.ID }); at >= 0 {
		before = before[:at]
	}
	return verdict.Format >= VerdictFormat || slices.ContainsFunc(before, func(e Event) bool { return e.Format >= VerdictFormat })
}

// IsAgentsVerdict reports whether an agent session gave a verdict, under rules that hold that against it.
func (s State) IsAgentsVerdict(verdict Event) bool {
	return verdict.Session != "" && s.HoldsToRules(verdict)
}

// IsSubagentsVerdict reports whether the reviewer subagent gave a verdict.
func (s State) IsSubagentsVerdict(verdict Event) bool {
	return verdict.ByReviewer && verdict.AgentID != "" && s.IsAgentsVerdict(verdict)
}

// Subagent says whose subagent gave a verdict, or gives "".
func (s State) Subagent(verdict Event) string {
	switch {
	case !s.IsSubagentsVerdict(verdict):
		return ""
	case s.MovedBy(verdict.Session):
		return "a subagent of the author's session"
	}
	return "a subagent of another session"
}

// MovedBy reports whether an agent session passed one of the story's gates.
func (s State) MovedBy(session string) bool {
	return slices.ContainsFunc(s.Events, func(e Event) bool { return e.Kind == Moved && e.Session == session })
}

func email(identity string) string {
	return strings.ToLower(identity[strings.LastIndex(identity, "<")+1:])
}
