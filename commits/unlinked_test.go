package commits

import (
	"strings"
	"testing"
)

func TestUnlinked(t *testing.T) {
	for given, want := range map[string]string{
		"ask @bob and @org/team":             "ask @·bob and @·org/team",
		"Closes #1, see !2, GH-3 and a/b#4":  "Cl·oses #·1, see !·2, GH-·3 and a/b#·4",
		"fixed: https://host/a/b/issues/7":   "f·ixed: https://host/a/b/issues/7",
		"Resolves SHOP-4":                    "Re·solves SHOP-4",
		"#1#2":                               "#·1#·2",
		"me@example.com fixes it in C# now!": "me@example.com fixes it in C# now!",
	} {
		if got := strings.ReplaceAll(Unlinked(given), joiner, "·"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestQuoteClosesNoIssue(t *testing.T) {
	if got, want := strings.ReplaceAll(Quote("Fixes #1, closes !2"), joiner, "·"), "> F·ixes #1, cl·oses !2\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
