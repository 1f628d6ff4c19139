package gate

import (
	"cmp"

	"gitpf/internal/story"
)

// scoutContext wants the scout's file, written in this phase, and no work yet.
func scoutContext() Gate {
	return Gate{Kind: story.ScoutContext, Wants: "the scout's context", Needs: []string{CheckFolder}, Judge: func(state story.State, e Evidence) Verdict {
		if e.awaits(CheckFolder) {
			return Verdict{Waits: true}
		}
		return refuse(cmp.Or(
			requireArtifact(state, story.ScoutFile, e.Artifacts.Scout), requireNoWorkYet(state, e), requireWrittenHere(state, e, story.ScoutFile)))
	}}
}
