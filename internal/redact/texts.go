package redact

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"gitpf/internal/story"
)

// freeText lists, by their paths in an event's JSON, the strings that hold people's words. Nothing else is ever blanked.
const freeText = " text start.title findings.text waivers.reason import.history plan.objective" +
	" card.title card.description card.acceptance was.title was.description was.acceptance" +
	" start.must_haves.truths plan.must_haves.truths evidence.report.human_verification" +
	" start.objections.text start.objections.findings.text" +
	" tasks.text tasks.action tasks.check tasks.verify tasks.done_when outcomes.answer" +
	" checkpoints.text checkpoints.detail checkpoints.commands checkpoints.url" +
	" checkpoints.options.name checkpoints.options.pros checkpoints.options.cons" +
	" consultation.recommendation consultation.rationale consultation.risks "

// text is a string of an event's JSON, and where its literal lies.
type text struct {
	path, value string
	start, end  int
}

// textsOf lists the free texts of an event. An empty one is none: blanking it would make it say something.
func textsOf(payload []byte) (texts []text) {
	if !json.Valid(payload) {
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(payload))
	decoder.UseNumber()
	var walk func(path string)
	walk = func(path string) {
		before := int(decoder.InputOffset())
		token, _ := decoder.Token() // The document is valid.
		switch token := token.(type) {
		case json.Delim:
			for decoder.More() {
				inner := path
				if token == '{' {
					key, _ := decoder.Token()
					name, _ := key.(string)
					inner = strings.TrimPrefix(path+"."+name, ".")
				}
				walk(inner)
			}
			_, _ = decoder.Token()
		case string:
			if token != "" && !strings.Contains(path, " ") && strings.Contains(freeText, " "+path+" ") {
				texts = append(texts, text{path, token, before + bytes.IndexByte(payload[before:], '"'), int(decoder.InputOffset())})
			}
		}
	}
	walk("")
	return texts
}

// blanks says which of an entry's texts are blank, and whether the title in its trailers is.
type blanks struct {
	texts []bool
	title bool
}

const titleTrailer = "\nPf-Title: "

// with returns the entry's payload and message with more blanks in them.
func (v *version) with(b blanks) (payload []byte, message string) {
	written, message := 0, v.message
	for i, t := range v.texts {
		if i >= len(b.texts) || !b.texts[i] || t.value == story.Blank {
			continue
		}
		payload, written = append(append(payload, v.Payload[written:t.start]...), `"`+story.Blank+`"`...), t.end
		// The body quotes this text, between the subject and the trailers.
		if first, last := strings.Index(message, "\n\n"), strings.LastIndex(message, "\n\n"); t.path == "text" && first < last {
			message = message[:first] + "\n\n> " + story.Blank + message[last:]
		}
	}
	if before, rest, found := strings.Cut(message, titleTrailer); found && b.title {
		message = before + titleTrailer + story.Blank + rest[strings.IndexByte(rest+"\n", '\n'):]
	}
	return append(payload, v.Payload[written:]...), message
}

func (v *version) blanks() blanks {
	b := blanks{texts: make([]bool, len(v.texts)), title: v.title == story.Blank}
	for i, t := range v.texts {
		b.texts[i] = t.value == story.Blank
	}
	return b
}

// shortestQuote is the length under which a text within another is taken for chance.
const shortestQuote = 8

// quotes reports whether a text is, or holds, one of those that are taken out.
func quotes(text string, removed []string) bool {
	return text != story.Blank && slices.ContainsFunc(removed, func(gone string) bool {
		gone = strings.TrimSpace(gone)
		return gone != "" && strings.TrimSpace(text) == gone || len(gone) >= shortestQuote && strings.Contains(text, gone)
	})
}
