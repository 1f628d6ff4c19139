package story

import "slices"

// settleStart picks the start that holds where two clones started one planned story:
// the one that was finished, or else the first. The work on the others stays in the
// log, and counts for nothing. It returns the story's workflow.
func settleStart(nodes []node) Workflow {
	starts := slices.DeleteFunc(slices.Clone(nodes), func(n node) bool { return n.Kind != Started || n.Start == nil })
	if len(starts) == 0 {
		return Workflow{}
	}
	winner := starts[0]
	if at := slices.IndexFunc(nodes, func(n node) bool { return n.Kind == Finished }); at >= 0 && !nodes[at].follows(winner) {
		winner = starts[max(0, slices.IndexFunc(starts, nodes[at].follows))]
	}
	rivals := slices.DeleteFunc(starts, func(n node) bool { return !n.concurrentWith(winner) })
	for _, n := range nodes {
		onRival := slices.ContainsFunc(rivals, func(rival node) bool { return n.bit == rival.bit || n.follows(rival) })
		n.void = onRival && !n.follows(winner) && !n.Kind.plans()
	}
	return winner.Start.Workflow
}

// plans reports whether an event of this kind may come before the start.
func (k Kind) plans() bool {
	return slices.Contains([]Kind{Added, Edited, Imported, Replanned, Tasked, Checkpointed, Decided, Consulted, Renamed, Redacted}, k)
}
