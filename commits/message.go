package commits

import (
	"strconv"
	"strings"
)

// TrailerPrefix starts the key of every trailer that git pf writes.
const TrailerPrefix = "Pf-"

// Trailer is one "Key: value" line.
type Trailer struct {
	Key   string
	Value string
}

// String writes the trailer on one line. A value that could break the line, or
// match a search for another trailer, is written as a Go string literal.
func (t Trailer) String() string {
	value := t.Value
	quoted := strconv.Quote(value)
	plain := quoted == `"`+value+`"` && value == strings.TrimSpace(value) && Defuse(value) == value
	if !plain {
		value = replacePrefixDash(quoted, `\u002d`)
	}
	return t.Key + ": " + value
}

// Trailers is an ordered list in which keys may repeat.
type Trailers []Trailer

// With appends a trailer, unless its value is empty.
func (ts Trailers) With(key, value string) Trailers {
	if value == "" {
		return ts
	}
	return append(ts, Trailer{key, value})
}

// Get returns the last value of key, or "".
func (ts Trailers) Get(key string) string {
	for i := len(ts) - 1; i >= 0; i-- {
		if strings.EqualFold(ts[i].Key, key) {
			return ts[i].Value
		}
	}
	return ""
}

func (ts Trailers) String() string {
	var text strings.Builder
	for _, trailer := range ts {
		text.WriteString(trailer.String() + "\n")
	}
	return text.String()
}

// ParseTrailers returns every line of a raw message that starts with a Pf- key,
// wherever it stands. That is what an anchored git log --grep finds, and no git
// setting can change it.
func ParseTrailers(message string) Trailers {
	var trailers Trailers
	for line := range strings.Lines(message) {
		if len(line) < len(TrailerPrefix) || !strings.EqualFold(line[:len(TrailerPrefix)], TrailerPrefix) {
			continue
		}
		key, value, found := strings.Cut(line, ":")
		if key = strings.TrimRight(key, " \t"); !found || strings.ContainsAny(key, " \t") {
			continue
		}
		value = strings.TrimSpace(value)
		if unquoted, err := strconv.Unquote(value); err == nil && value[0] == '"' {
			value = unquoted
		}
		trailers = append(trailers, Trailer{key, value})
	}
	return trailers
}

// Message is a commit message to be written. Users' text must have passed
// through Quote, Inline or Defuse before it is put in Subject or Body.
type Message struct {
	Subject  string
	Body     string
	Trailers Trailers
}

func (m Message) String() string {
	text := m.Subject + "\n"
	if body := strings.Trim(m.Body, "\n"); body != "" {
		text += "\n" + body + "\n"
	}
	if len(m.Trailers) > 0 {
		text += "\n" + m.Trailers.String()
	}
	return text
}
