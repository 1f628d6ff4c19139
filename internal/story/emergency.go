package story

import "slices"

// OwesReview reports whether the story landed in an emergency, and has not been approved since.
func (s State) OwesReview() bool { return s.Emergency != nil && s.Approval == nil }

// IsLate reports whether the event is a verdict on what has landed, which moves the story nowhere.
func (e Event) IsLate() bool { return e.Kind == Judged && e.To == "" }

// takesLate reports whether an event is a verdict on what the story landed in an emergency.
func (s State) takesLate(event Event) bool {
	return s.Emergency != nil && event.IsLate() && !event.void &&
		(event.Content.Commit == s.Landing.Commit || event.Content.SameChange(*s.Emergency.Content))
}

// judgeLate keeps the debt while a rejection stands, whichever of two clones' verdicts comes first.
func (s *State) judgeLate(verdict Event) {
	s.Findings, s.Waivers = verdict.Findings, append(s.Waivers, verdict.Waivers...)
	if verdict.Verdict == Rejected {
		s.Rejections, s.Approval = s.Rejections+1, nil
	} else if !slices.ContainsFunc(s.Objections(verdict), Event.IsLate) {
		s.Approval = &verdict
	}
}

// adviseOwed is for a story that owes a review.
func (s Summary) adviseOwed() Advice {
	return Advice{Step: "a reviewer reads what landed in the emergency", Command: preflightCommand + " " + s.Story, Also: []string{"git pf board"}}
}
