package stubs

import (
	"slices"
	"strings"

	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

var logOnly = rule{
	Rule:     review.Rule{ID: "log-only", Check: checkName, Summary: "A function only logs what it should do.", Fix: "Do the work that the message reports."},
	function: judgeLogOnly,
}

// judgeLogOnly finds a function that reports work instead of doing it.
func judgeLogOnly(s subject) verdict {
	const mostMessages = 4
	b := s.does
	logs := b.logs > 0 && b.idle() || b.work > 0 && s.rehearses()
	if !logs || b.throws || b.decisions > 0 || b.result.state || b.result.refuses || s.mayDoNothing() {
		return verdict{}
	}
	verb := s.verb()
	v := verdict{says: "only logs", unlessOverridden: s.owner != ""}
	// A verb of effect outweighs its object: sendReport is no reporter.
	speaks := outputWords.In(s.name) && (!effectVerbs.Has(verb) || verb == "write" || verb == "run" || verb == "add")
	// Nor does a word of output excuse a check that answers: validateHeader is no printer.
	speaks = speaks && (!computeVerbs.Has(verb) || !b.returns || !s.takesInput())
	switch {
	case speaks || s.isListener() && !s.isEventHandler() || aboutLogging.In(s.doc+" "+s.ownerDoc):
	case s.isRoute():
		if !s.isProbe() && !outputWords.In(s.route()) {
			v.severity = review.BlockIf(s.writes())
		}
	case s.isEventHandler(), s.isJob(), jobHeader.In(s.header) && !strings.Contains(s.header, "Listener") && !strings.Contains(s.header, "receiver"):
		v.severity = review.Block
	case s.attribute || s.isHook() || b.identity:
	case b.logs > mostMessages && !s.takesInput() && !s.announcesJob():
		// So much fixed text is what the function is for.
	case effectVerbs.Has(verb):
		if !entryPoints.Has(s.name) && !strings.EqualFold(s.name, "write") || s.name == "perform" {
			v.severity = review.Block
		}
	case s.takesInput() && s.announcesJob():
		v.severity = review.Block
	case isWorkVerb(verb) && b.result.fixed() && !s.Has(syntax.Commands) && verb != "render" && verb != "format":
		if b.returns || s.Has(syntax.LastIsResult) || verb == "validate" || verb == "verify" {
			v.severity = review.Block
		}
	}
	if v.found() && speakerWords.In(s.owner) {
		// A type that only prints is a printer. Beside methods that work, this one may be a stub.
		if s.ownerIsIdle() || !effectVerbs.Has(verb) {
			return verdict{}
		}
		v.severity = review.Warn
	}
	explained := v.found() && s.hasOwnWords() && !s.code(s.body).claim(verb)
	if explained && slices.ContainsFunc(s.comments(), func(r remark) bool { return assertiveSentence.In(r.prose()) }) {
		return verdict{}
	} else if explained || v.found() && rehearsalWords.In(s.name) {
		v.severity = review.Warn
	}
	return v
}

// announcesJob reports whether a message claims what the name promises: "Recalling" in recallBatch.
func (s subject) announcesJob() bool {
	verb := s.verb()
	return verb != "" && !idleVerbs.Has(verb) && (s.code(s.body).claim(verb) || strings.Contains(strings.ToLower(s.text(s.body)), "would "+verb))
}

// rehearses reports whether loops and branches only tell what they would do.
func (s subject) rehearses() bool {
	return !s.isLong() && slices.ContainsFunc(s.code(s.body), func(t token) bool { return t.kind == quoted && terms.FirstWord(t.text) == "would" }) && s.promisesEffect() && !rehearsalWords.In(s.text(s.whole)) && s.onlyAcknowledges()
}

const (
	speakerWords terms.List   = `log logger logging console stdout terminal printer reporter debug dry dev verbose print tracing`
	aboutLogging terms.Phrase = `^\W*(\w+ )?(logs?|prints?|shows?|displays?|reports?)\b|\b(to|on) (the )?(console|log|stdout|terminal)|\binstead of\b|\bdevelopment\b`
	// idleVerbs: each names something that is done by doing nothing.
	idleVerbs      terms.List = `skip wait abort keep omit reject deny miss note record track observe`
	rehearsalWords terms.List = `dry preview plan`
)
