package audit

import (
	"cmp"
	"fmt"
	"slices"

	"gitpf/branching"
	"gitpf/internal/gate"
	"gitpf/internal/story"
)

// illegalMove replays a story's moves, and describes the first that git pf would not have made, or returns "".
func illegalMove(state story.State) string {
	// Clones may have moved side by side, so a move may start from any phase entered before it.
	entered := map[string]bool{}
	for _, event := range state.Events {
		if event.Void() {
			continue
		}
		if phases := state.Workflow.Phases; event.Kind == story.Finished && !event.Landing.Emergency && !entered[phases[len(phases)-1].Name] {
			return fmt.Sprintf("event %s finishes before the last gate", event.ID.Short())
		}
		if event.To == "" {
			continue
		}
		if fault := faultOf(event, state, entered); fault != "" {
			return fmt.Sprintf("event %s %s", event.ID.Short(), fault)
		}
		entered[event.To] = true
	}
	return ""
}

func faultOf(event story.Event, state story.State, entered map[string]bool) string {
	workflow := state.Workflow
	from, _ := workflow.Phase(event.Phase)
	if event.Kind == story.Started {
		first := workflow.Phases[0]
		if event.To != first.Name && (!first.IsSetup() || event.To != first.Next) {
			return "starts in " + event.To
		}
		return ""
	}
	backwards := event.Kind == story.Reopened || event.Kind == story.WentStale
	switch {
	case !entered[event.Phase]:
		return "leaves " + event.Phase + ", which the story had not reached"
	case backwards && workflow.Index(event.To) > workflow.Index(event.Phase):
		return "goes forward without a gate"
	case backwards:
		return ""
	case event.Kind == story.Judged && !from.Checks(story.Approval):
		return "gives a verdict outside a review"
	case event.Verdict == story.Rejected && event.To != from.Rework:
		return "rejects to the wrong phase"
	case event.Verdict == story.Rejected:
		return ""
	case !slices.Contains(from.Successors(), event.To):
		return "skips from " + event.Phase + " to " + event.To
	}
	return ""
}

// unearnedPasses has each gate judge the evidence on record, and describes the passes that it refuses.
func (a *auditor) unearnedPasses(state story.State, s span) (faults []string, err error) {
	landed := story.Content{Tree: s.To, BaseTree: s.From, Digest: branching.DigestOf(s.files)}
	var unread error
	err = state.Replay(a.Ledgers, func(seen story.State, event story.Event) {
		phase, _ := state.Workflow.Phase(event.Phase)
		var reading gate.Reading
		// What an earlier approval saw does not land.
		if event.Verdict == story.Approved && (event.IsLate() || event.ID == state.Approval.ID) && unread == nil {
			if reading, unread = reread(a.Repo, seen, event, landed); !reading.Known && event.Cited != nil {
				a.report.NotChecked = append(a.report.NotChecked, "the lines that the approval of story "+state.ID+" cites: its files are not in this clone")
			}
		}
		if event.IsLate() {
			evidence := gate.Recorded(story.Gate{}, event, false)
			evidence.Reading = reading
			if err := gate.RequireSound(seen, evidence); err != nil {
				faults = append(faults, fmt.Sprintf("event %s is no sound approval: %v", event.ID.Short(), err))
			}
			return
		}
		// A story that was found merged had no gate here.
		if event.Kind == story.Finished && event.Evidence != nil {
			phase.Gate = new(gate.Finishing())
		}
		if phase.Gate == nil || event.Kind == story.Finished && event.Landing.Emergency {
			return
		}
		judge, evidence := gate.Of(phase.Gate.Kind), gate.Recorded(*phase.Gate, event, a.Config.Test.Waived())
		evidence.OnlyDocuments = state.OnlyDocuments(s.files)
		if evidence.Reading = reading; state.Approval != nil && event.ID == state.Approval.ID {
			evidence.Format = a.formatOf(state)
		}
		switch verdict := judge.Judge(seen, evidence); {
		case verdict.Refusal != nil:
			faults = append(faults, fmt.Sprintf("event %s passes %s without %s that its gate needs: %v", event.ID.Short(), event.Phase, judge.Wants, verdict.Refusal))
		case verdict.To != "" && verdict.To != event.To:
			faults = append(faults, fmt.Sprintf("event %s goes to %s, though its gate leads to %s", event.ID.Short(), event.To, verdict.To))
		}
	})
	return faults, cmp.Or(err, unread)
}

// formatOf says whose rules a story is held to: those of the format that it was approved in, so that history which passed still does.
func (a *auditor) formatOf(state story.State) int {
	if a.Strict {
		return story.Format
	}
	return state.Approval.Format
}
