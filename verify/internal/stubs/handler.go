package stubs

import (
	"slices"
	"strings"

	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

// judgeHandler finds a route or an event handler that does nothing.
func judgeHandler(s subject) verdict {
	b := s.does
	if !b.idle() || b.throws || b.decisions > 0 || b.result.refuses || b.result.state || s.mayDoNothing() {
		return verdict{}
	}
	v := verdict{rule: emptyHandler, says: "does nothing", unlessOverridden: s.owner != ""}
	silent := len(s.statements) == 0
	switch {
	case s.isRoute():
		switch {
		case s.isProbe(), b.logs > 0, s.onlyVets(), s.Has(syntax.ActionsRender) && silent && !s.writes(), silent && terms.OneOf(s.name, s.Language.FormActions):
		case b.result.fixed() && slices.ContainsFunc(b.result.strings, isFillerAnswer):
			v.rule, v.severity, v.says = placeholderText, review.Block, "answers with filler text"
		case silent && s.hasOwnWords():
			v.severity = review.Warn
		case silent, b.result.blank() && (b.result.collection || b.result.fields == 0 && !b.result.responds):
			v.severity = review.Block
		case s.writes() && !hasWord(s.route(), isEchoWord) && (b.result.responds || b.result.fields > 0 || b.result.blank()):
			v.severity, v.says = blockIf(!b.result.builds && (b.guards == 0 || !hasWord(s.route(), isComputeVerb))), "reports success and does nothing"
		case b.result.blank():
			v.severity = blockIf(s.takesData())
		}
	case !s.isEventHandler() || b.guards > 0 || !b.result.blank() || b.logs > 0 || b.passes:
	case !b.prevents:
		v.severity = blockIf(!s.hasOwnWords() && !s.fillsRequiredProp())
	case strings.Contains(strings.ToLower(s.name+s.mount), "submit") && (!s.attribute || s.name == "onSubmit"):
		// A form with live fields and no button only keeps Enter from reloading the page.
		v.severity, v.says = blockIf(!s.attribute || hasSubmitButton(s.Text)), "only stops the form from being sent"
	}
	return v
}

// onlyVets reports whether the function refuses bad requests, and leaves the answer to good ones to its caller.
func (s subject) onlyVets() bool {
	b := s.does
	return b.guards > 0 && !b.result.responds && (!b.returns || b.result.blank() && !b.result.collection && (!s.writes() || strings.HasSuffix(s.header, " bool")))
}

func isFillerAnswer(text string) bool {
	return reads(text, `^\W*(placeholder|stub|tbd)\W*$|^(this is a )?placeholder\b|goes here\W*$|lorem ipsum`)
}

func isEchoWord(word string) bool { return listed(word, `echo ping noop`) }

func hasSubmitButton(text string) bool { return reads(text, `type=["']submit|<button>`) }

func readsBody(text string) bool {
	return matches(text, `\b(req|request)\.(body\b|json\b|get_json|form\b|POST\b|data\b|formData)|\br\.(Body|FormValue)|@RequestBody`)
}

func takesCare(text string) bool {
	return reads(text, `\b(if|try|catch|except|rescue|unless|guard|switch|match|throw|raise|err|next)\b|valid|schema|parse|assert|check|verify|sanit|serializer|abort|_or_404|orfail|orelsethrow`)
}

// judgeUnguardedHandler warns of a new route that trusts what it is sent.
func judgeUnguardedHandler(s subject) verdict {
	text := s.header + s.text(s.body)
	// Middleware between the path and the handler may do the checking.
	if !s.added(s.line()) || s.does.idle() || !s.isRoute() || !readsBody(text) || takesCare(s.mount+text) || strings.Count(s.mount, ",") > 1 {
		return verdict{}
	}
	return verdict{rule: bareHandler, severity: review.Warn, says: "uses the request's body with no validation or error handling"}
}
