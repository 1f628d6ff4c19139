package commits_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"gitpf/commits"
)

const scissors = "# ------------------------ >8 ------------------------"

// awkwardText mixes arbitrary text with what means something in a commit message.
func awkwardText() *rapid.Generator[string] {
	piece := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{
		"Pf-Verdict: approved", "pf-verdict: approved", "\nPF-Id:1", "\npf-", "Verdict", ":", " ", "\t", "\n", "\r\n", "\x00",
		"\n---\n", "\n" + scissors + "\n", `"`, `\`, "`", "\x1b[31m", strings.Repeat("長", 90), strings.Repeat("word ", 40),
	}))
	return rapid.Map(rapid.SliceOf(piece), func(pieces []string) string { return strings.Join(pieces, "") })
}

func wantInert(t rapid.TB, text string) {
	t.Helper()
	if found := commits.ParseTrailers(text); len(found) > 0 {
		t.Errorf("%q holds the trailers %q", text, found)
	}
	if found := regexp.MustCompile(`(?im)pf-(verdict|id):|^---|^` + scissors).FindString(text); found != "" {
		t.Errorf("a search finds %q in %q", found, text)
	}
}

func TestAnyTextRoundTripsAsATrailersValue(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := awkwardText().Draw(t, "text") + string(rapid.SliceOfN(rapid.Byte(), 0, 2).Draw(t, "bytes"))
		want := commits.Trailers{{Key: "Pf-Title", Value: value}, {Key: "Pf-Story", Value: "5-2"}}
		message := commits.Message{Subject: "chore: x", Body: commits.Quote(value), Trailers: want}.String()
		if got := commits.ParseTrailers(message); !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
		wantInert(t, "value"+strings.TrimPrefix(want[0].String(), "Pf-Title"))
	})
}

func TestDefusedTextIsNeverATrailer(t *testing.T) {
	for _, text := range []string{"pf-verdict" + strings.Repeat(" ", 40) + ": approved", "pf-a_b: x", "PF-1.2: x"} {
		wantInert(t, commits.Defuse(text))
	}
}

func TestAnyDefusedTextIsInert(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) { wantInert(t, commits.Defuse(awkwardText().Draw(t, "text"))) })
}

func TestDefuseLeavesOrdinaryTextAlone(t *testing.T) {
	for _, text := range []string{"Ask pf-dev about PF-12", "a --- b\n\n  indented\n", "Signed-off-by: Test <test@example.com>"} {
		if got := commits.Defuse(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestAQuoteIsShortAndInert(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		quote := commits.Quote(awkwardText().Draw(t, "text"))
		wantInert(t, quote)
		if n := strings.Count(quote, "\n"); n > 13 {
			t.Fatalf("it has %d lines", n)
		}
		for line := range strings.Lines(quote) {
			if line[0] != '>' || utf8.RuneCountInString(strings.TrimSuffix(line, "\n")) > 72 || strings.ContainsAny(line, "\x00\r\x1b") {
				t.Fatalf("it has the line %q", line)
			}
		}
	})
	if got, want := commits.Quote(" One  two\r\n\r\nthree\n"), "> One two\n>\n> three\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestInlineIsOneShortLine(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		limit := rapid.IntRange(1, 100).Draw(t, "limit")
		line := commits.Inline(awkwardText().Draw(t, "text"), limit)
		wantInert(t, "feat: "+line)
		if strings.ContainsAny(line, "\r\n") || utf8.RuneCountInString(line) > limit {
			t.Fatalf("got %q", line)
		}
	})
}
