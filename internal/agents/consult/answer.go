package consult

import (
	"slices"
	"strings"

	"gitpf/internal/lazy"
	"gitpf/internal/story"
	"gitpf/internal/text"
)

// A label starts a line, perhaps as a heading, in a list or in bold. A colon, a dash or the line's end follows.
var label = lazy.Regexp(`(?i)^[\s#>*_+\d.)-]*(?:my |key )?(recommendations?|rationale|reasoning|risks?|watch[ -]out(?:[ -]for)?|confidence)(?: level)?` +
	`[*_ \t]*(?:(?::|[–—-]\s)(?:[*_]+(?:\s|$))?(.*)|$)`)

const maxPart = 4000

// readAnswer takes the last answer that has a recommendation, since a program may echo the brief or think aloud.
func readAnswer(said string) story.Consultation {
	var recommendation, rationale, risks, confidence []string
	var part *[]string
	fenced := false
	for line := range strings.Lines(text.Decode([]byte(said))) {
		line = strings.TrimRight(line, " \t\r\n")
		// A fence that opens before any label is round the whole answer.
		if strings.HasPrefix(strings.TrimSpace(line), "```") {
			if part == nil || part == &confidence {
				continue
			}
			fenced = !fenced
		}
		if found := label.FindStringSubmatch(line); found != nil && !fenced {
			switch word := strings.ToLower(found[1]); {
			case strings.HasPrefix(word, "rec"):
				if recommendation != nil {
					recommendation, rationale, risks, confidence = nil, nil, nil, nil
				}
				part = &recommendation
			case word == "rationale", word == "reasoning":
				part = &rationale
			case word == "confidence":
				part = &confidence
			default:
				part = &risks
			}
			line = strings.TrimSpace(found[2])
		}
		if part != nil {
			*part = append(*part, line)
		}
	}
	return story.Consultation{Recommendation: joined(recommendation), Rationale: joined(rationale), Risks: joined(risks), Confidence: level(joined(confidence))}
}

func joined(lines []string) string {
	text := strings.TrimSpace(strings.Join(lines, "\n"))
	if strings.Count(text, "```")%2 == 1 {
		text = strings.TrimSpace(strings.TrimSuffix(text, "```"))
	}
	if len(text) > maxPart {
		return strings.ToValidUTF8(text[:maxPart], "") + "…"
	}
	return text
}

// level is the first of high, medium and low that the text does not deny, or "".
func level(text string) string {
	denied := false
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return r < 'a' || r > 'z' }) {
		if !denied && slices.Contains([]string{"high", "medium", "low"}, word) {
			return word
		}
		denied = word == "not" || denied && slices.Contains([]string{"very", "so", "that", "too"}, word)
	}
	return ""
}
