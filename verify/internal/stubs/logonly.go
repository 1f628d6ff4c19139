package stubs

import (
	"slices"
	"strings"

	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
)

var logOnly = rule{
	Rule:     review.Rule{ID: "log-only", Check: checkName, Summary: "A function only logs what it should do.", Fix: "Do the work that the message reports."},
	function: judgeLogOnly,
}

// judgeLogOnly finds a function that reports work instead of doing it.
func judgeLogOnly(s subject) verdict {
	b := s.does
	logs := b.logs > 0 && b.idle() || b.work > 0 && s.rehearses()
	if !logs || b.throws || b.decisions > 0 || b.result.state || b.result.refuses || s.mayDoNothing() {
		return verdict{}
	}
	verb := s.verb()
	v := verdict{says: "only logs", unlessOverridden: s.owner != ""}
	// A verb of effect outweighs its object: sendReport is no reporter.
	speaks := hasWord(s.name, isOutputWord) && (!isEffectVerb(verb) || verb == "write" || verb == "run" || verb == "add")
	switch {
	case speaks || isSpeaker(s.owner) || saysItLogs(s.doc+" "+s.ownerDoc):
	case s.isRoute():
		if !s.isProbe() && !hasWord(s.route(), isOutputWord) {
			v.severity = review.BlockIf(s.writes())
		}
	case s.isEventHandler(), s.isJob(), hasJobHeader(s.header) && !strings.Contains(s.header, "Listener") && !strings.Contains(s.header, "receiver"):
		v.severity = review.Block
	case s.attribute || s.isHook() || b.identity:
	case isEffectVerb(verb):
		generic := len(wordsOf(s.name)) == 1 && (verb == "run" || verb == "execute" || verb == "write")
		v.severity = review.BlockIf(!generic)
	case s.takesInput() && s.announcesJob():
		v.severity = review.Block
	case isWorkVerb(verb) && b.result.fixed() && !s.Has(syntax.Commands) && verb != "render" && verb != "format":
		v.severity = review.BlockIf(b.returns || s.Has(syntax.LastIsResult) || verb == "validate" || verb == "verify")
	}
	return v
}

func isSpeakerWord(word string) bool {
	return listed(word, `log logger logging console stdout terminal printer reporter debug dry dev verbose print tracing`)
}

func saysItLogs(text string) bool {
	return reads(text, `^\W*(\w+ )?(logs?|prints?|shows?|displays?|reports?)\b|\b(to|on) (the )?(console|log|stdout|terminal)|\binstead of\b|\bdevelopment\b`)
}

func isSpeaker(owner string) bool { return hasWord(owner, isSpeakerWord) }

// isIdleVerb names something that is done by doing nothing.
func isIdleVerb(word string) bool {
	return listed(word, `skip wait abort keep omit reject deny miss note record track observe`)
}

// announcesJob reports whether a message claims what the name promises: "Recalling" in recallBatch.
func (s subject) announcesJob() bool {
	verb := s.verb()
	if len(verb) < 3 || isIdleVerb(verb) {
		return false
	}
	stems := []string{verb, verb[:len(verb)-1], verb[:len(verb)-1] + "i", verb + verb[len(verb)-1:]}
	claims := func(word string) bool {
		return slices.ContainsFunc(stems, func(stem string) bool { return word != verb && (word == stem+"ing" || word == stem+"ed") })
	}
	return slices.ContainsFunc(s.code(s.body), func(t token) bool {
		return t.kind == quoted && (hasWord(t.text, claims) || strings.Contains(strings.ToLower(t.text), "would "+verb))
	})
}

func saysWould(text string) bool { return reads(text, "[\"'`]\\W*would \\w") }

func isRehearsalWord(word string) bool { return listed(word, `dry preview plan`) }

// rehearses reports whether loops and branches only tell what they would do.
func (s subject) rehearses() bool {
	return s.body.end-s.body.start <= longestStub && saysWould(s.text(s.body)) && s.promisesEffect() && !hasWord(s.text(s.whole), isRehearsalWord) && s.onlyAcknowledges()
}
