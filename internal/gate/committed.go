package gate

import (
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// committed asks only that the story has a change.
func committed() Gate { return Gate{Kind: story.Committed, Wants: "the change", Judge: judgeChange} }

func judgeChange(state story.State, e Evidence) Verdict {
	if e.hasChange() {
		return Verdict{}
	}
	return refuse(refusal.New("NO_CHANGE", "story %s has changed nothing yet", state.ID).
		WithFix(`commit the work: git pf commit -t TYPE -m "what changed" PATH`))
}
