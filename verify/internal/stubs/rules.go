package stubs

import (
	"cmp"

	"gitpf/verify/internal/review"
)

const checkName = "stubs"

// rules go from what code says of itself to what its text shows. Of two findings that weigh
// the same, a function keeps the earlier rule's, and a line of text the later one's.
var rules = []*rule{
	&notImplemented, &marker, &emptyComponent, &unusedProps, &cannedData, &logOnly, &emptySchema, &thinSchema,
	&emptyHandler, &trivialBody, &droppedError, &placeholderText, &bareHandler, &gutted, &elided,
}

// Rules lists the check's rules.
func Rules() []review.Rule { return review.Listed(rules) }

// rule has any of these ways to look.
type rule struct {
	review.Rule
	// function judges each function that the change touched, and text the file's added lines.
	function func(subject) verdict
	text     []finder
	// since compares with its earlier body a function that shrunk picks out.
	since  func(now subject, before body) verdict
	shrunk func(subject) bool
	// sparesHooks: any subclass excuses a method, which may be there for it to fill.
	sparesHooks bool
	// certain: it rests on more than an idle body, so no name lowers it.
	certain bool
}

type finder func(change) []lineFinding

// verdict is what a rule says of a function. The zero verdict is no finding.
type verdict struct {
	// rule may be left out, for the one that judges.
	rule     *rule
	severity review.Severity
	// line is 0 for the function's first.
	line int
	// says follows the function's title in the message.
	says string
	// unlessOverridden: a subclass that supplies the method excuses it.
	unlessOverridden bool
}

func (v verdict) found() bool { return v.severity != "" }

// subject is a function under judgement.
type subject struct {
	*function
	does body
	// added tells the lines that the change wrote.
	added func(line int) bool
	// nested are the functions inside this one, which answer for their own lines.
	nested spans
	// concrete: its class is taken to be built, whatever its name.
	concrete bool
}

// subjectOf takes a function as if all of it were new.
func subjectOf(f *function) subject {
	return subject{function: f, does: analyze(f), added: func(int) bool { return true }}
}

// judge returns the most telling verdict: the first that blocks, or else the first.
func judge(s subject) verdict {
	if s.isStandIn() {
		return verdict{}
	}
	var first verdict
	for _, r := range rules {
		if r.function == nil {
			continue
		}
		v := r.function(s)
		if v.rule = cmp.Or(v.rule, r); v.severity == review.Block {
			return v
		} else if v.found() && !first.found() {
			first = v
		}
	}
	return first
}

func (s subject) owns(offset int) bool { return !s.nested.hold(offset) }
