package stubs

import (
	"slices"
	"strings"

	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

// body sums up what a function's statements do.
type body struct {
	// work counts the statements that have an effect or work something out.
	work int
	// guards leave early with an error; decisions leave early with an answer.
	guards, decisions int
	// cosmetic is the part of work that only changes what the screen shows.
	cosmetic    int
	logs, waits int
	// prevents: it stops an event's default.
	prevents bool
	// passes: it is middleware, and hands the request on.
	passes bool
	// discards: it mentions a parameter only to silence the compiler.
	discards bool
	throws   bool
	returns  bool
	result   value
	// identity: the result is one parameter, untouched.
	identity bool
	// unreachable counts the statements after an unconditional exit.
	unreachable int
	// lastWork is where the last statement that works ends.
	lastWork int
}

// idle reports whether the body has no effect, and works nothing out.
func (b body) idle() bool { return b.work == 0 && !b.result.derived() }

// hollow reports whether the body is idle and its result, if any, never varies.
func (b body) hollow() bool { return b.idle() && b.decisions == 0 && b.result.fixed() && !b.throws }

// analyze takes a function's body apart.
func analyze(f *function) body {
	if f.isLong() {
		return body{work: max(2, len(f.statements)), lastWork: f.body.end}
	}
	var b body
	e := &evaluator{function: f, handler: f.isRoute(), locals: map[string]value{}}
	for i, at := range f.statements {
		code := f.code(at)
		for code.at(len(code) - 1).is(";") {
			code = code[:len(code)-1]
		}
		if b.returns || b.throws {
			if !code.at(0).is("function", "async", "yield") && !code.at(1).is(":") {
				b.unreachable++
			}
			continue
		}
		last := i == len(f.statements)-1 && (f.bareResult || f.Has(syntax.LastIsResult))
		if len(code) > 0 && !e.absorb(&b, code, last) {
			b.work++
			b.lastWork = at.end
		} else if b.result.derived() {
			b.lastWork = at.end
		}
	}
	return b
}

// absorb adds a statement to the summary, and returns false if it is work.
func (e *evaluator) absorb(b *body, code tokens, last bool) bool {
	for code.at(0).is("await", "try") && !code.at(1).is("{", ":") && len(code) > 1 {
		code = code[1:]
	}
	names, _ := code.chain(0)
	callee, first := strings.Join(names, "."), code[0]
	switch equals := code.find("=", ":="); {
	case first.is("if") && returnsAlways(code):
		exit := slices.IndexFunc(code, func(t token) bool { return t.is("return") })
		if exit < 0 {
			return false
		}
		b.returns = true
		e.absorbResult(b, code[exit+1:])
	case first.is("if", "guard", "unless"), e.Has(syntax.BareCalls) && code.find("if", "unless") > 0:
		return e.absorbGuard(b, code)
	case passingOn.In(code.String()):
		b.passes = true
	case first.is("return"):
		b.returns = true
		e.absorbResult(b, code[1:])
	case first.kind == word && throwWords.Has(callee) && equals != 1:
		b.throws = true
	case len(code) == 1 && first.is("pass", ":", "true") && !last, e.Has(syntax.Commands) && idleCommand.In(code.String()):
	case isDiscard(code):
		b.discards = true
		return !e.evaluate(code[1:]).works
	case (logCall.In(callee) || callee == "fprintf" && code.at(2).is("stderr")) && equals != 1 && !e.printsResult(code):
		b.logs++
		e.logging = true
		defer func() { e.logging = false }()
		return !e.evaluate(code[min(len(code), 2*len(names)):]).works || e.Has(syntax.BareCalls)
	case waitCall.In(callee), timerWait.In(code.String()):
		b.waits++
	case locking.In(code.String()) && strings.Contains(e.text(e.body), "defer "):
	case len(names) == 2 && adders.Has(names[1]) && e.holdsConstant(names[0]):
		return e.absorbAddition(names[0], code[3:])
	case len(names) == 2 && terms.FirstWord(names[1]) == "set" && len(names[1]) > len("set") && code.at(3).is("(") && e.takesInput() && e.holdsConstant(names[0]) && e.locals[names[0]].builds:
		record := e.locals[names[0]]
		record.fields++
		e.locals[names[0]] = record
		return e.absorbAddition(names[0], code[3:])
	case len(names) == 1 && code.at(1).is("(") && e.answersThrough(callee):
		b.result.add(e.evaluate(slices.DeleteFunc(slices.Clone(code[1:]), func(t token) bool { return t.is(".", "success") && code.at(2).is(".") })))
	case cosmeticCall.In(callee) && equals != 1 && !e.evaluate(code[min(len(code), 2*len(names)):]).works:
		b.cosmetic++
		b.work++
	case checkCall.In(callee) && equals < 0 && !e.Has(syntax.BareCalls):
		b.guards++
	case len(names) == 2 && eventCalls.Has(names[1]):
		b.prevents = true
	case first.kind == word && blockWords.Has(callee):
		return false
	case equals > 0 && e.loadsInvented(code[:equals], code[equals+1:]):
		e.absorbResult(b, code[equals+1:])
	case equals > 0:
		return !e.bareResult && e.absorbAssignment(code[:equals], code[equals+1:])
	case first.kind == word && declarers.Has(callee) && len(code) > 1:
		e.locals[code[1].text] = value{}
	case last && !e.Has(syntax.Commands):
		e.absorbResult(b, code)
	default:
		v := e.evaluate(code)
		if v.responds && !strings.Contains(code.String(), "Header ( )") {
			b.result.add(v)
		}
		return e.handler && !v.works && (v.responds || v.input)
	}
	return true
}

// printsResult reports whether printing is how a shell function writes a file or gives its answer.
func (e *evaluator) printsResult(code tokens) bool {
	return e.Has(syntax.Commands) && (code.find("|") >= 0 || code.find(">") >= 0 && code.find("&") < 0 || strings.Contains(e.text(cover(code)), "$("))
}

// answersThrough reports whether a name is the callback by which a function with a job gives its result.
func (e *evaluator) answersThrough(name string) bool {
	return callbacks.Has(name) && len(e.parameters) > 1 && e.parameters[len(e.parameters)-1] == name && !e.handler && !e.property &&
		isWorkVerb(e.verb()) && !strings.HasPrefix(e.name, "_") && !slices.ContainsFunc(e.parameters, plumbing.Has)
}

// loadsInvented reports whether a loader fills a field with invented rows, which are then its result.
func (e *evaluator) loadsInvented(left, right tokens) bool {
	if verb := e.verb(); verb != "load" && verb != "fetch" || left.find(".", "@", "->") < 0 {
		return false
	}
	v := e.evaluate(right)
	return v.fixed() && v.rows > 1 && (v.fake || slices.ContainsFunc(v.strings, inventedText.In))
}

func (e *evaluator) holdsConstant(name string) bool {
	local, known := e.locals[name]
	return known && local.fixed()
}

// absorbAddition follows a local list that is filled with constants.
func (e *evaluator) absorbAddition(name string, arguments tokens) bool {
	list, item := e.locals[name], e.evaluate(arguments)
	item.rows += list.rows
	list.add(item)
	e.locals[name] = list
	return item.fixed()
}

// returnsAlways reports whether an if has a true condition, and a return as its branch.
func returnsAlways(code tokens) bool {
	plain := slices.DeleteFunc(slices.Clone(code[:min(len(code), 7)]), func(t token) bool { return t.is("(", ")", "{", ":") })
	return plain.at(1).is("true", "True", "1") && plain.at(2).is("return")
}

func isDiscard(code tokens) bool {
	return terms.StartsWithAny(code[:min(len(code), 4)].String(), "_ = ", "_ _ ", "let _ = ", "( void ) ", "void ", "del ", "Q_UNUSED ", "UNUSED ") &&
		(code.find("[", ".") < 0 || !code[0].is("del"))
}

func (e *evaluator) absorbResult(b *body, code tokens) {
	b.result.add(e.evaluate(code))
	names := slices.DeleteFunc(slices.Clone(code), func(t token) bool {
		return t.kind == symbol || t.is("nil", "Ok", "Promise", "resolve", "to_string", "to_vec", "to_owned")
	})
	b.identity = len(names) == 1 && names[0].kind == word && slices.Contains(e.parameters, names[0].text) && !b.result.computes && code.find("[", "{") < 0
}

// absorbAssignment follows a local name. Setting anything else is work.
func (e *evaluator) absorbAssignment(left, right tokens) bool {
	declares := declarers.Has(left[0].text)
	if colon := left.find(":"); colon > 0 {
		left = left[:colon]
	}
	if left.find(".", "->", "@", "*") >= 0 || !declares && left.at(len(left)-1).is("]") {
		return false
	}
	// Without a declaration, the name may be a field.
	_, known := e.locals[left[0].text]
	short := e.Text[right.at(0).start-min(right.at(0).start, 3) : right.at(0).start]
	if len(left) == 1 && !known && !strings.Contains(short, ":=") && !e.Has(syntax.DeclaresByAssigning) {
		return false
	}
	v := e.evaluate(right)
	// In a try block, whether a conversion fails may be the answer.
	if right.find("return") >= 0 || e.tries && v.derived() && !e.handler {
		return false
	}
	for _, t := range left {
		if t.kind == word && !declarers.Has(t.text) {
			named := v
			named.fake = v.fake || fakeWords.In(t.text)
			e.locals[t.text] = named
		}
	}
	return !v.works && (!known || declares || e.locals[left[0].text].fixed())
}

// absorbGuard takes a condition that only leaves the function.
func (e *evaluator) absorbGuard(b *body, code tokens) bool {
	exit := slices.IndexFunc(code, func(t token) bool {
		return t.is("return", "exit", "abort") || t.kind == word && throwWords.Has(t.text) && !t.is("todo")
	})
	if exit < 0 || code.at(exit-1).is(".", "->") || !code[0].is("guard") && code.find("else", "elif", "elsif") >= 0 {
		return false
	}
	if slices.ContainsFunc(code[exit+1:], func(t token) bool {
		return t.is("return", "throw", "raise", "try", "for", "await") || t.is("if") && !e.Has(syntax.BareCalls)
	}) {
		return false
	}
	condition := slices.DeleteFunc(slices.Clone(code[:exit]), func(t token) bool { return t.is("if", "guard", "unless", "else", "or", "and", "not") })
	before, after := e.evaluate(condition), e.evaluate(code[exit+1:])
	if before.works || slices.ContainsFunc(condition, func(t token) bool { return t.is("=") }) || after.works && code[exit].is("return") {
		return false
	}
	if !code[exit].is("return") || before.refuses || after.refuses {
		b.guards++
	} else {
		b.decisions++
	}
	return true
}

const (
	logCall terms.Phrase = `^(\w+\.)?(_?log(ger|ging)?|slog|console|timber|tracing|klog|glog|logrus|zap|spdlog)\.(log|print\w*|info\w*|debug\w*|warn\w*|error\w*|trace|log\w+|write\w*|[diwev])$` +
		`|^self\.stdout\.write$|^(print|println|printf|eprintln|puts|echo|alert|window\.alert|info|debug|warn|trace|dbg|nslog|debugprint|error_log|var_dump|log|fmt\.print\w*|system\.(out|err)\.print\w*|debug\.(log|writeline)|(std\.)?(cout|cerr|clog))$`
	waitCall     terms.Phrase  = `(^|\.)(sleep|usleep|delay|sleep_for)$`
	timerWait    terms.Pattern = `^(await )?new Promise .{0,40}setTimeout \( \w+ [\w ]+\) (} )?\) $`
	checkCall    terms.Phrase  = `(^|\.)(requirenonnull|require|checknotnull|checkargument|requirenotnull|throwifnull\w*|assert|precondition|validate\w*)$`
	locking      terms.Pattern = `^(defer )?[\w .]+ R?(Lock|Unlock) \( \) $`
	callbacks    terms.List    = `cb callback completion completionhandler done`
	adders       terms.List    = `add append push put insert push_back`
	cosmeticCall terms.Pattern = `^(set[A-Z]\w*|toast(\.\w+)?|navigate|router\.push|on(Close|Success)|flash)$`
	passingOn    terms.Pattern = `^(return )?(await )?(next \( \)|next \( (c|request) \)|next \. ServeHTTP \( w r \)|c \. Next \( \)|call_next \( request \)) $`
	idleCommand  terms.Pattern = `^(exit 0|set - \w+( pipefail)?) $`
	eventCalls   terms.List    = `preventdefault stoppropagation`
	throwWords   terms.List    = `throw raise panic todo unimplemented fatalerror unreachable bail`
	declarers    terms.List    = `const let var val final auto local`
	blockWords   terms.List    = `for foreach while do switch match when case with defer go try loop select using until begin def class function yield import from`
)
