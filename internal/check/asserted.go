package check

import (
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// Codes of refusals that only wait for somebody, and so are no failed attempt.
const (
	CodeNeedsAssertion = "NEEDS_ASSERTION"
	CodeNeedsVerdict   = "NEEDS_VERDICT"
)

// Assertable reports whether a gate takes somebody's word: one that cannot be
// run, or an approval while there is no change to review.
func (c Subject) Assertable(gate story.Gate) bool {
	return gate.Kind == story.Asserted || gate.Kind == story.Approval && len(c.Files) == 0
}

func (c Subject) asserted(gate story.Gate, outcome *Outcome) error {
	if !c.Assertable(gate) {
		return refusal.New(CodeNeedsVerdict, "%s ends with a verdict", c.Story.Phase).
			WithFix(story.ApproveCommand + `, or git pf review reject -m "why"`)
	}
	word, given := c.Story.Assertion(gate)
	if !given {
		return NeedsAssertion(gate)
	}
	if word.Content.Tree != c.Content.Tree {
		return refusal.New(CodeNeedsAssertion, "the files changed after the gate %s was asserted", gate.Type).
			WithFix("check again, then " + story.AssertCommand)
	}
	outcome.Evidence.Asserted = true
	return nil
}

// NeedsAssertion asks for somebody's word on a gate.
func NeedsAssertion(gate story.Gate) error {
	needs := refusal.New(CodeNeedsAssertion, "the gate %s cannot be run, so somebody must say that it holds", gate.Type).
		WithFix(story.AssertCommand)
	if gate.Condition != "" {
		return needs.WithDetails(gate.Condition)
	}
	return needs
}
