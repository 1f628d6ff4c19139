package gate

import (
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// goAhead leads on only with a person's go, and with the files that they were asked about.
func goAhead() Gate {
	return Gate{Kind: story.GoAhead, Wants: "the go-ahead", Needs: []string{CheckFolder}, Judge: judgeGoAhead}
}

func judgeGoAhead(state story.State, e Evidence) Verdict {
	verdict, why := Verdict{To: state.Current().Route(story.OnRevise)}, "the answer was not go"
	switch {
	case !state.MayGo():
	case !e.Folder.MovedOn:
		return Verdict{Waits: e.awaits(CheckFolder)}
	default:
		why = "the files changed after the go-ahead was asked for"
		verdict.Warning = why + ", so it does not count"
	}
	if verdict.To == "" {
		verdict.Refusal = refusal.New("NO_GO_AHEAD", "%s", why).WithFix("%s", story.ReopenCommand(firstPhase(state, story.PlanWritten)))
	}
	return verdict
}
