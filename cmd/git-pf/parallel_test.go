package main

import (
	"fmt"
	"sync"
	"testing"

	"gitpf/internal/testkit"
)

func atOnce(n int, call func(i int) answer) []answer {
	answers := make([]answer, n)
	var group sync.WaitGroup
	for i := range n {
		group.Go(func() { answers[i] = call(i) })
	}
	group.Wait()
	return answers
}

func TestParallelAssessmentsAreAllKept(t *testing.T) {
	t.Parallel()
	testkit.Slow(t)
	p := sampleAt(t, "red")
	text := func(i int) string { return fmt.Sprint("assessment ", i) }
	answers := atOnce(40, func(i int) answer { return p.ask("assess", "-m", text(i)) })

	kept := map[string]int{}
	for _, event := range p.ask("log").Events {
		kept[event.Text]++
	}
	for i, got := range answers {
		if got.Error.Code != "" || kept[text(i)] != 1 {
			t.Errorf("%s is kept %d times; refusal: %v", text(i), kept[text(i)], got.Error)
		}
	}
	p.requireSound("HEAD", "red")
}

func TestOneOfParallelNextCallsMovesTheStory(t *testing.T) {
	t.Parallel()
	p := sampleAt(t, "red")
	p.check(honestSteps()[stepIndex("red")].commit(p.run, p.dir))

	moved := 0
	for _, got := range atOnce(8, func(int) answer { return p.ask("next", "-m", "One failing test") }) {
		switch {
		case got.Error.Code == "":
			moved++
		// A call that starts late finds the story in green, where the tests fail.
		case got.Error.Code != "STORY_MOVED" && got.Error.Code != "TESTS_FAILING" || got.Error.Fix == "":
			t.Errorf("unexpected refusal: %v", got.Error)
		}
	}
	if moved != 1 {
		t.Errorf("%d calls moved the story, want 1", moved)
	}
	p.requireSound("HEAD", "red", "green")
}

func TestParallelTasksAreAllKept(t *testing.T) {
	t.Parallel()
	p := sampleAt(t, "red")
	const writers = 20
	for i, got := range atOnce(writers, func(i int) answer { return p.ask("task", "add", fmt.Sprint("task ", i)) }) {
		if got.Error.Code != "" {
			t.Errorf("task %d: %v", i, got.Error)
		}
	}
	ids, texts := map[string]bool{}, map[string]bool{}
	for _, task := range p.ask("task", "list").Tasks {
		ids[task.ID], texts[task.Text] = true, true
	}
	if len(ids) != writers || len(texts) != writers {
		t.Errorf("%d writers left %d ids and %d texts", writers, len(ids), len(texts))
	}
}
