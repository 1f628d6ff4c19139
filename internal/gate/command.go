package gate

import "gitpf/internal/story"

// command passes when the workflow's own command does.
func command() Gate {
	return Gate{Kind: story.Command, Wants: "the command's run", Needs: []string{CheckCommand}, Judge: func(_ story.State, e Evidence) Verdict {
		return Verdict{Waits: e.awaits(CheckCommand), Refusal: e.Failure}
	}}
}
