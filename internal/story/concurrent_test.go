package story_test

import (
	"maps"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"gitpf/gitstate"
	"gitpf/internal/story"
	"gitpf/internal/testkit"
)

type eventSet map[gitstate.OID]bool

// team is clones of one story. It keeps its own account of who had seen what, apart from the fold's.
type team struct {
	t      rapid.TB
	store  gitstate.Store
	clones []story.State
	events []story.Event
	// upTo holds the events that an entry is or follows.
	upTo map[gitstate.OID]eventSet
}

func newTeam(t rapid.TB, clones int) *team {
	m := &team{t: t, store: newStore(), clones: []story.State{{ID: id}}, upTo: map[gitstate.OID]eventSet{"": {}}}
	m.write(0, startEvent("Retry"))
	m.clones = slices.Repeat(m.clones, clones)
	return m
}

func (m *team) load(tip gitstate.OID) story.State {
	state, err := story.LoadAt(m.store, id, tip)
	testkit.NoError(m.t, err)
	return state
}

// write also holds the stored summary against a fresh fold. Each event has content of its own, so that two approvals differ.
func (m *team) write(clone int, event story.Event) {
	own := *content
	own.Tree = gitstate.OID(strconv.Itoa(1000+len(m.events))) + own.Tree[4:]
	before := m.clones[clone]
	event.Phase, event.Content = before.Phase, &own
	after, err := story.Write(m.store, before, event)
	testkit.NoError(m.t, err)
	m.upTo[after.Tip] = maps.Clone(m.upTo[before.Tip])
	m.upTo[after.Tip][after.Tip] = true
	m.clones[clone], m.events = m.load(after.Tip), append(m.events, after.Last())

	entry, err := m.store.Read(after.Tip)
	testkit.NoError(m.t, err)
	stored, err := story.Summarize(newStore(), gitstate.Tip{Ref: story.Ref(id), ID: entry.ID, Message: entry.Message})
	if folded := m.clones[clone].Summary(); err != nil || !reflect.DeepEqual(stored, folded) {
		m.t.Fatalf("stored %+v, %v\nfolded %+v", stored, err, folded)
	}
}

func (m *team) join(ours, theirs gitstate.OID) gitstate.OID {
	if ours == theirs {
		return ours
	}
	joined, err := m.store.Write(gitstate.Entry{Parents: []gitstate.OID{ours, theirs}, Message: "join\n", Payload: []byte(gitstate.JoinPayload)})
	testkit.NoError(m.t, err)
	m.upTo[joined] = maps.Clone(m.upTo[ours])
	maps.Copy(m.upTo[joined], m.upTo[theirs])
	return joined
}

func (m *team) joinAll(clones []story.State) story.State {
	tip := clones[0].Tip
	for _, clone := range clones[1:] {
		tip = m.join(tip, clone.Tip)
	}
	return m.load(tip)
}

func (m *team) follows(later, earlier story.Event) bool {
	return later.ID != earlier.ID && m.upTo[later.ID][earlier.ID]
}

// drawTeam lets clones write any events, and join each other's, in any order.
func drawTeam(t *rapid.T, finishing bool) *team {
	m := newTeam(t, rapid.IntRange(2, 5).Draw(t, "clones"))
	anyClone := rapid.IntRange(0, len(m.clones)-1)
	for range rapid.IntRange(4, 30).Draw(t, "steps") {
		clone := anyClone.Draw(t, "clone")
		if rapid.IntRange(0, 2).Draw(t, "joins") == 2 {
			m.clones[clone] = m.load(m.join(m.clones[clone].Tip, m.clones[anyClone.Draw(t, "other")].Tip))
		} else if event := drawEvent(t, m.clones[clone]); finishing || event.Kind != story.Finished {
			m.write(clone, event)
		}
	}
	return m
}

// bare leaves out what tells one shape of joins from another.
func bare(state story.State) story.State {
	state.Tip = ""
	return state
}

func TestTheShapeOfTheJoinsChangesNothingAndLosesNoEvent(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := drawTeam(t, true)
		one, other := m.joinAll(m.clones), m.joinAll(rapid.Permutation(m.clones).Draw(t, "order"))
		if !reflect.DeepEqual(bare(one), bare(other)) {
			t.Fatalf("one order gives %+v\nanother %+v", one, other)
		}
		folded := eventSet{}
		for _, event := range one.Events {
			folded[event.ID] = true
			for earlier := range m.upTo[event.ID] {
				if !folded[earlier] {
					t.Fatalf("%s is folded before %s, which it follows", event.ID, earlier)
				}
			}
		}
		if len(one.Events) != len(m.events) || len(folded) != len(m.events) {
			t.Fatalf("%d events are folded, of %d written", len(one.Events), len(m.events))
		}
	})
}

func TestAnApprovalCountsOnlyIfItFollowsEveryRejection(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := drawTeam(t, false)
		state, rejections := m.joinAll(m.clones), 0
		for _, event := range m.events {
			if event.Verdict != story.Rejected {
				continue
			}
			if rejections++; state.Approval != nil && !m.follows(*state.Approval, event) {
				t.Fatalf("the approval %s holds, though it had not seen the rejection %s", state.Approval.ID, event.ID)
			}
		}
		if state.Rejections != rejections {
			t.Fatalf("got %d rejections, want %d", state.Rejections, rejections)
		}
	})
}

func TestOfConcurrentMovesTheEarlierPhaseWins(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := drawTeam(t, false)
		want := len(tdd.Phases)
		for clone := range m.clones {
			to := rapid.IntRange(0, len(tdd.Phases)-1).Draw(t, "to")
			m.write(clone, story.Event{Kind: story.Moved, To: tdd.Phases[to].Name, Evidence: &story.Evidence{}})
			want = min(want, to)
		}
		if state := m.joinAll(m.clones); state.Status != story.Open || state.Phase != tdd.Phases[want].Name {
			t.Fatalf("the story is %s in %s, want open in %s", state.Status, state.Phase, tdd.Phases[want].Name)
		}
	})
}

func TestAStoryEndsAsItsFinisherSawIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := drawTeam(t, false)
		m.write(0, story.Event{Kind: story.Finished, Landing: &story.Landing{Mode: story.Merge}})
		want := m.clones[0]
		m.write(1, story.Event{Kind: story.Judged, Verdict: story.Rejected, To: "green"})
		got := m.joinAll(m.clones)
		if got.Status != story.Done || !reflect.DeepEqual(got.Summary(), want.Summary()) || !reflect.DeepEqual(got.Approval, want.Approval) {
			t.Fatalf("got %+v with %+v\nwant %+v with %+v", got.Summary(), got.Approval, want.Summary(), want.Approval)
		}
	})
}

func TestConcurrentWork(t *testing.T) {
	move := func(to string) story.Event {
		return story.Event{Kind: story.Moved, To: to, Evidence: &story.Evidence{}}
	}
	approve := story.Event{Kind: story.Judged, Verdict: story.Approved, To: "finish"}
	reject := story.Event{Kind: story.Judged, Verdict: story.Rejected, To: "green"}
	review := move("review")
	for name, c := range map[string]struct {
		ours, theirs []story.Event
		status       story.Status
		phase        string
		approved     bool
	}{
		"a rejection beats an approval":   {[]story.Event{review, approve}, []story.Event{review, reject}, story.Open, "green", false},
		"also once it has been reworked":  {[]story.Event{review, approve}, []story.Event{review, reject, review}, story.Open, "review", false},
		"an approval of the rework holds": {[]story.Event{review, reject, review, approve}, nil, story.Open, "finish", true},
		"two approvals agree":             {[]story.Event{review, approve}, []story.Event{review, approve}, story.Open, "finish", true},
		"a review ahead ends an approval": {[]story.Event{review, approve}, []story.Event{review}, story.Open, "review", false},
		"abandoning beats a move":         {[]story.Event{review}, []story.Event{{Kind: story.WasDropped}}, story.Abandoned, "review", false},
	} {
		t.Run(name, func(t *testing.T) {
			m := newTeam(t, 2)
			for clone, events := range [][]story.Event{c.ours, c.theirs} {
				for _, event := range events {
					m.write(clone, event)
				}
			}
			state := m.joinAll(m.clones)
			if state.Status != c.status || state.Phase != c.phase || (state.Approval != nil) != c.approved {
				t.Fatalf("the story is %s in %s, with the approval %v", state.Status, state.Phase, state.Approval)
			}
			// What was settled stays so, whatever comes next.
			m.clones[0] = state
			m.write(0, move("finish"))
		})
	}
}
