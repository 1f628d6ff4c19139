package story_test

import (
	"fmt"
	"strings"
	"testing"

	"gitpf/internal/story"
	"gitpf/internal/testkit"
)

func TestWhatMayBeCited(t *testing.T) {
	readme := story.Citable{Path: "README.md", Changed: []int{7}}
	test := story.Citable{Path: "a/up_test.go", Rank: story.TestCode, Changed: []int{3}, Code: []int{3}, Writes: true}
	code := story.Citable{Path: "a/up.go", Rank: story.ProductCode, Changed: []int{4, 5, 6}, Code: []int{5, 6}, Writes: true}
	cut := story.Citable{Path: "a/cut.go", Rank: story.ProductCode, Changed: []int{8, 9}, Code: []int{8, 9}}
	logo := story.Citable{Path: "logo.png", Rank: story.ProductCode}
	for _, c := range []struct {
		change story.Citables
		said   string
		want   bool
	}{
		{story.Citables{readme}, "README.md:7", true},
		{story.Citables{readme}, "README.md:1", false},
		{story.Citables{readme}, "README.md", false},
		{story.Citables{readme, logo}, "logo.png is sharp", true},
		{story.Citables{readme, cut}, "README.md:7", true},
		{story.Citables{readme, test}, "README.md:7", false},
		{story.Citables{readme, test}, "up_test.go#L3", true},
		{story.Citables{test, code}, "a/up_test.go:3", false},
		{story.Citables{logo, code}, "logo.png", false},
		{story.Citables{code}, "a/up.go:4", false},
		{story.Citables{code}, "(up.go:1-5)", true},
		{story.Citables{code}, "b/up.go:5", false},
		{story.Citables{code, cut}, "cut.go:9", true},
	} {
		accepted := false
		for _, place := range c.change.Mentions(c.said) {
			accepted = accepted || c.change.Weightiest().Has(place)
		}
		testkit.Equal(t, fmt.Sprintf("%q in %v", c.said, c.change), accepted, c.want)
	}
}

func TestWhoWithdrawsARejection(t *testing.T) {
	const ann, bob = "Ann <ann@example.com>", "Bob <bob@example.com>"
	host := &story.HostReview{Pull: 1, Review: "1", Login: "ann"}
	for name, c := range map[string]struct {
		rejection, approval story.Event
		stands              bool
	}{
		"the same person":        {story.Event{By: ann}, story.Event{By: "A. <ANN@example.com>"}, false},
		"another person":         {story.Event{By: ann}, story.Event{By: bob}, true},
		"the same session":       {story.Event{By: ann, Session: "1"}, story.Event{By: ann, Session: "1"}, false},
		"another session":        {story.Event{By: ann, Session: "1"}, story.Event{By: ann, Session: "2"}, true},
		"the agent's person":     {story.Event{By: ann, Session: "1"}, story.Event{By: ann}, false},
		"the person's agent":     {story.Event{By: ann}, story.Event{By: ann, Session: "1"}, true},
		"the same login":         {story.Event{By: "ann", Host: host}, story.Event{By: "ann", Host: host}, false},
		"a login's namesake":     {story.Event{By: "ann", Host: host}, story.Event{By: "ann"}, true},
		"the gate's, over tests": {story.Event{By: ann, Evidence: &story.Evidence{Tests: &story.Tests{Failed: 1}}}, story.Event{By: bob}, false},
	} {
		c.rejection.Verdict, c.approval.Verdict = story.Rejected, story.Approved
		state := story.State{Events: []story.Event{c.rejection}}
		testkit.Equal(t, name, len(state.Objections(c.approval)) == 1, c.stands)
	}
}

func TestNoUnlikeTestIsSuggested(t *testing.T) {
	proof := &story.Tested{Tests: []story.OwnTest{{Name: "TestBadParcels"}, {Name: "TestExpressDoubles"}}}
	state := story.State{
		Card:   story.Card{Acceptance: []string{"Express costs double", "It is logged"}},
		Events: []story.Event{{Content: &story.Content{}, Evidence: &story.Evidence{Report: &story.Report{Proof: proof}}}},
	}
	_, suggested, _ := strings.Cut(state.ApproveWith("$a.go:1"), " at ")
	testkit.Equal(t, "the command", suggested, `\$a.go:1" --met '1 TestExpressDoubles' --met '2 TEST-OR-PATH:LINE'`)
}
