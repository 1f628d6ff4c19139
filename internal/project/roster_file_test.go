package project

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"gitpf/internal/story"
)

func TestTheRosterFileFindsEachKeyOfEachStory(t *testing.T) {
	for _, count := range []int{0, 1, 2, 300} {
		var board []story.Summary
		want := map[Key][]string{"": nil, Named("s"): nil, "zz": nil}
		for i := range count {
			// Some keys begin others, and some lines are longer than a read.
			summary := story.Summary{Story: fmt.Sprint("S-", i), Branch: strings.Repeat("b", 1+i%7*100), Status: story.Open, Shared: i%3 == 0}
			board = append(board, summary)
			for _, key := range keysOf(summary) {
				want[key] = append(want[key], summary.Story)
			}
		}
		text := "stamp\n" + drawRoster(board, nil) + rosterEnd
		file, whole := readRoster(strings.NewReader(text), int64(len(text)), "stamp\n")
		if _, cutIsWhole := readRoster(strings.NewReader(text), int64(len(text)-1), "stamp\n"); !whole || cutIsWhole {
			t.Fatalf("whole: %v, and cut short: %v", whole, cutIsWhole)
		}
		for key, ids := range want {
			var got []string
			for _, id := range file.from(key + keyEnd) {
				got = append(got, id)
			}
			if slices.Sort(ids); !slices.Equal(got, ids) {
				t.Errorf("of %d stories, %.20q finds %q, want %q", count, key, got, ids)
			}
		}
	}
}
