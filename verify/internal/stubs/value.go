package stubs

import (
	"slices"
	"strings"

	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

// value is what an expression is made of.
type value struct {
	// works: it calls something unknown. computes: it applies an operator or a pure function.
	works, computes bool
	// input: it holds a parameter. state: it holds a field or another outside name.
	input, state bool
	// builds: it makes an object of a named type. invents: it asks a clock or dice.
	builds, invents, random bool
	// responds: it writes an HTTP response. refuses: that, or the value, is an error.
	responds, refuses bool
	// collection: it holds a list. fake: it holds a name such as mockUsers.
	collection, fake bool
	strings          []string
	// numbers counts those that are neither 0 nor an HTTP status; fields counts keys, and rows the records in a list.
	numbers, fields, rows int
}

func (v *value) add(other value) {
	v.works, v.computes, v.input, v.state = v.works || other.works, v.computes || other.computes, v.input || other.input, v.state || other.state
	v.builds, v.invents, v.random = v.builds || other.builds, v.invents || other.invents, v.random || other.random
	v.responds, v.refuses = v.responds || other.responds, v.refuses || other.refuses
	v.collection, v.fake = v.collection || other.collection, v.fake || other.fake
	v.numbers, v.fields, v.rows = v.numbers+other.numbers, v.fields+other.fields, max(v.rows, other.rows)
	// A value that is built from itself again and again must not double each time.
	v.strings = append(v.strings, other.strings[:min(len(other.strings), 64)]...)
}

// derived reports whether working it out is work.
func (v value) derived() bool { return v.works || v.computes && (v.input || v.state) }

// fixed reports whether it is the same whatever the caller passes.
func (v value) fixed() bool { return !v.works && !v.input && !v.state }

// blank reports whether it is nothing, zero, a truth value or something empty.
func (v value) blank() bool {
	return v.fixed() && !v.builds && !v.invents && !v.refuses && v.numbers == 0 && len(v.strings) == 0
}

// evaluator follows the values of one function's local names.
type evaluator struct {
	*function
	handler bool
	// logging: it reads the arguments of a log call, where a getter is no work.
	logging bool
	locals  map[string]value
}

func (e *evaluator) evaluate(code tokens) value {
	var v value
	v.rows = countRows(code)
	for i := 0; i < len(code); i++ {
		switch t := code[i]; {
		case t.kind == quoted:
			e.addString(&v, t.text, isKey(code, i, i+1))
		case t.kind == number:
			e.addNumber(&v, t.text)
		case t.is("as", "satisfies"):
			for i+1 < len(code) && !code[i+1].closes() && !code[i+1].is(",") {
				i++
			}
		case t.kind == word:
			i = e.addName(&v, code, i) - 1
		case t.is("["):
			v.collection = true
		case t.is("+", "/", "%", "<", ">", "==", "!=", "<=", ">=", "&&", "||", "??", "?", "!", "|", "^", "<<", "===", "!==", "<=>", "=~", "~"), t.is("-", "*", "&") && i > 0 && (code[i-1].kind != symbol || code[i-1].is(")")) && !code[i-1].is("return"):
			v.computes = true
		case t.kind == symbol && mutations.Has(t.text), t.is("=>", "->") && code.at(i-1).is(")") && (t.is("=>") || t.end < code.at(i+1).start):
			v.works = true
		}
	}
	return v
}

func isKey(code tokens, start, next int) bool {
	return code.at(next).is(":", "=>", "to") && !code.at(start-1).is("?") || code.at(next).is("=") && code.at(start-1).is("(", ",", "{")
}

func (e *evaluator) addString(v *value, text string, key bool) {
	if key {
		v.fields++
		return
	}
	if text != "" && text != "[]" && text != "{}" {
		v.strings = append(v.strings, text)
	}
	for at := 0; at < len(text); at++ {
		rest := text[at:]
		switch {
		case rest[0] == '{' || strings.HasPrefix(rest, `\(`):
			at += strings.IndexAny(rest, "{(")
			code, _ := lex(e.File, text, at, len(text))
			if code = code[:code.closer(0)+1]; len(code) > 2 && (code[1].kind == word || code[1].is("(", "!") || at > 0 && text[at-1] == '$') {
				at = code[len(code)-1].start
				// What follows a colon is a format, or the value of a key in a text that only looks like code.
				if code = code[1 : len(code)-1]; code.find("?") < 0 && code.find(":") > 0 {
					code = code[:code.find(":")]
				}
				hole := e.evaluate(code)
				hole.strings, hole.numbers, hole.fields, hole.rows = nil, 0, 0, 0
				v.add(hole)
			}
		case rest[0] == '$' && len(rest) > 1 && rest[1] > '9' && isWordByte(rest[1]):
			name, _, _ := strings.Cut(strings.Join(terms.Names(rest[:min(len(rest), 64)]), " "), " ")
			v.add(e.lookUp(name))
		}
	}
}

func (e *evaluator) addNumber(v *value, text string) {
	switch status := e.handler && len(text) == 3; {
	case status && terms.OneOf(text, "200 201 202 204"):
	case status && v.fields <= 2 && terms.StartsWithAny(text, "30", "40", "41", "42", "50"):
		v.refuses = true
	case strings.Trim(text, "0.LlfFdDmu_") != "":
		v.numbers++
	}
}

// addName reads the name or call at i, and returns the index after the name.
func (e *evaluator) addName(v *value, code tokens, i int) int {
	names, next := code.chain(i)
	name, last := strings.Join(names, "."), names[len(names)-1]
	next = skipTypeArguments(code, next)
	if code.at(next).is("!") && code.at(next+1).opens() {
		next++
	}
	before, after := code.at(i-1), code.at(next)
	switch {
	case len(names) == 1 && isKey(code, i, next) && !after.is("=>", "to"):
		v.fields++
	case name == "in", name == "is", name == "not", name == "and", name == "or", name == "instanceof", name == "if":
		v.computes = true
	case len(names) == 1 && !after.is("(") && inertWords.Has(name) && !slices.Contains(e.parameters, name), name == "return", name == "new", name == "to":
	case after.is("(") || wrapperCall.In(name) && after.opens() || e.Has(syntax.BareCalls) && responseCalls.Has(name):
		e.addCall(v, names, before)
	case after.is("{") && (isCapitalized(last) || before.is("]")), before.is("]", "new"):
		v.builds = v.builds || !code.at(next+1).is("}") && !e.handler && !before.is("]") || before.is("&") && len(e.parameters) == 0
	case blankName.In(name), e.handler && goodStatus.In(name), before.is(".") && packingCalls.Has(last):
	case before.is(":") && before.end == code[i].start && e.Has(syntax.BareCalls):
		v.strings = append(v.strings, name)
	case before.is("."):
		v.state = v.state || code.at(i-2).kind == symbol && !code.at(i-2).closes()
	default:
		v.refuses = v.refuses || badStatus.In(name)
		v.add(e.lookUp(names[0]))
		v.computes = v.computes || after.is("[") || e.Has(syntax.BareCalls) && len(names) > 1
		v.works = v.works || e.Has(syntax.BareCalls) && len(names) > 1 && !pureCalls.Has(last)
	}
	return next
}

func skipTypeArguments(code tokens, at int) int {
	if !code.at(at).is("<") || code.at(at-1).end != code[at].start {
		return at
	}
	for i, depth := at, 0; i < len(code) && (code[i].kind == word || code[i].is("<", ">", ",", ".", "::", "[", "]", "?")); i++ {
		if code[i].is("<") {
			depth++
		} else if code[i].is(">") {
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return at
}

func (e *evaluator) addCall(v *value, names []string, before token) {
	name, last := strings.Join(names, "."), names[len(names)-1]
	chained := before.is(".", "->", "?.")
	reads := requestNames.Has(names[0]) && len(names) > 1 && (names[0] != "c" && names[0] != "ctx" || !responseCalls.Has(last) || len(names) > 2)
	switch {
	case e.handler && !reads && responseCalls.Has(last) && (len(names) == 1 || responders.Has(names[0])) && (!chained || v.responds):
		v.responds, v.refuses = true, v.refuses || badStatus.In(name)
	case e.handler && inputReaders.Has(last) && (reads || chained || len(names) == 1 || responders.Has(names[0]) || names[0] == "mux" || names[0] == "chi"):
		v.input = true
	case e.handler && (last == "parse" || last == "safeParse"):
		v.input = true
	case !chained && wrapperCall.In(name):
		v.collection = v.collection || listWords.In(name)
	case chained && packingCalls.Has(last), last == "isoformat", last == "toISOString":
	case randomCall.In(name), clockCall.In(name):
		v.invents, v.random = true, v.random || randomCall.In(name)
	case badStatus.In(name) && !chained:
		v.refuses = true
	case pureCalls.Has(last), e.logging && (describers.Has(terms.FirstWord(last)) || len(names) > 1 && slices.Contains(e.parameters, names[0]) && !isWorkVerb(terms.FirstWord(last))):
		if v.computes = true; len(names) > 1 && !responders.Has(names[0]) && names[0] != "strings" && names[0] != "Math" {
			v.add(e.lookUp(names[0]))
		}
	case before.is("new"), e.Has(syntax.CapitalBuilds) && isCapitalized(last) && !chained && !isPrefixedCall(last):
		v.builds = true
	default:
		v.works = true
	}
}

// isPrefixedCall tells a C library's function, such as CGGetDisplays, from a type, by the verb after its prefix.
func isPrefixedCall(name string) bool {
	words := terms.Words(name)
	return len(words) > 2 && isCapitalized(name[1:]) && slices.ContainsFunc(words[1:len(words)-1], func(word string) bool { return isWorkVerb(word) || predicateWords.Has(word) })
}

// lookUp gives the value of a name: a local, a parameter, or rows that the file spells out.
func (e *evaluator) lookUp(name string) value {
	if local, known := e.locals[name]; known {
		return local
	}
	if slices.Contains(e.parameters, name) || e.handler && requestNames.Has(name) {
		return value{input: true}
	}
	e.locals[name] = value{state: true}
	if at, known := e.constants[name]; known && at.end-at.start < longestStub {
		v := e.evaluate(e.code(at))
		v.fake = fakeWords.In(name) || sampleWords.In(name)
		if v.fixed() && v.fields+v.rows > 1 && (v.fake || slices.ContainsFunc(v.strings, inventedText.In) || v.rows > 1 && e.answersQueryWith(name)) && !e.isWritten(name) {
			e.locals[name] = v
		}
	}
	return e.locals[name]
}

// answersQueryWith reports whether a function that is asked about something is the only user of a constant.
func (e *evaluator) answersQueryWith(name string) bool {
	return !e.handler && queryVerbs.Has(e.verb()) && e.takesInput() && !e.mayBeRequired() && !optionsWords.In(name) && terms.CountMentions(e.Text, name) == 2
}

// isWritten reports whether the file changes a variable, which makes it a store and not a constant.
func (s *source) isWritten(name string) bool {
	return terms.HoldsAny(s.Text, name+".push(", name+".append(", name+".add(", name+".splice(", "append("+name, name+" <<")
}

// countRows returns the most records of several literal fields that stand side by side.
func countRows(code tokens) int {
	type level struct{ literals, rows int }
	most, open := 0, []level{{}}
	for _, t := range code {
		switch top := len(open) - 1; {
		case t.opens():
			open = append(open, level{})
		case t.closes() && top > 0:
			if open[top].literals >= 2 {
				open[top-1].rows++
				most = max(most, open[top-1].rows)
			}
			open = open[:top]
		case t.kind == quoted, t.kind == number:
			open[top].literals++
		}
	}
	return most
}

const (
	inertWords terms.List = `return new await async const let var val mut final nil null none nullptr undefined true false unit void default try
		string int int64 int32 uint float64 byte bool any error interface struct map object`
	// wrapperCall is a call that only packs its arguments.
	wrapperCall terms.Pattern = `^(Ok|Some|Promise\.resolve|(Optional|Mono|Flux|Stream|List|Set|Map|Observable|Single|Maybe)\.(of|ofNullable|empty|just)|Arrays\.asList` +
		`|Collections\.(empty|singleton)\w*|CompletableFuture\.completedFuture|(Value)?Task\.FromResult|(Enumerable|Array)\.Empty|Result\.(success|Success|Ok|ok)|Future\.(value|successful)` +
		`|(std\.collections\.)?(Vec|String|HashMap|HashSet|BTreeMap|VecDeque|Box|Array|Hash)\.(new|from)|\w+\.default|vec|json|Json|make|list|dict|set|tuple|frozenset|array|collect|of|Decimal|BigDecimal(\.valueOf)?` +
		`|empty(List|Map|Set|Flow|Array|Sequence)|(mutable)?([lL]ist|[mM]ap|[sS]et|array|flow)Of|(Array|Linked)?List|(Hash|Tree)?(Map|Set)|Dictionary|Array|std\.\w+|byte|pd\.DataFrame)$`
	mutations     terms.List    = `<- ++ -- += -= *= /= |= %= &= ^= .= ||= &&= ??= <<= >>= @`
	packingCalls  terms.List    = `tostring to_string to_owned into freeze to_json tolist`
	blankName     terms.Pattern = `(^|\.)(ZERO|Zero|zero|Empty|EMPTY\w*|empty|CompletedTask|nullopt|Nil|EXIT_SUCCESS)$`
	goodStatus    terms.Phrase  = `(^|\.)(status|http_20\d_)?(ok|created|accepted|no_?content)$`
	badStatus     terms.Phrase  = `bad_?request|unauthori[sz]ed|forbidden|not_?found|not_?allowed|unprocessable|gone$|conflict|server_?error|unavailable|^err|\.err|error(f|\.new|s\.new)?$|exception$|abort`
	responders    terms.List    = `res resp response reply w rw writer c ctx context call nextresponse responseentity results typedresults httpresponse json fmt io http web`
	responseCalls terms.List    = `json jsonify send sendstatus status code end ok created accepted nocontent writeheader write writestring encode newencoder header set text string
		body build finish render head response jsonresponse httpresponse make_response respond respondtext fprint fprintf fprintln statuscode writejson respondjson
		error badrequest notfound abortwithstatusjson`
	requestNames terms.List = `req request r c ctx params`
	// inputReaders: each takes a request apart.
	inputReaders terms.List = `json get get_json param params query queryparam formdata formvalue pathvalue urlparam vars input all text valid url newdecoder decode
		bind bindjson shouldbind shouldbindjson bodyparser validate validated require permit`
	pureCalls terms.List = `len trim trimspace strip lower tolowercase isempty is_empty isblank isdigit isnullorempty isnullorwhitespace empty isset isinstance isarray
		startswith hasprefix contains includes length size parseint atoi int str number float string sprintf format error errorf display blank nil round floor tostring toisostring isoformat`
	clockCall  terms.Phrase = `(^|\.)(now|utcnow|today|date|uuid\w*|randomuuid|newguid|currenttimemillis)$|^time\.time$|^uuid\.`
	randomCall terms.Phrase = `(^|\.)(random|rand)(\.|$)`
	listWords  terms.List   = `list vec array set enumerable flux stream`
	describers terms.List   = `get to stringify dumps join inspect repr c any success`
)
