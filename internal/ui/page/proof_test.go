package page

import (
	"strings"
	"testing"

	"gitpf/internal/report"
	"gitpf/internal/story"
	"gitpf/internal/testkit"
)

func provedStory() report.Story {
	excerpt := func(text string) story.Excerpt {
		return story.Excerpt{Stretch: story.Stretch{Path: "upload.test.js", First: 9, Last: 9}, Text: []string{text}}
	}
	tested := &story.Tested{
		Tests: []story.OwnTest{{Name: "gives <b>up</b>", WithoutChange: story.FailsWithout}},
		Lines: story.Lines{Changed: 2, Run: 1}, Unrun: []story.Stretch{{Path: "upload.js", First: 3, Last: 3}},
		Expectations: []story.Expectation{{Test: "shows the tries", Old: excerpt("equal(html, '<s>1</s>')"), New: excerpt("equal(html, '<s>3</s>')")}},
		KnockOuts:    story.KnockOuts{Noticed: 1},
	}
	for _, name := range strings.Fields("first second third fourth fifth sixth") {
		tested.Tests = append(tested.Tests, story.OwnTest{Name: "sends the " + name, WithoutChange: story.PassesWithout})
	}
	file := report.File{ChangedFile: story.ChangedFile{Path: "upload.js"}, Unrun: true, Lines: []report.Line{
		{Old: 1, New: 1, Text: "function upload(send) {"}, {New: 2, Text: "  if (send()) return"}, {New: 3, Text: "  backoff()", Unrun: true},
	}}
	return report.Story{
		Description: "Try again", Run: &story.Tests{Named: true, Passed: 214, Known: []string{"resumes"}, Flaky: []string{"times out"}},
		Change: &report.Change{Source: report.OnBranch, Verify: &story.Report{Proof: tested}, Files: []report.File{file}},
	}
}

func TestThePageLeadsWithTheProof(t *testing.T) {
	s := provedStory()
	page, err := Story(s)
	testkit.NoError(t, err)
	requireCounts(t, page, map[string]int{" unrun\"": 1, "backoff()</code><i>not run": 1, "<b>up": 0, "<s>": 0})
	lead, _, _ := strings.Cut(string(page), "What was asked")
	requireCounts(t, []byte(lead), map[string]int{
		"gives &lt;b&gt;up": 1, "&lt;s&gt;1": 1, "&lt;s&gt;3": 1, "resumes": 1, "times out": 1, "upload.js:3": 1, "sends the first": 1, "sends the sixth": 1,
	})

	s.Change.Verify.Proof = nil
	page, err = Story(s)
	testkit.NoError(t, err)
	requireCounts(t, page, map[string]int{"Proof": 0, "214": 0})
}
