package gate

import (
	"cmp"

	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// approval takes a verdict that keeps the rules in verdict.go, and finds the tests passing.
func approval() Gate {
	return Gate{Kind: story.Approval, Wants: "the test run and the verdict", Needs: []string{CheckFolder, CheckCitation, CheckTests}, Closing: true, Judge: judgeApproval}
}

func judgeApproval(state story.State, e Evidence) Verdict {
	switch {
	case !e.Approves && !e.hasChange():
		return judgeWord(state, e)
	case !e.Approves:
		return refuse(refusal.New(CodeNeedsVerdict, "%s ends with a verdict", state.Phase).WithFix(story.ApproveCommand + `, or git pf review reject -m "why"`))
	case !e.hasChange():
		return refuse(refusal.New(CodeNeedsAssertion, "there is no change to review").WithFix(story.AssertCommand))
	case requireNothingBlocks(e) != nil:
		return refuse(requireNothingBlocks(e))
	case e.awaits(CheckFolder):
		return Verdict{Waits: true}
	}
	// review.md comes before the verdict, so that the approval covers it and stays current.
	if state.Workflow.Has(story.PlanChecklist) && !e.OnHost {
		if err := cmp.Or(requireArtifact(state, story.ReviewFile, e.Artifacts.Review), requireWrittenHere(state, e, story.ReviewFile)); err != nil {
			return refuse(err)
		}
	}
	if e.awaits(CheckCitation) {
		return Verdict{Waits: true}
	}
	if err := requireReasoned(state, e); err != nil {
		return refuse(err)
	}
	if green := judgeGreen(state, e); green.Waits || green.Refusal != nil {
		return green
	}
	return refuse(requireShown(e))
}
