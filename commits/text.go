package commits

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"gitpf/internal/secret"
)

const (
	quoteWidth    = 70
	quoteMaxLines = 12
	// lookalikeDash reads as a hyphen but matches no search for one.
	lookalikeDash = "\u2011"
)

// Defuse keeps users' text from being a Pf- trailer, matching a search for one,
// or ending the message early as a "---" or scissors line would.
func Defuse(text string) string {
	var out strings.Builder
	for line := range strings.Lines(replacePrefixDash(text, lookalikeDash)) {
		if len(ParseTrailers(line)) > 0 {
			line = line[:len(TrailerPrefix)-1] + lookalikeDash + line[len(TrailerPrefix):]
		}
		if strings.HasPrefix(line, "---") || strings.Contains(line, "-- >8 --") {
			out.WriteString("> ")
		}
		out.WriteString(line)
	}
	return out.String()
}

// Inline makes one defused line of users' text, at most limit characters long.
func Inline(text string, limit int) string {
	return replacePrefixDash(Shorten(text, limit), lookalikeDash)
}

// Shorten folds text onto one line and cuts it to limit characters.
func Shorten(text string, limit int) string {
	runes := []rune(strings.Join(words(text), " "))
	if len(runes) > limit {
		// A secret that is cut short can no longer be recognised.
		runes = []rune(secret.Mask(string(runes)))
	}
	if len(runes) > limit {
		return strings.TrimSpace(string(runes[:limit-1])) + "…"
	}
	return string(runes)
}

// Quote returns the start of users' text as a defused, wrapped block quotation that closes no issue.
// It masks secrets first, since wrapping would take them apart.
func Quote(text string) string {
	var lines []string
	for paragraph := range strings.Lines(replacePrefixDash(Unclosing(strings.TrimSpace(secret.Mask(text))), lookalikeDash)) {
		lines = append(lines, wrap(paragraph)...)
		if len(lines) > quoteMaxLines {
			lines = append(lines[:quoteMaxLines], "…")
			break
		}
	}
	var quoted strings.Builder
	for _, line := range lines {
		quoted.WriteString(strings.TrimSpace("> "+line) + "\n")
	}
	return quoted.String()
}

func wrap(paragraph string) []string {
	lines := []string{""}
	for _, word := range words(paragraph) {
		word = Shorten(word, quoteWidth)
		last := &lines[len(lines)-1]
		switch {
		case *last == "":
			*last = word
		case utf8.RuneCountInString(*last+word) < quoteWidth:
			*last += " " + word
		default:
			lines = append(lines, word)
		}
	}
	return lines
}

// words leaves out what would steer the terminal of who runs git log: controls, and overrides of the writing direction.
func words(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || r >= '\u202a' && unicode.Is(unicode.Bidi_Control, r)
	})
}

// replacePrefixDash replaces the dash of each "Pf-" that starts a trailer's key,
// in any letter case. A name such as pf-dev or PF-12 with no colon after it stays.
func replacePrefixDash(text, dash string) string {
	var out strings.Builder
	written := 0
	for i := 2; i < len(text); i++ {
		if text[i] != '-' || !strings.EqualFold(text[i-2:i], "pf") {
			continue
		}
		const longestKey = 40
		key := text[i+1 : min(len(text), i+1+longestKey)]
		afterKey := strings.TrimLeftFunc(key, func(r rune) bool { return r == '-' || unicode.IsLetter(r) || unicode.IsDigit(r) })
		if text[i-2:i] == "Pf" || afterKey == "" && len(key) == longestKey || strings.HasPrefix(strings.TrimSpace(afterKey), ":") {
			out.WriteString(text[written:i] + dash)
			written = i + 1
		}
	}
	return out.String() + text[written:]
}
