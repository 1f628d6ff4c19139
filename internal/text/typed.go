package text

import (
	"strings"

	"gitpf/internal/lazy"
)

const noBreakSpaces = "\u00a0\u2007\u202f"

var quotedOrNoBreak = lazy.Regexp(`"[^"\n]*"|\B'[^'\n]*'|[` + noBreakSpaces + `]`)

// Typed puts a plain space for each no-break space, which web pages and keyboards slip in and
// no parser takes for one. Within quotes it may be meant, as in a search, and stays.
func Typed(text string) string {
	if !strings.ContainsAny(text, noBreakSpaces) {
		return text
	}
	return quotedOrNoBreak.ReplaceAllStringFunc(text, func(found string) string {
		if found[0] == '"' || found[0] == '\'' {
			return found
		}
		return " "
	})
}
