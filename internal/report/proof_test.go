package report

import (
	"slices"
	"testing"

	"gitpf/gitstate"
	"gitpf/internal/story"
	"gitpf/internal/testkit"
)

func TestUnrunLinesAreMarkedOnlyInTheFilesThatWereRun(t *testing.T) {
	repo := testkit.NewRepo(t)
	base := tree(repo, files{"a": lines("one three"), "b": lines("one")})
	proved := tree(repo, files{"a": lines("zero one two three four"), "b": lines("one two")})
	later := tree(repo, files{"b": lines("first second one two")})
	verified := &story.Report{Proof: &story.Tested{Unrun: []story.Stretch{{Path: "a", First: 3, Last: 5}, {Path: "b", First: 2, Last: 2}}}}
	for _, c := range []struct {
		shown, proved gitstate.OID
		want          []string
	}{
		{proved, proved, []string{"a two", "a four", "b two"}},
		{later, proved, []string{"a two", "a four"}},
		{later, "1234567890123456789012345678901234567890", nil},
	} {
		var got []string
		for _, file := range changeOf(t, repo, base, c.shown, Subject{Verify: verified, Proved: c.proved}).Files {
			for _, line := range file.Lines {
				if line.Unrun {
					got = append(got, file.Path+" "+line.Text)
				}
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("marked %q, want %q", got, c.want)
		}
	}
}

func TestARecordedProofIsQuotedFromGit(t *testing.T) {
	repo := testkit.NewRepo(t)
	blob := gitstate.OID(repo.Git("rev-parse", string(tree(repo, files{"a": lines("one two")}))+":a"))
	tested := &story.Tested{Expectations: []story.Expectation{{Old: story.Excerpt{Stretch: story.Stretch{First: 2, Last: 2}, Blob: blob}}}}
	QuoteProof(repo.Open(), story.State{Events: []story.Event{{Content: &story.Content{}, Evidence: &story.Evidence{Report: &story.Report{Proof: tested}}}}})
	if got := tested.Expectations[0].Old.Text; !slices.Equal(got, []string{"two"}) {
		t.Errorf("quoted %q", got)
	}
}
