package story

import (
	"cmp"
	"fmt"
	"math/big"
	"math/bits"
	"slices"

	"gitpf/gitstate"
)

// Knowing each event's ancestors takes memory that grows with the square of this.
const maxJoinedEvents = 20_000

// node is an event of a ledger in which clones have been joined.
type node struct {
	Event
	// bit is this event's place in the sets; ancestors leaves joins out.
	bit       int
	ancestors *big.Int
}

func (n node) follows(other node) bool { return n.ancestors.Bit(other.bit) == 1 }

func (n node) concurrentWith(other node) bool {
	return n.bit != other.bit && !n.follows(other) && !other.follows(n)
}

// linearize puts the events of joined clones, given parents first, in the order in
// which they are folded, and drops the joins. The order depends on neither clocks
// nor on who joined what, and the move that wins comes after all that it beats.
func linearize(events []Event) ([]Event, error) {
	if !slices.ContainsFunc(events, func(e Event) bool { return e.Kind == Joined || len(e.Parents) > 1 }) {
		return events, nil
	}
	nodes, err := relate(events)
	if err != nil || len(nodes) == 0 || nodes[0].Start == nil {
		return nil, cmp.Or(err, fmt.Errorf("it does not begin with a %s event", Started))
	}
	finish := slices.IndexFunc(nodes, func(n node) bool { return n.Kind == Finished })
	for i, n := range nodes {
		landed := finish >= 0 && nodes[finish].follows(n)
		nodes[i].overruled = n.Verdict == Approved && !landed &&
			slices.ContainsFunc(nodes, func(other node) bool { return other.goesBack() && other.concurrentWith(n) })
	}

	winner := winningMove(nodes)
	place := func(n node) int {
		switch {
		case n.bit == winner.bit:
			return 1
		case n.follows(winner), winner.Kind == Finished && !winner.follows(n):
			return 2
		}
		return 0
	}
	slices.SortStableFunc(nodes, func(a, b node) int { return place(a) - place(b) })
	ordered := make([]Event, len(nodes))
	for i, n := range nodes {
		ordered[i] = n.Event
	}
	return ordered, nil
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
		if upTo[event.ID] = ancestors; event.Kind == Joined {
			continue
		}
		upTo[event.ID] = new(big.Int).SetBit(ancestors, bit, 1)
		for _, word := range ancestors.Bits() {
			counts[bit] += bits.OnesCount(uint(word))
		}
		nodes = append(nodes, node{Event: event, bit: bit, ancestors: ancestors})
	}
	slices.SortFunc(nodes, func(a, b node) int { return cmp.Or(counts[a.bit]-counts[b.bit], cmp.Compare(a.ID, b.ID)) })
	return nodes, nil
}

// winningMove picks among the moves that no other came after. Done is final, and
// otherwise doubt closes the gate: abandoning wins, then the earlier phase, then a rejection.
func winningMove(nodes []node) node {
	if finish := slices.IndexFunc(nodes, func(n node) bool { return n.Kind == Finished }); finish >= 0 {
		return nodes[finish]
	}
	moves := slices.DeleteFunc(slices.Clone(nodes), func(n node) bool { return n.overruled || n.To == "" && n.Kind != WasDropped })
	if len(moves) == 0 {
		return nodes[0]
	}
	superseded := new(big.Int)
	for _, move := range moves {
		superseded.Or(superseded, move.ancestors)
	}
	moves = slices.DeleteFunc(moves, func(n node) bool { return superseded.Bit(n.bit) == 1 })
	rank := func(n node) int {
		// Abandoning has no phase, and so the index -1.
		rank := 2 * nodes[0].Start.Workflow.Index(n.To)
		if n.Verdict != Rejected {
			rank++
		}
		return rank
	}
	return slices.MinFunc(moves, func(a, b node) int { return cmp.Or(rank(a)-rank(b), cmp.Compare(a.ID, b.ID)) })
}

func (e Event) goesBack() bool {
	return e.Verdict == Rejected || e.Kind == Reopened || e.Kind == WentStale || e.Kind == WasDropped
}
