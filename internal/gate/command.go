package gate

import "gitpf/internal/story"

// command passes when the workflow's own command does, also on what is approved and what lands.
func command() Gate {
	return Gate{Kind: story.Command, Wants: "the command's run", Needs: []string{CheckCommand}, Lasting: true, Judge: func(_ story.State, e Evidence) Verdict {
		return Verdict{Waits: e.awaits(CheckCommand), Refusal: e.Failure}
	}}
}
