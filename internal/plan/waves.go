package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"gitpf/internal/story"
)

// Schedule says when each planned story can start.
type Schedule struct {
	// Stories wait for nothing. They are also wave 1.
	Stories []Candidate `json:"stories"`
	Waves   []Wave      `json:"waves"`
	// Blocked are in no wave until someone changes the plan.
	Blocked []Candidate `json:"blocked"`
	Cycles  [][]string  `json:"cycles"`
}

// Wave holds stories that can run side by side, the most urgent first.
type Wave struct {
	Number  int         `json:"wave"`
	Stories []Candidate `json:"stories"`
}

// Candidate is a planned story. Its epic is filled in also where only its id names it.
type Candidate struct {
	story.Summary
	WaitsFor []string `json:"waits_for,omitempty"`
	// NeedsContext means that start refuses it until its epic has context.
	NeedsContext bool   `json:"needs_context,omitempty"`
	Reason       string `json:"reason,omitempty"`
}

// node is something unfinished: a story, an epic, or the nameless step at which
// an epic's stories wait for other epics, which keeps the edges linear in number.
type node struct {
	name            string
	story           *story.Summary
	needs, neededBy []*node
	// waiting counts the needs that have no wave yet.
	waiting int
	// wave is the one in which it ends.
	wave   int
	faults []string
	walk   int
}

func (n *node) need(other *node) {
	n.needs, other.neededBy, n.waiting = append(n.needs, other), append(other.neededBy, n), n.waiting+1
}

func (n *node) stuck() bool { return n.waiting > 0 || len(n.faults) > 0 }

// firstStuck returns a need that will never be met, or nil.
func (n *node) firstStuck() *node {
	if at := slices.IndexFunc(n.needs, (*node).stuck); at >= 0 {
		return n.needs[at]
	}
	return nil
}

// Schedule orders the planned stories of one epic, or with nil of all.
func (r Roadmap) Schedule(only *Section) Schedule {
	nodes := r.graph()
	assignWaves(nodes)
	schedule := Schedule{Stories: []Candidate{}, Waves: []Wave{}, Blocked: []Candidate{}}
	wanted := slices.DeleteFunc(nodes, func(n *node) bool {
		return n.story == nil || n.story.Status != story.Planned || only != nil && r.SectionOf(n.story) != only
	})
	waves := map[int][]Candidate{}
	for _, n := range wanted {
		if candidate := r.candidate(n); n.stuck() {
			schedule.Blocked = append(schedule.Blocked, candidate)
		} else {
			waves[n.wave] = append(waves[n.wave], candidate)
		}
	}
	for _, number := range slices.Sorted(maps.Keys(waves)) {
		slices.SortStableFunc(waves[number], func(a, b Candidate) int {
			return strings.Compare(cmp.Or(a.Priority, "P2"), cmp.Or(b.Priority, "P2"))
		})
		schedule.Waves = append(schedule.Waves, Wave{Number: number, Stories: waves[number]})
	}
	schedule.Stories, schedule.Cycles = append(schedule.Stories, waves[1]...), rings(wanted)
	return schedule
}

func (r Roadmap) graph() []*node {
	var nodes []*node
	add := func(n *node) *node {
		nodes = append(nodes, n)
		return n
	}
	named, ofStory := map[string]*story.Summary{}, map[*story.Summary]*node{}
	for i := range r.stories {
		s := &r.stories[i]
		if named[s.Story] = s; s.Status == story.Planned || s.Status == story.Open {
			ofStory[s] = add(&node{name: s.Story, story: s})
		}
	}
	wait := func(n *node, s *story.Summary) {
		if ofStory[s] != nil {
			n.need(ofStory[s])
		} else if s.Status != story.Done {
			n.faults = append(n.faults, fmt.Sprintf("story %s is %s", s.Story, s.Status))
		}
	}
	ends, gates := map[*Section]*node{}, map[*Section]*node{}
	for _, section := range r.Sections {
		ends[section], gates[section] = add(&node{name: section.String()}), add(&node{})
		for _, member := range section.Members {
			if member.Status != story.Abandoned {
				wait(ends[section], member)
			}
		}
	}
	for _, section := range r.Sections {
		gate := gates[section]
		if section.Status != story.Open && section.Status != "" {
			gate.faults = append(gate.faults, fmt.Sprintf("its %s is %s", section, section.Status))
		}
		for _, id := range r.Unfinished(section.Group) {
			if obstacle := r.Obstacle(id); obstacle != "" {
				gate.faults = append(gate.faults, obstacle)
			} else {
				gate.need(ends[r.Section(id)])
			}
		}
	}
	for s, n := range ofStory {
		if s.Status != story.Planned {
			continue
		}
		for _, id := range s.DependsOn {
			if needed := named[id]; needed != nil {
				wait(n, needed)
			} else {
				n.faults = append(n.faults, fmt.Sprintf("story %s is unknown", id))
			}
		}
		if gate := gates[r.SectionOf(s)]; gate != nil {
			n.need(gate)
		}
	}
	return nodes
}

// assignWaves puts a story one wave after the last thing that it needs. Open stories run in the first.
func assignWaves(nodes []*node) {
	for queue := slices.DeleteFunc(slices.Clone(nodes), (*node).stuck); len(queue) > 0; queue = queue[1:] {
		n := queue[0]
		if n.story != nil {
			n.wave++
		}
		for _, later := range n.neededBy {
			if later.wave, later.waiting = max(later.wave, n.wave), later.waiting-1; !later.stuck() {
				queue = append(queue, later)
			}
		}
	}
}

func (r Roadmap) candidate(n *node) Candidate {
	c := Candidate{Summary: *n.story}
	if section := r.SectionOf(n.story); section != nil {
		c.Epic, c.NeedsContext = section.ID, section.Status == story.Open && section.LacksContext()
	}
	faults, stuck := slices.Clone(n.faults), ""
	for _, need := range n.needs {
		direct := []*node{need}
		if need.name == "" {
			direct, faults = need.needs, append(faults, need.faults...)
		}
		for _, other := range direct {
			if c.WaitsFor = append(c.WaitsFor, other.name); stuck == "" && other.stuck() {
				stuck = other.name + " is blocked"
			}
		}
	}
	c.Reason = cmp.Or(strings.Join(faults, "; "), stuck)
	return c
}

// rings follows what holds each story up, and names the cycles that it meets.
func rings(from []*node) [][]string {
	found := [][]string{}
	for i, n := range from {
		for ; n != nil && n.walk == 0; n = n.firstStuck() {
			n.walk = i + 1
		}
		if n == nil || n.walk != i+1 {
			continue
		}
		var ring []string
		for at := n; at != n || ring == nil; at = at.firstStuck() {
			if at.name != "" {
				ring = append(ring, at.name)
			}
		}
		found = append(found, append(ring, ring[0]))
	}
	return found
}
