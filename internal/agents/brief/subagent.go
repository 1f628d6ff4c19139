package brief

import (
	"fmt"
	"io/fs"

	"gitpf/internal/policy"
	"gitpf/internal/sessions"
	"gitpf/internal/story"
)

// reviewer names the subagent to which the reader leaves verdicts on its own work, or gives "".
func (w *writer) reviewer() string {
	caller := w.project.Caller()
	if w.Headless || caller.Session == "" || caller.Agent != "" || !w.work.Config.Review.Independence().OfAgents {
		return ""
	}
	return sessions.Of(w.project.Repo).Get(caller.Session).Reviewer
}

func reviewStep(reviewer string) string {
	return fmt.Sprintf("The review is not yours: start the subagent %s, and wait for its verdict. Then `git pf prime` says how to go on.", reviewer)
}

// leavesReview reports whether the story awaits a review that the reader, as its author, has a subagent for.
func (w *writer) leavesReview() bool {
	return w.reviewer() != "" && w.state.Current().Checks(story.Approval) && w.hasChange() && w.state.MovedBy(w.project.Caller().Session)
}

// judgeSteps send each gate that has a file to the subagent.
func (w *writer) judgeSteps() (steps []string) {
	reviewer, gates := w.reviewer(), []*story.Gate{w.state.Current().Gate}
	if entry, pending := w.state.PendingEntryGate(); pending {
		gates = []*story.Gate{&entry, gates[0]}
	}
	for _, gate := range gates {
		if reviewer == "" || gate == nil || gate.Kind != story.Asserted {
			continue
		}
		if _, err := fs.Stat(w.work.Files, policy.GatePath(*gate)); err == nil {
			steps = append(steps, fmt.Sprintf("Do not judge the gate %s yourself: at that step, start the subagent %s on %s, and wait.", name(gate.Type), reviewer, name(policy.GatePath(*gate))))
		}
	}
	return steps
}
