package story

import (
	"cmp"
	"fmt"
	"maps"
	"math/big"
	"math/bits"
	"slices"

	"gitpf/gitstate"
)

// Knowing each event's ancestors takes memory that grows with the square of this.
const maxJoinedEvents = 20_000

// node is an event of a ledger in which clones have been joined.
type node struct {
	*Event
	// bit is this event's place in the sets; ancestors leaves joins out.
	bit       int
	ancestors *big.Int
}

func (n node) follows(other node) bool { return n.ancestors.Bit(other.bit) == 1 }

func (n node) concurrentWith(other node) bool {
	return n.bit != other.bit && !n.follows(other) && !other.follows(n)
}

// linearize puts the events of joined clones, given parents first, in the order in
// which they are folded, and drops the joins. The order depends on neither clocks nor
// on who joined what, and an event that follows all the others leaves their order alone.
func linearize(events []Event) ([]Event, error) {
	if !slices.ContainsFunc(events, func(e Event) bool { return e.Kind == Joined || len(e.Parents) > 1 }) {
		return events, nil
	}
	nodes, err := relate(events)
	if err != nil || len(nodes) == 0 {
		return nil, cmp.Or(err, fmt.Errorf("it does not begin with a %s event", Started))
	}
	workflow, open := settleStart(nodes), nodes
	voidRepeats(nodes)
	// Done is final: the story ends as its finisher saw it, and all else comes too late.
	if at := slices.IndexFunc(nodes, func(n node) bool { return n.Kind == Finished && !n.void }); at >= 0 {
		finish := nodes[at]
		open = nodes[:gather(nodes, finish, finish.follows)]
	}
	// A start restates the card, so planning that it did not see must come after it.
	if at := slices.IndexFunc(open, func(n node) bool { return n.Kind == Started && !n.void }); at >= 0 {
		gather(open, open[at], open[at].follows)
	}
	for _, stretch := range stretches(open) {
		overrule(stretch)
		dispute(stretch)
		if winner, found := winningMove(stretch, workflow); found && winner.Kind != Started {
			gather(stretch, winner, func(n node) bool { return !n.follows(winner) })
		}
	}
	ordered := make([]Event, len(nodes))
	for i, n := range nodes {
		ordered[i] = *n.Event
	}
	return ordered, nil
}

// gather puts the pivot after the nodes that go before it and ahead of the rest, and returns its place.
func gather(nodes []node, pivot node, goesBefore func(node) bool) int {
	var before, after []node
	for _, n := range nodes {
		switch {
		case n.bit == pivot.bit:
		case goesBefore(n):
			before = append(before, n)
		default:
			after = append(after, n)
		}
	}
	copy(nodes, slices.Concat(before, []node{pivot}, after))
	return len(before)
}

// stretches cuts wherever the clones were in step: no event is concurrent with one of another stretch.
func stretches(nodes []node) [][]node {
	var cut [][]node
	end, knownToAll := len(nodes), new(big.Int).Not(new(big.Int))
	for i, n := range slices.Backward(nodes) {
		if size(knownToAll.And(knownToAll, n.ancestors)) == i {
			cut, end = append(cut, nodes[i:end]), i
		}
	}
	return cut
}

// overrule marks the approvals that were given while another clone sent the story back.
func overrule(nodes []node) {
	back := slices.DeleteFunc(slices.Clone(nodes), func(n node) bool { return n.void || !n.goesBack() })
	for _, n := range nodes {
		n.overruled = n.Kind == Judged && n.Verdict == Approved && slices.ContainsFunc(back, n.concurrentWith)
	}
}

// dispute marks the answers that differ, of those that no later answer has replaced.
func dispute(nodes []node) {
	type answer struct {
		node
		text string
	}
	standing, replaced := map[string][]answer{}, map[string]*big.Int{}
	for _, n := range slices.Backward(nodes) {
		if n.void {
			continue
		}
		for _, outcome := range n.Outcomes {
			known := cmp.Or(replaced[outcome.Key], new(big.Int))
			if outcome.Status == Done && known.Bit(n.bit) == 0 {
				standing[outcome.Key] = append(standing[outcome.Key], answer{n, outcome.Answer})
			}
			replaced[outcome.Key] = known.Or(known, n.ancestors)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(standing)) {
		answers := standing[key]
		if slices.ContainsFunc(answers, func(a answer) bool { return a.text != answers[0].text }) {
			for _, a := range answers {
				a.disputed = append(slices.Clip(a.disputed), key)
			}
		}
	}
}

func size(set *big.Int) (members int) {
	for _, word := range set.Bits() {
		members += bits.OnesCount(uint(word))
	}
	return members
}

// relate finds each event's ancestors, and sorts by their number, then by id.
func relate(events []Event) ([]node, error) {
	if len(events) > maxJoinedEvents {
		return nil, fmt.Errorf("it has over %d events, and joins", maxJoinedEvents)
	}
	var nodes []node
	upTo := map[gitstate.OID]*big.Int{}
	counts := map[int]int{}
	for bit, event := range events {
		ancestors := new(big.Int)
		for _, parent := range event.Parents {
			if upTo[parent] == nil {
				return nil, fmt.Errorf("event %s lacks a parent", event.ID.Short())
			}
			ancestors.Or(ancestors, upTo[parent])
		}
		event.disputed = nil
		if upTo[event.Stored()] = ancestors; event.Kind == Joined {
			continue
		}
		upTo[event.Stored()] = new(big.Int).SetBit(ancestors, bit, 1)
		counts[bit] = size(ancestors)
		nodes = append(nodes, node{Event: &event, bit: bit, ancestors: ancestors})
	}
	slices.SortFunc(nodes, func(a, b node) int { return cmp.Or(counts[a.bit]-counts[b.bit], cmp.Compare(a.ID, b.ID)) })
	return nodes, nil
}

// winningMove picks among the moves that no other came after. Doubt closes the
// gate: abandoning wins, then the earlier phase, then a rejection.
func winningMove(nodes []node, workflow Workflow) (winner node, found bool) {
	moves := slices.DeleteFunc(slices.Clone(nodes), func(n node) bool { return n.overruled || n.void || n.To == "" && n.Kind != WasDropped })
	if len(moves) == 0 {
		return node{}, false
	}
	superseded := new(big.Int)
	for _, move := range moves {
		superseded.Or(superseded, move.ancestors)
	}
	moves = slices.DeleteFunc(moves, func(n node) bool { return superseded.Bit(n.bit) == 1 })
	rank := func(n node) int {
		// Abandoning has no phase, and so the index -1.
		rank := 2 * workflow.Index(n.To)
		if n.Verdict != Rejected {
			rank++
		}
		return rank
	}
	return slices.MinFunc(moves, func(a, b node) int { return cmp.Or(rank(a)-rank(b), cmp.Compare(a.ID, b.ID)) }), true
}

func (e Event) goesBack() bool {
	return e.Verdict == Rejected || e.Kind == Reopened || e.Kind == WentStale || e.Kind == WasDropped
}
