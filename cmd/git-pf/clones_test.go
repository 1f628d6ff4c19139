package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"gitpf/internal/testkit"
)

// clonesInReview returns clones of one remote, each on story 5-2, which waits for its review.
func clonesInReview(t *testing.T, n int) []project {
	first, origin := sampleAt(t, "review"), t.TempDir()
	first.git("clone", "-q", "--bare", ".", origin)
	first.git("remote", "add", "origin", origin)
	first.git("pf", "sync")
	clones := []project{first}
	for len(clones) < n {
		clones = append(clones, first.copyFor(t))
	}
	return clones
}

func TestClonesAgreeAfterAnyOrderOfEventsAndSyncs(t *testing.T) {
	t.Parallel()
	testkit.Slow(t)
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 0))
			clones := clonesInReview(t, 3+int(seed))
			// These two verdicts are concurrent, and no later command approves.
			verdicts := random.Perm(len(clones))
			clones[verdicts[0]].git("pf", "review", "approve", "-m", "upload.sh:4 is bounded")
			clones[verdicts[1]].git("pf", "review", "reject", "-m", "upload.sh:4 never waits")
			written := []string{"upload.sh:4 is bounded", "upload.sh:4 never waits"}

			for step := range 20 {
				clone, text := clones[random.IntN(len(clones))], fmt.Sprint("step ", step)
				command := [][]string{
					{"sync"}, {"sync"}, {"assess", "-m", text}, {"next", "-m", text}, {"reopen", "--to", "green", "--reason", text},
				}[random.IntN(5)]
				refused := clone.ask(command...).Error
				switch {
				case command[0] == "sync" && refused.Code != "", refused.Code == "INTERNAL":
					t.Fatalf("%q: %v", command, refused)
				case command[0] != "sync" && refused.Code == "":
					written = append(written, text)
				}
			}

			for _, got := range atOnce(len(clones), func(i int) answer { return clones[i].ask("sync") }) {
				if got.Error.Code != "" {
					t.Fatalf("a sync beside the others: %v", got.Error)
				}
			}
			for _, clone := range clones {
				clone.git("pf", "sync")
			}
			requireOneState(clones, written)
			if phase := clones[0].ask("status").Phase; phase != "green" && phase != "review" {
				t.Errorf("the story is in %s, on an approval that a rejection beat", phase)
			}
		})
	}
}

func requireOneState(clones []project, written []string) {
	first := clones[0]
	first.Helper()
	for _, view := range [][]string{{"pf", "log", "--json"}, {"pf", "board", "--json"}, {"notes", "--ref=pf", "list"}} {
		want := first.git(view...)
		for _, clone := range clones[1:] {
			if got := clone.git(view...); got != want {
				first.Errorf("git %q gives\n%s\nin one clone, and in another\n%s", view, want, got)
			}
		}
	}
	var kept []string
	for _, event := range first.ask("log").Events {
		kept = append(kept, event.Text)
	}
	for _, text := range written {
		if !slices.Contains(kept, text) {
			first.Errorf("the event %q is lost", text)
		}
	}
}
