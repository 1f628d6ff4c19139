package gate

import (
	"fmt"

	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

func briefWritten() Gate {
	return Gate{Kind: story.BriefWritten, Wants: "the brief", Needs: []string{CheckFolder}, Judge: judgeDocument}
}

func researchWritten() Gate {
	return Gate{Kind: story.ResearchWritten, Wants: "the research", Needs: []string{CheckFolder}, Judge: judgeDocument}
}

// roadmapWritten reads the earlier documents too, and lasts, so that what is approved can be entered in the backlog.
func roadmapWritten() Gate {
	return Gate{Kind: story.RoadmapWritten, Wants: "the roadmap", Needs: []string{CheckFolder, CheckRoadmap}, Lasting: true, Judge: judgeDocument}
}

// judgeDocument wants a project's document committed and without a fault, and no work yet.
func judgeDocument(state story.State, e Evidence) Verdict {
	if len(e.Pending) > 0 {
		return Verdict{Waits: true}
	}
	if err := requireArtifact(state, e.Guard.Kind.Document(), e.Artifacts.Document); err != nil {
		return refuse(err)
	}
	if len(e.Folder.Outside) > 0 && !state.Adopted() {
		return refuse(refusal.New("EARLY_WORK", "only %s may change while a project is planned, and this did: %s", state.Folder, listed(e.Folder.Outside)).
			WithFix("git revert the commit, and make it a story of the roadmap"))
	}
	return refuse(RequireFaultless(e.Folder.Faults))
}

// RequireFaultless refuses a project's documents for their faults, each of which starts with its path and line.
func RequireFaultless(faults []string) error {
	const shown = 20
	if len(faults) == 0 {
		return nil
	}
	refused := refusal.New("BAD_DOCUMENT", "%s", faults[0]).WithFix("mend it, commit, and run git pf next")
	if len(faults) > 1 {
		refused.Message += fmt.Sprintf(" (and %d more)", len(faults)-1)
	}
	return refused.WithDetails(faults[1:min(len(faults), shown)]...)
}
