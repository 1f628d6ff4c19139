package stubs

import "gitpf/verify/internal/review"

func rule(id, summary, fix string) review.Rule {
	return review.Rule{ID: id, Check: "stubs", Summary: summary, Fix: fix}
}

var (
	notImplemented  = rule("not-implemented", "Code says that it is not implemented.", "Implement it, or take it out of this change.")
	trivialBody     = rule("trivial-body", "A function ignores its inputs and returns a constant or nothing.", "Write the body, or say in a comment why doing nothing is right.")
	marker          = rule("marker", "A comment stands in for the work.", "Do what the comment describes, then remove it.")
	logOnly         = rule("log-only", "A function only logs what it should do.", "Do the work that the message reports.")
	cannedData      = rule("canned-data", "Invented data stands in for a query or a calculation.", "Get the data from its real source.")
	placeholderText = rule("placeholder-text", "Users would see filler text.", "Write the real content.")
	emptyComponent  = rule("empty-component", "A component renders nothing.", "Render its content, or remove the component.")
	emptyHandler    = rule("empty-handler", "A route or an event handler does nothing.", "Handle the request or event, or remove the handler.")
	unusedProps     = rule("unused-props", "A component ignores its props.", "Use the props, or remove them.")
	emptySchema     = rule("schema", "A model or table has no field but its id.", "Add the fields that it is there to store.")
	elided          = rule("elided", "A comment says that the rest is unchanged, where the rest should be.", "Put the missing code back.")
	gutted          = rule("gutted", "A working body was replaced by one that does nothing.", "Restore the body, or remove the function and its callers.")
	bareHandler     = rule("unguarded-handler", "A new route uses its input with no validation or error handling.", "Check the input, and answer failures with an error status.")
	thinSchema      = rule("thin-schema", "A model or table has one real field, or only strings.", "Add the missing fields, and give each its proper type.")
)

// Rules lists the check's rules.
func Rules() []review.Rule {
	return []review.Rule{
		notImplemented, trivialBody, marker, logOnly, cannedData, placeholderText, emptyComponent, emptyHandler,
		unusedProps, emptySchema, elided, gutted, bareHandler, thinSchema,
	}
}

// verdict is what a rule says of a function. The zero verdict is no finding.
type verdict struct {
	rule     review.Rule
	severity review.Severity
	// line is 0 for the function's first.
	line int
	// says follows the function's title in the message.
	says string
	// unlessOverridden: a subclass that supplies the method excuses it.
	unlessOverridden bool
}

func (v verdict) found() bool { return v.severity != "" }

func blockIf(sure bool) review.Severity {
	if sure {
		return review.Block
	}
	return review.Warn
}

// subject is a function under judgement.
type subject struct {
	*function
	does body
	// added tells the lines that the change wrote.
	added func(line int) bool
	// nested are the functions inside this one, which answer for their own lines.
	nested spans
}

// judge returns the most telling verdict: the first that blocks, or else the first.
func judge(s subject) verdict {
	if s.isStandIn() {
		return verdict{}
	}
	var first verdict
	for _, apply := range []func(subject) verdict{
		judgeNotImplemented, judgeMarker, judgeComponent, judgeComposable, judgeCannedData, judgeLogOnly, judgeHandler, judgeTrivialBody,
		judgeFiller, judgeUnguardedHandler,
	} {
		if v := apply(s); v.severity == review.Block {
			return v
		} else if !first.found() {
			first = v
		}
	}
	return first
}

func (s subject) owns(offset int) bool { return !s.nested.hold(offset) }
