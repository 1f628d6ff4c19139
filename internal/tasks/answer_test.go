package tasks

import (
	"slices"
	"testing"

	"gitpf/internal/story"
)

func TestIssuesIn(t *testing.T) {
	for text, want := range map[string][]string{
		"too slow":                         {"too slow"},
		"too slow\r\n\r\n  no title\r\n":   {"too slow", "no title"},
		"Found:\n1) too\n   slow\n* [ ] b": {"too slow", "b"},
		"-1 is shown\n1.5 s is too long":   {"-1 is shown", "1.5 s is too long"},
		"-\n*":                             nil,
	} {
		if got := issuesIn(text); !slices.Equal(got, want) {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestAutomaticAnswerStops(t *testing.T) {
	options := []story.Option{{ID: "a"}, {ID: "b"}}
	for _, checkpoint := range []story.Checkpoint{
		{Type: story.HumanAction},
		{Type: story.HumanVerify, AlwaysAsk: true},
		{Type: story.Decision, Options: options},
		{Type: story.Decision, Options: options, AutoSelect: "c"},
		{Type: story.Decision, Options: options, AutoSelect: "b", AlwaysAsk: true},
	} {
		if given, possible := automaticAnswer(checkpoint); possible {
			t.Errorf("%+v is answered with %q", checkpoint, given.text)
		}
	}
}
