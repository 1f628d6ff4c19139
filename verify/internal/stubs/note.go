package stubs

import (
	"slices"
	"strings"

	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

// note is a comment that speaks of missing work, with the function that it stands in.
type note struct {
	subject
	at    remark
	prose string
	// What it says. A wish is for more than the job, or gives a reason.
	confessed, tagged, asks, ticketed, shortcut, wish bool
	// kind is the branch that holds it, and label the line that opens that.
	kind  branch
	label int
	// atEnd: nothing but a constant, or the caller's own words, comes after it.
	atEnd bool
	// promises: the function is there to do some work.
	promises bool
}

// weigh says how surely a comment stands in for work, or returns "".
func (s subject) weigh(r remark) review.Severity {
	n, speaks := s.readNote(r)
	switch b := s.does; {
	case !speaks, s.isDeclaration() && !n.confessed:
		return ""
	case b.hollow() && b.guards == 0 && !b.result.refuses:
		return n.weighInHollowBody()
	case n.confessed && !b.idle() && n.onlyAimsHigher():
		if terms.AnyOf(terms.Words(n.prose), "more better") {
			return ""
		}
		return review.Warn
	case n.confessed:
		return review.BlockIf(b.idle() || !n.ticketed)
	case !n.ticketed && (n.mutesMainStep() || n.asks && s.standsForValue(r)):
		return review.Block
	case n.kind == unconditional && !n.ticketed && (n.fakesCall() || s.ordersOwnJob(n.prose) && s.ignoresInput()):
		return review.Block
	case n.wish:
		return ""
	}
	return n.weighByPlace()
}

func (s subject) readNote(r remark) (n note, speaks bool) {
	prose, b := r.prose(), s.does
	n = note{subject: s, at: r, prose: prose, confessed: confession.In(prose) || s.tellsWhatItWouldDo(prose), tagged: todoTag.In(prose)}
	if !n.confessed && (!n.tagged && !deferral.In(prose) && !simulatedCall.In(prose) || forSubclass.In(prose)) {
		return n, false
	}
	n.asks, n.ticketed, n.shortcut = implementOrder.In(prose), ticket.In(prose), shortcutNote.In(prose)
	n.wish = !n.confessed && (improvement.In(prose) && !s.namesJob(prose) || !n.tagged && explanation.In(prose) && !n.shortcut)
	n.kind, n.label = s.branchAt(r.start)
	n.atEnd = n.kind == unconditional && b.lastWork <= r.start && !b.result.state && !b.throws
	n.promises = s.isForWork()
	return n, true
}

// tellsWhatItWouldDo reports whether a comment opens with the work that this code would do, and puts it off or stands where nothing is done.
func (s subject) tellsWhatItWouldDo(prose string) bool {
	words := terms.Words(prose)
	if len(words) < 3 || words[0] != "this" || words[1] != "would" {
		return false
	}
	verb := words[2]
	return (isWorkVerb(verb) || orderVerbs.Has(verb)) && (deferral.In(prose) || s.does.hollow() && s.does.guards == 0)
}

// onlyAimsHigher reports whether an admission puts nothing off, and stands above a real call in code that uses all its inputs.
func (n note) onlyAimsHigher() bool {
	const reach = 300
	hedges := terms.AnyOf(terms.Words(n.prose), "more better could might want full complete typically") && !strings.Contains(strings.ToLower(n.prose), "simulat")
	// Every admission says what it would do; that alone puts nothing off.
	putsOff := deferral.In(strings.ReplaceAll(n.prose, "would ", "")) && !hedges
	if putsOff || n.tagged || n.shortcut || n.atEnd || n.ignoresInput() || fakeWords.In(n.prose) {
		return false
	}
	end := max(n.at.end, min(n.body.end, n.at.end+reach))
	if unfinished.In(n.Text[n.at.end:end]) {
		return false
	}
	for node := range n.node.All(syntax.CallRole) {
		call, _ := node.Call()
		name := call.Callee()
		works := !isHarmless(strings.Split(name, "."), n.isRoute()) && !randomCall.In(name) && !clockCall.In(name) && !isLogCall(node.Enclosing(syntax.CallRole))
		if works && int(node.Start) > n.at.start && int(node.Start) < end {
			return true
		}
	}
	return n.isConstructor() || hedges
}

func (s subject) isForWork() bool {
	return isWorkVerb(s.verb()) || s.isRoute() || s.isEventHandler() || s.does.passes
}

func (n note) orders() bool { return n.tagged && ordersWork(n.prose) }

func (n note) weighInHollowBody() review.Severity {
	leftBlank := n.tagged && n.does.result.blank()
	if n.wish && (!n.promises || !leftBlank) || n.isConstructor() && !n.tagged && !n.confessed {
		return ""
	}
	due := leftBlank && ordersWork(n.prose) || !n.wish && n.name != "" && (n.takesInput() || leftBlank)
	return review.BlockIf(n.confessed || n.asks || n.promises && !strings.Contains(n.prose, "?") || due && !n.isConstructor())
}

// fakesCall reports whether a delay beside the comment stands for a call.
func (n note) fakesCall() bool {
	return simulatedCall.In(n.prose) && delayCall.In(n.Line(n.LineAt(n.at.end-1)+1)+strings.Replace(n.Line(n.LineAt(n.at.start)), n.at.text, "", 1))
}

// weighByPlace goes by whether the part of the function that holds the comment does anything.
func (n note) weighByPlace() review.Severity {
	switch {
	case !n.ticketed && (n.standsForValue(n.at) || n.standsForEffect() || n.kind == conditional && n.orders() && (n.isEmptyArm(n.label) || n.asks && n.armOnlyTells())):
		return review.Block
	case n.kind == namedCase && n.armIsIdle(n.label) && (n.tagged || !explanation.In(n.prose) && n.startsLine(n.at.start)):
		return review.BlockIf(!n.ticketed && (n.tagged || unfinished.In(n.prose)))
	case n.kind == unconditional && n.does.onlyCosmetic():
		return n.weighBesideCosmetics()
	case n.does.idle() && n.atEnd && (n.tagged || n.shortcut || n.promises):
		return n.weighInIdleBody()
	}
	return n.weighBesideWork()
}

func (n note) standsForEffect() bool {
	return n.kind != namedCase && ordersEffect(n.prose) && n.promisesEffect() && !failureHandling.In(n.Line(n.label)) && !n.does.throws && n.onlyAcknowledges()
}

// armOnlyTells reports whether the branch that holds the comment only says that it is unfinished.
func (n note) armOnlyTells() bool {
	arm := n.node
	for node := range n.node.All(syntax.If) {
		if node.Line() == n.label {
			arm = node
		}
	}
	for call := range arm.All(syntax.CallRole) {
		if int(call.Start) > n.at.start && !isLogCall(call) {
			return false
		}
	}
	return arm != n.node && unfinished.In(n.Text[min(n.at.end, int(arm.End)):arm.End])
}

func (b body) onlyCosmetic() bool {
	return b.cosmetic > 0 && b.work == b.cosmetic && !b.result.derived() && !b.result.state
}

func (n note) weighBesideCosmetics() review.Severity {
	if !n.orders() && !n.shortcut {
		return ""
	}
	return review.BlockIf(n.promises && !n.ticketed && (n.tagged || n.does.waits > 0))
}

func (n note) weighInIdleBody() review.Severity {
	b := n.does
	return review.BlockIf(n.asks || n.namesJob(n.prose) || b.identity || n.shortcut && b.waits+b.decisions > 0 || n.promises && (b.result.fixed() || !computeVerbs.Has(n.verb())))
}

func (n note) weighBesideWork() review.Severity {
	switch job := n.namesJob(n.prose); {
	case n.ticketed:
	case n.atEnd && n.startsLine(n.at.start) && (ordersWork(n.prose) || job && n.tagged || n.shortcut):
		return review.BlockIf(n.asks || job && (n.promises || n.does.result.fixed()) || n.promises && n.ignoresInput())
	case n.admitsGap() && n.ignoresInput():
		return review.Block
	case n.asks:
		return review.Warn
	}
	return ""
}

// admitsGap reports whether the comment says that a part of the function's own job is left out.
func (n note) admitsGap() bool {
	return n.promises && n.shortcut && !n.tagged ||
		n.kind == unconditional && ((n.tagged || n.shortcut) && n.namesJob(n.prose) || n.promises && missingPart.In(n.prose))
}

// namesJob reports whether a comment asks for what the function's name promises.
func (s subject) namesJob(prose string) bool {
	stem := func(word string) string { return word[:min(len(word), max(4, len(word)-2))] }
	verb := s.verb()
	words := terms.Words(prose)
	return len(verb) > 3 && slices.ContainsFunc(words[:min(len(words), 5)], func(word string) bool { return strings.HasPrefix(word, stem(verb)) })
}

// ordersOwnJob reports whether a comment asks to implement the very thing that a wrapper such as withTimeout is named for.
func (s subject) ordersOwnJob(prose string) bool {
	name, words := terms.Words(s.name), terms.Words(prose)
	at := slices.Index(name, "with") + 1
	return at > 0 && at < len(name) && implementOrder.In(prose) && slices.Contains(words[:min(len(words), 4)], name[at])
}

// ignoresInput reports whether the code never mentions one of the parameters.
func (s subject) ignoresInput() bool {
	if s.isLong() || s.isRoute() || s.mayBeRequired() {
		return false
	}
	code := s.code(s.body).String()
	return slices.ContainsFunc(s.parameters, func(name string) bool { return name != "ctx" && name != "_" && !terms.Mentions(code, name) })
}

const (
	// shortcutNote matches an admission about the line that follows.
	shortcutNote terms.Phrase = `\bfor now,? (we |we'll )?(just|simply|always|assume|accept|allow|return)|\b(just|always|assume|accept|allow|hard-?coded?)\b.{0,40}\bfor now\b|\bhard-?coded until\b|^simulate\b|\bpretend\b`
	missingPart  terms.Phrase = `\b(to be|will be|not|n't) (yet )?(added|implemented|written|wired|applied)( up)?( yet| later)?\W*$`
)
