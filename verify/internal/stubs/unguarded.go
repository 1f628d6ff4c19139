package stubs

import (
	"strings"

	"gitpf/verify/internal/review"
	"gitpf/verify/internal/terms"
)

var bareHandler = rule{
	Rule:     review.Rule{ID: "unguarded-handler", Check: checkName, Summary: "A new route uses its input with no validation or error handling.", Fix: "Check the input, and answer failures with an error status."},
	function: judgeUnguardedHandler,
}

// judgeUnguardedHandler warns of a new route that trusts what it is sent.
func judgeUnguardedHandler(s subject) verdict {
	text := s.header + s.text(s.body)
	// Middleware between the path and the handler may do the checking.
	if !s.added(s.line()) || s.does.idle() || !s.isRoute() || !requestBody.In(text) || carefulCode.In(s.mount+text) || strings.Count(s.mount, ",") > 1 {
		return verdict{}
	}
	return verdict{severity: review.Warn, says: "uses the request's body with no validation or error handling"}
}

const (
	requestBody terms.Pattern = `\b(req|request)\.(body\b|json\b|get_json|form\b|POST\b|data\b|formData)|\br\.(Body|FormValue)|@RequestBody`
	carefulCode terms.Phrase  = `\b(if|try|catch|except|rescue|unless|guard|switch|match|throw|raise|err|next)\b|valid|schema|parse|assert|check|verify|sanit|serializer|abort|_or_404|orfail|orelsethrow`
)
