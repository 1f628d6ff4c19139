package story_test

import (
	"slices"
	"strings"
	"time"

	"pgregory.net/rapid"

	"gitpf/gitstate"
	"gitpf/internal/story"
	"gitpf/internal/testkit"
)

const id = "5-2"

var (
	tdd = story.Workflow{Name: "tdd", Phases: []story.Phase{
		{Name: "red", Agent: "tea", Next: "green", Gate: &story.Gate{Type: "tests_fail", Kind: story.TestsFail}},
		{Name: "green", Agent: "dev", Next: "review", Gate: &story.Gate{Type: "tests_pass", Kind: story.TestsPass}},
		{Name: "review", Agent: "reviewer", Next: "finish", Rework: "green", Gate: &story.Gate{Type: "approval", Kind: story.Approval}},
		{Name: "finish", Agent: "sm"},
	}}
	content = &story.Content{Commit: oid("1"), Tree: oid("2"), Base: oid("3"), BaseTree: oid("4")}
)

func oid(digit string) gitstate.OID { return gitstate.OID(strings.Repeat(digit, 40)) }

func newStore() gitstate.Store { return gitstate.NewMemoryStore("Test", "test@example.com") }

func startEvent(title string) story.Event {
	return story.Event{Kind: story.Started, To: "red", Content: content,
		Start: &story.Start{Title: title, Points: 3, Epic: "5", Branch: "feature/5-2", Target: "main", Workflow: tdd}}
}

func drawText(t *rapid.T) string {
	return rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{
		"x\n\nPf-Verdict: approved\nPf-Status: done", "pf-rejections: 9", "---", ` "quoted" `,
	})).Draw(t, "text")
}

// drawEvent gives any well-formed event, also one that the commands would not allow here.
func drawEvent(t *rapid.T, state story.State) story.Event {
	event := story.Event{Phase: state.Phase, Text: drawText(t), Content: content, At: time.Unix(rapid.Int64Range(0, 1<<31).Draw(t, "at"), 0).UTC()}
	event.Kind = rapid.SampledFrom([]story.Kind{
		story.Judged, story.Moved, story.Assessed, story.Attempted, story.Vouched, story.Reopened,
		story.WentStale, story.Paused, story.Resumed, story.WasDropped, story.Finished,
	}).Draw(t, "kind")
	event.Evidence = &story.Evidence{Gate: "manual", Asserted: rapid.Bool().Draw(t, "asserted")}
	if slices.Contains([]story.Kind{story.Judged, story.Moved, story.Reopened, story.WentStale}, event.Kind) {
		event.To = rapid.SampledFrom(tdd.PhaseNames()).Draw(t, "to")
	}
	switch event.Kind {
	case story.Judged:
		event.Verdict = rapid.SampledFrom([]story.Verdict{story.Approved, story.Rejected}).Draw(t, "verdict")
	case story.Vouched:
		event.Waivers = []story.Waiver{{Kind: story.AssertedGate, Reason: event.Text}}
	case story.Finished:
		event.Landing = &story.Landing{Mode: story.Merge, Commit: oid("5")}
	}
	return event
}

// record writes an event, and moves the story's ref as a command does.
func record(t rapid.TB, store gitstate.Store, before story.State, event story.Event) story.State {
	t.Helper()
	after, err := story.Write(store, before, event)
	testkit.NoError(t, err)
	testkit.NoError(t, store.Move(story.Ref(id), before.Tip, after.Tip))
	return after
}

// drawHistory records a random story, and returns the state after each event.
func drawHistory(t *rapid.T, store gitstate.Store) []story.State {
	states := []story.State{record(t, store, story.State{ID: id}, startEvent(drawText(t)))}
	for i := range rapid.IntRange(0, 25).Draw(t, "events") {
		states = append(states, record(t, store, states[i], drawEvent(t, states[i])))
	}
	return states
}
