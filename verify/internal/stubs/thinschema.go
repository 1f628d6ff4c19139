package stubs

import (
	"strings"

	"gitpf/verify/internal/review"
	"gitpf/verify/internal/terms"
)

var thinSchema = rule{
	Rule: review.Rule{ID: "thin-schema", Check: checkName, Summary: "A model or table has one real field, or only strings.", Fix: "Add the missing fields, and give each its proper type."},
	text: []finder{findThinSchemas},
}

func findThinSchemas(c change) (found []lineFinding) {
	for _, m := range c.models() {
		switch {
		case m.validates, c.strings().hold(m.start):
		case len(m.fields) == 1 && !strings.HasSuffix(strings.ToLower(m.fields[0]), "id") && m.fields[0] != "...":
			found = append(found, lineFinding{severity: review.Warn, line: m.line, message: m.name + " has only one real field", evidence: m.name})
		case m.allText && typedWords.In(strings.Join(m.fields, " ")):
			found = append(found, lineFinding{severity: review.Warn, line: m.line, message: m.name + " keeps every field as a string", evidence: m.name})
		}
	}
	return found
}

// typedWords: each is part of a name that should not be a string.
const typedWords terms.List = `price amount total count quantity qty date at age balance is`
