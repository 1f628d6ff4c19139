package gate

import (
	"cmp"
	"fmt"
	"slices"

	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// Citation is what is wrong with the places that a verdict names.
type Citation struct {
	// Missing means that it names no line of the change. Beyond is a place past its file's end, which is at line End.
	Missing bool
	Beyond  string
	End     int
	// Changed lists the files that it could have named.
	Changed []string
}

// approval takes a verdict that cites the change, lists nothing that blocks, and finds the tests passing.
func approval() Gate {
	return Gate{Kind: story.Approval, Wants: "the test run and the verdict", Needs: []string{CheckFolder, CheckCitation, CheckTests}, Closing: true, Judge: judgeApproval}
}

func judgeApproval(state story.State, e Evidence) Verdict {
	blocking := slices.IndexFunc(e.Findings, story.Finding.Blocks)
	switch {
	case !e.Approves && !e.hasChange():
		return judgeWord(state, e)
	case !e.Approves:
		return refuse(refusal.New(CodeNeedsVerdict, "%s ends with a verdict", state.Phase).WithFix(story.ApproveCommand + `, or git pf review reject -m "why"`))
	case !e.hasChange():
		return refuse(refusal.New(CodeNeedsAssertion, "there is no change to review").WithFix(story.AssertCommand))
	case blocking >= 0:
		return refuse(refusal.New("BLOCKING_FINDING", "an approval cannot list a %s finding", e.Findings[blocking].Priority).
			WithFix(`git pf review reject -m "why" --finding 'P1 path:line text'`))
	case e.OnHost:
		return judgeGreen(state, e)
	case e.awaits(CheckFolder):
		return Verdict{Waits: true}
	}
	// review.md comes before the verdict, so that the approval covers it and stays current.
	if state.Workflow.Has(story.PlanChecklist) {
		if err := cmp.Or(requireArtifact(state, story.ReviewFile, e.Artifacts.Review), requireWrittenHere(state, e, story.ReviewFile)); err != nil {
			return refuse(err)
		}
	}
	if e.Citation.Missing {
		return refuse(e.Citation.refusal(state))
	}
	return judgeGreen(state, e)
}

func (c Citation) refusal(state story.State) error {
	if len(c.Changed) == 0 {
		return refusal.New("NO_CHANGE", "story %s has changed nothing outside %s", state.ID, state.Folder).WithFix(`git pf review reject -m "why"`)
	}
	cause := "the verdict cites no path:line of the change"
	if c.Beyond != "" {
		cause = fmt.Sprintf("the verdict cites %s, but that file ends at line %d", c.Beyond, c.End)
	}
	return refusal.New("NO_CITATION", "%s", cause).WithFix(story.ApproveCommand).WithDetails("changed: " + listed(c.Changed))
}
