package gate

import (
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// Codes of refusals that only wait for somebody, and so are no failed attempt.
const (
	CodeNeedsAssertion = "NEEDS_ASSERTION"
	CodeNeedsVerdict   = "NEEDS_VERDICT"
)

// asserted cannot be run: somebody must say that it holds for these files.
func asserted() Gate { return Gate{Kind: story.Asserted, Wants: "the assertion", Judge: judgeWord} }

// Assertable reports whether a gate takes somebody's word: one that cannot be
// run, or an approval while there is no change to review.
func Assertable(guard story.Gate, content story.Content) bool {
	return guard.Kind == story.Asserted || guard.Kind == story.Approval && content.Tree == content.BaseTree
}

func judgeWord(state story.State, e Evidence) Verdict {
	word, given := state.Assertion(e.Guard)
	if !given {
		return refuse(NeedsAssertion(e.Guard))
	}
	if word.Content.Tree != e.Content.Tree {
		return refuse(refusal.New(CodeNeedsAssertion, "the files changed after the gate %s was asserted", e.Guard.Type).
			WithFix("check again, then " + story.AssertCommand))
	}
	return Verdict{Asserted: true}
}

// NeedsAssertion asks for somebody's word on a guard.
func NeedsAssertion(guard story.Gate) error {
	needs := refusal.New(CodeNeedsAssertion, "the gate %s cannot be run, so somebody must say that it holds", guard.Type).
		WithFix(story.AssertCommand)
	if guard.Condition != "" {
		return needs.WithDetails(guard.Condition)
	}
	return needs
}
