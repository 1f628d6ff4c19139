package commits

import (
	"slices"
	"strings"
)

const scissors = " ------------------------ >8 ------------------------"

// Draft is a message file as git hands it to a hook, with comments still in it.
type Draft struct {
	// Text is the message up to its last line that is no comment.
	Text string
	// Subject is the first line that is neither blank nor a comment.
	Subject string
	// subjectAt is where Subject stands in Text.
	subjectAt int
	tail      string
}

// ParseDraft reads a message file. isComment is asked only about lines that
// start with punctuation, since finding git's comment character takes a process.
func ParseDraft(file string, isComment func(line string) bool) Draft {
	file = strings.TrimPrefix(file, "\ufeff")
	var draft Draft
	offset, end := 0, 0
	for line := range strings.Lines(file) {
		offset += len(line)
		trimmed := strings.TrimSpace(line)
		if trimmed == "" {
			continue
		}
		if strings.ContainsRune("!\"#$%&'()*+,./:;<=>?@[\\]^_`{|}~-", rune(line[0])) && isComment(line) {
			if strings.HasSuffix(trimmed, scissors) {
				break
			}
			continue
		}
		if draft.Subject == "" {
			draft.Subject, draft.subjectAt = trimmed, offset-len(line)+strings.Index(line, trimmed)
		}
		end = offset
	}
	draft.Text, draft.tail = file[:end], file[end:]
	return draft
}

// WithScope gives the scope to a conventional subject that has none, and changes no other byte.
func (d Draft) WithScope(scope string) Draft {
	subject, err := ParseSubject(d.Subject)
	if err != nil || subject.Scope != "" || !slices.Contains(Types(), subject.Type) {
		return d
	}
	at := strings.IndexAny(d.Subject, "!:")
	scoped := d.Subject[:at] + "(" + scope + ")" + d.Subject[at:]
	d.Text, d.Subject = d.Text[:d.subjectAt]+scoped+d.Text[d.subjectAt+len(d.Subject):], scoped
	return d
}

// WithTrailers returns the file with those trailers added whose keys it lacks.
// An empty message stays empty, so that it still aborts the commit.
func (d Draft) WithTrailers(wanted Trailers) string {
	present := ParseTrailers(d.Text)
	var missing Trailers
	for _, trailer := range wanted {
		if present.Get(trailer.Key) == "" {
			missing = append(missing, trailer)
		}
	}
	if d.Subject == "" || len(missing) == 0 {
		return d.Text + d.tail
	}
	text := strings.TrimRight(d.Text, "\r\n") + "\n"
	if !endsInTrailers(text) {
		text += "\n"
	}
	return text + missing.String() + d.tail
}

func endsInTrailers(text string) bool {
	text = strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n"))
	start := strings.LastIndex(text, "\n\n")
	if start < 0 {
		return false
	}
	for line := range strings.Lines(text[start+2:]) {
		key, _, found := strings.Cut(line, ": ")
		if !found || strings.ContainsAny(key, " \t") {
			return false
		}
	}
	return true
}
