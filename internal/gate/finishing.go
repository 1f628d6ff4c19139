package gate

import "gitpf/internal/story"

// finishing passes when the suites pass on the commit that would land.
func finishing() Gate {
	return Gate{Kind: story.Finishing, Wants: "the test run", Needs: []string{CheckMerged}, Closing: true, Judge: judgeFinish}
}

// Finishing is the gate after a story's last phase.
func Finishing() story.Gate { return story.Gate{Type: string(story.Finishing), Kind: story.Finishing} }

func judgeFinish(state story.State, e Evidence) Verdict {
	switch {
	case !e.hasChange():
		return judgeChange(state, e)
	case e.awaits(CheckMerged):
		return Verdict{Waits: true}
	// The target may have dropped its test command since the story began.
	case e.Tests == nil && story.HasWaiver(e.Waivers, story.NoTests):
		return Verdict{}
	case state.Interrupts != "":
		// The story that a patch lands on may be red, and its own gates will run the tests.
		return Verdict{}
	}
	return judgeRun(state, e)
}
