package gate

import (
	"slices"

	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// planChecklist wants a plan that was carried out in order, which the ledger alone shows.
func planChecklist() Gate {
	return Gate{Kind: story.PlanChecklist, Wants: "the checklist", Judge: judgeChecklist}
}

func judgeChecklist(state story.State, _ Evidence) Verdict {
	checks := state.Checklist()
	at := slices.IndexFunc(checks, story.Check.Failed)
	if at < 0 {
		return Verdict{Checklist: checks}
	}
	refused := refusal.New("CHECKLIST", "the checklist fails at %q: %s", checks[at].Text, checks[at].Detail).
		WithFix("%s", story.ReopenCommand(firstPhase(state, checks[at].MendedAt)))
	for _, check := range checks {
		refused.Details = append(refused.Details, check.String())
	}
	return Verdict{Refusal: refused, Checklist: checks}
}
