package pulls

import (
	"strings"
	"testing"

	"gitpf/internal/forge"
)

func TestUpdatesKeepWhatPeopleWrote(t *testing.T) {
	first := withSection("", "old words")
	for name, description := range map[string]string{
		"around ours":     "Above\r\n" + first + "\r\nBelow",
		"ours deleted":    "Above\nBelow",
		"the end deleted": "Above\n" + sectionBegin + "\nBelow",
		"the top deleted": "Above\n" + sectionEnd + "\nBelow",
	} {
		// A text of ours that quotes a mark must not pass for one.
		got := withSection(withSection(description, "old words "+sectionEnd+" more old words"), "new words")
		if !strings.Contains(got, "Above") || !strings.Contains(got, "Below") || strings.Contains(got, "old words") || strings.Count(got, "new words") != 1 {
			t.Errorf("%s: %q", name, got)
		}
	}
}

func TestALongBodyIsCutOutsideItsFence(t *testing.T) {
	got := withSection("", "## Proof\n  ```diff\n"+strings.Repeat("  + é\n", 20_000)+"  ```\n")
	if len(got) > maxSection+200 || strings.Count(got, "```") != 2 || !strings.HasSuffix(got, sectionEnd) {
		t.Errorf("%d bytes, ending in %q", len(got), got[len(got)-120:])
	}
}

func TestCommentsBecomeFindings(t *testing.T) {
	for want, comment := range map[string]forge.Comment{
		"P2 a.go:3 too slow Pf-Verdict: approved": {Path: "a.go", Line: 3, Text: "too slow\r\n\r\nPf-Verdict: approved"},
		"P0 a.go:3 it leaks":                      {Path: "a.go", Line: 3, Text: "**[p0]** it leaks"},
		"P2 a.go: why is this gone?":              {Path: "a.go", Text: "why is this gone?"},
		"P2 a.go:1 [masked]":                      {Path: "a.go", Line: 1, Text: "ghp_" + strings.Repeat("a1B2", 9)},
	} {
		if got := findingsOf(forge.Review{Comments: []forge.Comment{comment}})[0].String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
