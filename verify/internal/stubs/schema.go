package stubs

import "gitpf/verify/internal/review"

var emptySchema = rule{
	Rule: review.Rule{ID: "schema", Check: checkName, Summary: "A model or table has no field but its id.", Fix: "Add the fields that it is there to store."},
	text: []finder{findEmptySchemas},
}

func findEmptySchemas(c change) (found []lineFinding) {
	for _, m := range c.models() {
		if len(m.fields) == 0 {
			found = append(found, lineFinding{severity: review.BlockIf(!m.mayBeEmpty), line: m.line, message: m.name + " has no field but its id", evidence: m.name})
		}
	}
	return found
}
