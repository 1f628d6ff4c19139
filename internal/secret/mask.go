package secret

import (
	"bytes"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
)

// Masked stands where a secret was. It is the same for all, so that no guess can be tested against it.
const Masked = "[masked]"

type span struct{ start, end int }

// find returns the places of a text's secrets in order, with those that overlap joined.
func find(text string, values []string) []span {
	if len(text) < shortest {
		return nil
	}
	var all, joined []span
	for _, s := range shapes {
		all = append(all, s.spans(text)...)
	}
	for _, value := range values {
		for from := 0; ; {
			at := strings.Index(text[from:], value)
			if at < 0 {
				break
			}
			from += at + len(value)
			all = append(all, span{from - len(value), from})
		}
	}
	slices.SortFunc(all, func(a, b span) int { return a.start - b.start })
	for _, next := range all {
		if last := len(joined) - 1; last >= 0 && next.start <= joined[last].end {
			joined[last].end = max(joined[last].end, next.end)
		} else {
			joined = append(joined, next)
		}
	}
	return joined
}

// In lists a text's secrets: tokens, private keys, passwords in URLs, and the
// values of the environment's variables whose names say that they are secret.
func In(text string) (secrets []string) {
	for _, at := range find(text, ownValues()) {
		secrets = append(secrets, text[at.start:at.end])
	}
	return secrets
}

// Mask replaces what In lists. Masking again changes nothing.
func Mask(text string) string { return mask(text, ownValues()) }

func mask(text string, values []string) string {
	found := find(text, values)
	if len(found) == 0 {
		return text
	}
	var out strings.Builder
	written := 0
	for _, at := range found {
		out.WriteString(text[written:at.start] + Masked)
		written = at.end
	}
	// A mask can lay bare the edge of a secret that stood close behind another.
	return mask(out.String()+text[written:], values)
}

// MaskJSON masks each string of a JSON document, and leaves every other byte as it is,
// and also structural fields, and the objects under the keys that are to stay verbatim.
func MaskJSON(document []byte, verbatim ...string) []byte {
	var out bytes.Buffer
	written := 0
	for start := 0; start < len(document); start++ {
		if document[start] != '"' {
			continue
		}
		end := start + 1
		for ; end < len(document) && document[end] != '"'; end++ {
			if document[end] == '\\' {
				end++
			}
		}
		var text string
		if end < len(document) && json.Unmarshal(document[start:end+1], &text) == nil {
			if kept := verbatimLength(text, document[end+1:], slices.Contains(verbatim, text)); kept > 0 {
				end += kept
			} else if masked := Mask(text); masked != text {
				literal, _ := json.Marshal(masked) // A string always encodes.
				out.Write(document[written:start])
				out.Write(literal)
				written = end + 1
			}
		}
		start = end
	}
	if written == 0 {
		return document
	}
	return append(out.Bytes(), document[written:]...)
}

// Fits reports whether stored is text, or text with masks in it. It needs no
// environment, so it holds in a shell or clone that knows other secrets.
func Fits(stored, text string) bool {
	parts := strings.Split(stored, Masked)
	if len(parts) == 1 {
		return stored == text
	}
	rest, fits := strings.CutPrefix(text, parts[0])
	for _, part := range parts[1 : len(parts)-1] {
		if !fits {
			break
		}
		_, rest, fits = strings.Cut(rest, part)
	}
	return fits && strings.HasSuffix(rest, parts[len(parts)-1])
}

// Hides reports whether stored is text with masks over parts that are long enough to be secrets.
func Hides(stored, text string) bool {
	masks := strings.Count(stored, Masked)
	return masks > 0 && len(text) >= len(stored)+masks*(shortest-len(Masked)) && Fits(stored, text)
}

// Unmask returns a stored name as a source file spells it in quotes, or else as it is.
func Unmask(stored, source string) string {
	if !strings.Contains(stored, Masked) {
		return stored
	}
	const quotes = "\"'`"
	name := strings.ReplaceAll(regexp.QuoteMeta(stored), regexp.QuoteMeta(Masked), `[^\n`+quotes+`]+`)
	if quoted, err := regexp.Compile("[" + quotes + "](" + name + ")[" + quotes + "]"); err == nil {
		if found := quoted.FindStringSubmatch(source); found != nil {
			return found[1]
		}
	}
	return stored
}
