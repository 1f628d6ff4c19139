package terms

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestLookingUpAgreesWithSplitting(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	some := func(most int) (text string) {
		letters := []string{"a", "a", "b", "_", "é", "…", ".", " ", "\n\t"}
		for range random.IntN(most + 1) {
			text += letters[random.IntN(len(letters))]
		}
		return text
	}
	for range 20_000 {
		text, word := some(10), some(3)
		if got, want := OneOf(word, text), slices.Contains(strings.Fields(text), word); got != want {
			t.Fatalf("OneOf(%q, %q) = %v", word, text, got)
		}
		want := len(slices.DeleteFunc(Names(text), func(name string) bool { return name != word }))
		if got := CountMentions(text, word); got != want || Mentions(text, word) != (want > 0) {
			t.Fatalf("%q has %q %d times, want %d", text, word, got, want)
		}
	}
}

func TestNamesSplitIntoWords(t *testing.T) {
	for name, want := range map[string]string{"parseHTTPBody": "parse http body", "uv__loop_close": "uv loop close", "GET": "get", "Größe2": "größe"} {
		if got := strings.Join(Words(name), " "); got != want {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}
