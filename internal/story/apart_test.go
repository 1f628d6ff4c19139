package story_test

import (
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"gitpf/gitstate"
	"gitpf/internal/story"
	"gitpf/verify"
)

// apart gives two clones of a planned story. Each has some events of its own, so that either may be folded first.
func apart(t *rapid.T, added story.Event) *team {
	m := &team{t: t, store: newStore(), clones: []story.State{{ID: id}}, upTo: map[gitstate.OID]eventSet{"": {}}}
	added.Kind = story.Added
	m.write(0, added)
	m.clones = slices.Repeat(m.clones, 2)
	for i, clone := range rapid.SliceOfN(rapid.IntRange(0, 1), 0, 4).Draw(t, "others") {
		m.write(clone, story.Event{Kind: story.Decided, Text: strconv.Itoa(i)})
	}
	return m
}

func TestTwoClonesEditsOfOneListBothHold(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := apart(t, story.Event{Card: &story.Card{Title: "Retry", Acceptance: []string{"kept", "removed"}}})
		for clone, list := range [][]string{{"kept", "mine"}, {"kept", "removed", "theirs"}} {
			m.write(clone, m.clones[clone].Edit(story.Event{Kind: story.Edited}, story.Card{Acceptance: list}, []story.Field{story.AcceptanceField}))
		}
		if got := slices.Sorted(slices.Values(m.joinAll(m.clones).Card.Acceptance)); !slices.Equal(got, []string{"kept", "mine", "theirs"}) {
			t.Fatalf("the criteria are %q", got)
		}
	})
}

func TestAStartKeepsThePlanningThatItDidNotSee(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := apart(t, story.Event{Card: &story.Card{Title: "Retry"}})
		m.write(0, startEvent("Retry"))
		planned := story.Event{Kind: story.Replanned, Plan: &story.Plan{Files: []string{"a.go"}, MustHaves: &verify.MustHaves{}}}
		m.write(1, m.clones[1].Edit(planned, story.Card{Points: 8}, []story.Field{story.PointsField}))
		if got := m.joinAll(m.clones); got.Status != story.Open || got.Points != 8 || got.MustHaves == nil || !slices.Contains(got.Scope, "a.go") {
			t.Fatalf("the story is %s with %+v", got.Status, got.Start)
		}
	})
}

func TestADecisionIsMadeOnlyWhenAllItsLastAnswersAgree(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := apart(t, story.Event{Card: &story.Card{Title: "Retry"}, Checkpoints: []story.Checkpoint{{Item: story.Item{Key: "c"}, Type: story.Decision}}})
		answer := func(clone int, text string) {
			m.write(clone, story.Event{Kind: story.Checkpointed, Text: strconv.Itoa(clone), Outcomes: []story.Outcome{{Key: "c", Status: story.Done, Answer: text}}})
		}
		answers := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "c"}), 2, 5).Draw(t, "answers")
		m.clones = slices.Repeat(m.clones, 3)[:len(answers)]
		for clone, text := range answers {
			answer(clone, text)
		}
		m.clones[0] = m.joinAll(m.clones)
		agreed := len(slices.Compact(slices.Clone(answers))) == 1
		if got := m.clones[0].Checkpoint("c"); got.IsOpen() == agreed {
			t.Fatalf("after %q the checkpoint is %+v", answers, got)
		}
		answer(0, "b")
		if got := m.joinAll(m.clones).Checkpoint("c"); got.IsOpen() || got.Answer != "b" {
			t.Fatalf("after an answer that saw the others the checkpoint is %+v", got)
		}
	})
}

func TestAnswersThatDifferLeaveACheckpointOpen(t *testing.T) {
	answer := func(status story.Status, text string, issues ...story.Task) story.Event {
		return story.Event{Kind: story.Checkpointed, Tasks: issues, Outcomes: []story.Outcome{{Key: "c", Status: status, Answer: text}}}
	}
	for _, c := range []struct {
		kind    story.CheckpointType
		answers []story.Event
		want    story.Status
	}{
		{story.Decision, []story.Event{answer(story.Done, "a"), answer(story.Done, "b")}, story.Open},
		{story.Decision, []story.Event{answer(story.Done, "a"), answer(story.Done, "a")}, story.Done},
		{story.HumanVerify, []story.Event{answer(story.Done, "approved"), answer(story.Open, "blank", story.Task{Item: story.Item{Key: "t"}})}, story.Open},
	} {
		rapid.Check(t, func(t *rapid.T) {
			m := apart(t, story.Event{Card: &story.Card{Title: "Retry"}, Checkpoints: []story.Checkpoint{{Item: story.Item{Key: "c"}, Type: c.kind}}})
			for clone, event := range c.answers {
				m.write(clone, event)
			}
			if got := m.joinAll(m.clones).Checkpoint("c"); got.Status != c.want {
				t.Fatalf("the checkpoint is %+v, want it %s", got, c.want)
			}
		})
	}
}
