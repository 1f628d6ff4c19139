package story_test

import (
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"gitpf/commits"
	"gitpf/gitstate"
	"gitpf/internal/story"
	"gitpf/internal/testkit"
)

func TestLoadingEqualsFolding(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		store := newStore()
		states := drawHistory(t, store)
		written := states[len(states)-1]
		for i := range written.Events {
			written.Events[i].By = testkit.Author
		}
		folded, err := story.Fold(written.Events)
		testkit.NoError(t, err)
		loaded, err := story.Load(store, id)
		testkit.NoError(t, err)
		if !reflect.DeepEqual(loaded, folded) || !reflect.DeepEqual(loaded.Summary(), written.Summary()) {
			t.Fatalf("loaded %+v\nfolded %+v\nwritten %+v", loaded, folded, written)
		}
	})
}

func TestTheTrailersSumUpTheState(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		store := newStore()
		for _, state := range drawHistory(t, store) {
			entry, err := store.Read(state.Tip)
			testkit.NoError(t, err)
			// An empty store shows that the message alone is read.
			got, err := story.Summarize(newStore(), gitstate.Tip{Ref: story.Ref(id), ID: entry.ID, Message: entry.Message})
			if want := state.Summary(); err != nil || !reflect.DeepEqual(got, want) {
				t.Fatalf("got %+v, %v\nwant %+v", got, err, want)
			}
			got, err = story.Summarize(store, gitstate.Tip{Ref: story.Ref(id), ID: entry.ID, Message: "no trailers\n"})
			if want := state.Summary(); err != nil || !reflect.DeepEqual(got, want) {
				t.Fatalf("without trailers, got %+v, %v\nwant %+v", got, err, want)
			}
		}
	})
}

func TestDoneIsFinal(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		store := newStore()
		states := drawHistory(t, store)
		state := record(t, store, states[len(states)-1], story.Event{Kind: story.Finished, Landing: &story.Landing{Mode: story.Squash}})
		done := state.Summary()
		for range 5 {
			state = record(t, store, state, drawEvent(t, state))
			if got := state.Summary(); got.Status != story.Done || !reflect.DeepEqual(got, done) {
				t.Fatalf("%s turned %+v into %+v", state.Last().Kind, done, got)
			}
		}
	})
}

func TestRejectionsAreCountedAndEndAnApproval(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := 0
		for _, state := range drawHistory(t, newStore()) {
			rejected := state.Last().Verdict == story.Rejected && state.Status != story.Done
			if rejected {
				want++
			}
			if state.Rejections != want || rejected && state.Approval != nil {
				t.Fatalf("got %d rejections and the approval %v, want %d", state.Rejections, state.Approval, want)
			}
		}
	})
}

func TestAnEventsTextNeverBecomesAVerdict(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for _, state := range drawHistory(t, newStore()) {
			event := state.Last()
			for _, message := range []string{story.NoteText(event), story.HandoffMessage(event, commits.Subject{Type: "chore"}, event.Text).String()} {
				if got := commits.ParseTrailers(message).Get(story.VerdictKey); got != string(event.Verdict) {
					t.Fatalf("the verdict of a %s event reads %q in\n%s", event.Kind, got, message)
				}
			}
		}
	})
}

func TestAStorysSteps(t *testing.T) {
	store := newStore()
	state := record(t, store, story.State{ID: id}, startEvent("Retry"))
	for i, c := range []struct {
		event    story.Event
		want     story.Step
		approved bool
	}{
		{story.Event{Kind: story.Attempted}, story.WriteTests, false},
		{story.Event{Kind: story.Attempted}, story.WriteTests, false},
		{story.Event{Kind: story.Attempted}, story.AskPerson, false},
		{story.Event{Kind: story.Resumed}, story.WriteTests, false},
		{story.Event{Kind: story.Moved, To: "green"}, story.PassTests, false},
		{story.Event{Kind: story.Paused}, story.Resume, false},
		{story.Event{Kind: story.Moved, To: "review"}, story.Review, false},
		{story.Event{Kind: story.Judged, Verdict: story.Approved, To: "finish"}, story.Finish, true},
		{story.Event{Kind: story.WentStale, To: "review"}, story.Review, false},
		{story.Event{Kind: story.Judged, Verdict: story.Approved, To: "finish"}, story.Finish, true},
		{story.Event{Kind: story.Reopened, To: "green"}, story.PassTests, false},
		{story.Event{Kind: story.WasDropped}, "", false},
		{story.Event{Kind: story.Reopened, To: "red"}, story.WriteTests, false},
	} {
		c.event.Phase, c.event.Content, c.event.Evidence = state.Phase, content, &story.Evidence{}
		state = record(t, store, state, c.event)
		if got := state.Summary().Step; got != c.want || (state.Approval != nil) != c.approved {
			t.Fatalf("after event %d (%s): step %q and approval %v, want %q and %t", i, c.event.Kind, got, state.Approval, c.want, c.approved)
		}
	}
}
