package policy

import (
	"slices"
	"strings"

	"gitpf/internal/story"
)

// closingPhase is added where the last phase written cannot be the end.
func closingPhase(w story.Workflow) story.Phase {
	name := "finish"
	for containsFold(w.PhaseNames(), name) {
		name += "-story"
	}
	return story.Phase{Name: name, Agent: "sm"}
}

// fillWaysOut sets the Next and Rework that the file leaves to the order of its phases.
func fillWaysOut(w story.Workflow) {
	for i := range len(w.Phases) - 1 {
		phase := &w.Phases[i]
		following := i + 1
		if phase.Checks(story.Approval) {
			following += reworkLoopLength(w.Phases[following:], phase.Name)
			if phase.Rework == "" {
				phase.Rework = reworkTarget(w.Phases[:i], phase.Name)
			}
		}
		if len(phase.Successors()) == 0 {
			phase.Next = w.Phases[following].Name
		}
	}
}

// reworkLoopLength counts the leading phases that only lead back to the approval.
func reworkLoopLength(after []story.Phase, approval string) int {
	for i, phase := range after[:len(after)-1] {
		if len(phase.Routes) > 0 {
			break
		}
		if phase.Next == approval {
			return i + 1
		}
		if phase.Next != "" && phase.Next != after[i+1].Name {
			break
		}
	}
	return 0
}

func reworkTarget(before []story.Phase, approval string) string {
	for _, phase := range slices.Backward(before) {
		if phase.Checks(story.TestsPass) {
			return phase.Name
		}
	}
	for _, phase := range slices.Backward(before) {
		if !phase.Checks(story.Approval) && !strings.EqualFold(phase.Name, "setup") {
			return phase.Name
		}
	}
	return approval
}

// deadEnd returns a phase that a story can enter but never finish from, or -1.
// It is the last such phase, which is where a loop turns back.
func deadEnd(w story.Workflow) int {
	forward, backward := map[string][]string{}, map[string][]string{}
	for _, phase := range w.Phases {
		forward[phase.Name] = append(phase.Successors(), phase.Rework)
		for _, next := range phase.Successors() {
			backward[next] = append(backward[next], phase.Name)
		}
	}
	entered := reachable(forward, w.Phases[0].Name)
	finishes := reachable(backward, w.Phases[len(w.Phases)-1].Name)
	for i, phase := range slices.Backward(w.Phases) {
		if entered[phase.Name] && !finishes[phase.Name] {
			return i
		}
	}
	return -1
}

func reachable(edges map[string][]string, from string) map[string]bool {
	seen := map[string]bool{}
	for queue := []string{from}; len(queue) > 0; queue = queue[1:] {
		if name := queue[0]; !seen[name] {
			seen[name] = true
			queue = append(queue, edges[name]...)
		}
	}
	return seen
}
