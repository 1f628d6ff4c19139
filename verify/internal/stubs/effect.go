package stubs

import (
	"slices"
	"strings"

	"gitpf/internal/lazy"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

// onlyAcknowledges reports whether the body, loops and branches included, looks things up and answers but changes nothing.
func (s subject) onlyAcknowledges() bool {
	route := s.isRoute()
	if s.isLong() || s.Has(syntax.Commands) || !route && s.does.result.derived() {
		return false
	}
	code := s.code(s.body)
	for i := 0; i < len(code); i++ {
		t := code[i]
		if t.kind == symbol && !t.is("@") && mutations.Has(t.text) || t.is("<<", "yield", "go", "global", "nonlocal") || t.is("=") && !s.setsLocal(code, i, route) {
			return false
		}
		if t.kind != word {
			continue
		}
		names, next := code.chain(i)
		after := code.at(skipTypeArguments(code, next))
		bare := s.Has(syntax.BareCalls) && (len(names) > 1 || code.at(i-1).is(".") || s.startsLine(t.start) && !after.is("=", ":") && !terms.List(s.Language.Keywords).Has(t.text))
		if (after.is("(", "!") || bare) && !isHarmless(names, route) && !s.looksUp(names[len(names)-1], t.start) {
			return false
		}
		i = next - 1
	}
	return true
}

// setsLocal reports whether the equals sign at i gives a value to a name that does not outlive the call.
func (s subject) setsLocal(code tokens, i int, route bool) bool {
	name, before := code.at(i-1), code.at(i-2)
	if name.kind != word || before.is(".", "->", "::", "*") || before.is("@") && !route {
		return false
	}
	return s.Has(syntax.DeclaresByAssigning) || name.is("_") || !s.startsLine(name.start) && (before.kind == word || before.is(">"))
}

// looksUp reports whether a call is a query, by its name and because its result is kept. findOrCreate is none.
func (s subject) looksUp(name string, offset int) bool {
	first := terms.FirstWord(name)
	return (queryVerbs.Has(first) && name != "fetch" || lookUpWords.Has(first)) && !slices.Contains(terms.Words(name), "and") && (!slices.Contains(terms.Words(name), "or") || !effectVerbs.In(name)) && keepsResult(s.Line(s.LineAt(offset))) || name == "each"
}

// keepsResult reports whether a line assigns, or loops over, what its first call gives.
func keepsResult(line string) bool {
	head, _, _ := strings.Cut(line, "(")
	return strings.Contains(head, "=") || terms.FirstWord(head) == "for"
}

func isHarmless(names []string, route bool) bool {
	name, last := strings.Join(names, "."), names[len(names)-1]
	// Any object may have a send or a write; only a response's is an answer.
	answers := responseCalls.Has(last) && (responders.Has(names[0]) && names[0] != "io" && names[0] != "writer" || len(names) == 1 && !effectVerbs.Has(last) && last != "set")
	reads := inputReaders.Has(last) && (len(names) == 1 || requestNames.Has(names[0]))
	return route && (answers || reads || redirects.Has(last)) || acknowledgements.Has(last) || logCall.In(name) || waitCall.In(name) || pureCalls.Has(last) || wrapperCall.In(name) ||
		badStatus.In(name) || len(names) == 1 && bracketedWords.Has(last)
}

// promisesEffect reports whether the function is there to change something.
func (s subject) promisesEffect() bool {
	if s.isRoute() {
		return s.writes() && !queryVerbs.In(s.route()) && !computeVerbs.In(s.route())
	}
	return effectVerbs.Has(s.verb()) && !s.isHook() || s.isJob() || jobHeader.In(s.header) || s.isEventHandler()
}

// ordersEffect reports whether a tagged comment asks for the work itself.
func ordersEffect(prose string) bool {
	verb := orderIn(prose)
	return (effectVerbs.Has(verb) || imperative.In(prose) && !isWorkVerb(verb)) && !sideOrders.Has(verb) || implementOrder.In(prose) || strings.EqualFold(verb, "call")
}

var fixedSetting = lazy.Regexp(`^\s*(?:[\w<>\[\]]+ )*?["'$]?(\w+)["']?(?:: [\w<>\[\]]+)? ?(?::=|=>|=|:) ?(?:\d[\d_.]*[fmdL]?|\[\]|\{\}|""|''|(?i:true|false|nil|null|none)|[\w.]*(?:ZERO|Zero)|Decimal\("?0"?\))[;,]?\s*(?:$|//|#)`)

// standsForValue reports whether a comment orders the calculation of a value that the code beside it fixes for good.
func (s subject) standsForValue(r remark) bool {
	prose, line := r.prose(), s.LineAt(r.start)
	admits := valueAdmission.In(prose)
	if verb := orderIn(prose); !admits && !computeVerbs.Has(verb) && !queryVerbs.Has(verb) && !implementOrder.In(prose) || aboutSettings.In(prose) || s.isLong() {
		return false
	}
	if s.startsLine(r.start) {
		line = s.LineAt(r.end-1) + 1
	}
	if _, made, _ := strings.Cut(s.Line(line), "="); admits && s.added(line) && randomCall.In(strings.Join(terms.Names(made), ".")) {
		return true
	}
	match := fixedSetting.FindStringSubmatch(s.Line(line))
	if match == nil || !s.added(line) || settingWords.In(match[1]) {
		return false
	}
	// A zero that is called a placeholder often only holds a position.
	named := slices.ContainsFunc(terms.Words(match[1]), func(word string) bool {
		return len(word) > 2 && terms.AnyOf(terms.Words(prose), word+" "+strings.TrimSuffix(word, "s"))
	})
	if !named && (!admits || !strings.ContainsAny(match[0], "123456789")) {
		return false
	}
	code, sets := s.code(s.body), 0
	for i, t := range code {
		next := code.at(i + 1)
		if t.text == match[1] && (next.is("=", ":=", "[", "<<") || next.is(".") && code.at(i+3).is("(") && !pureCalls.Has(code.at(i+2).text) || mutations.Has(next.text) || code.at(i-1).is("&", "(", ",") && strings.ContainsAny(match[0], "[{") || code.at(i-1).is("&")) {
			sets++
		}
	}
	return sets <= 1
}

const (
	// acknowledgements: each is a call that tells the caller, the queue or the user that all went well.
	acknowledgements terms.List = `ack acknowledge basic_ack basicack task_done done commitsync flash success info toast alert exit systemexit preventdefault`
	redirects        terms.List = `redirect redirect_to redirect_back redirecttoaction redirecttopage back route with url_for reverse view respond_to`
	bracketedWords   terms.List = `if for foreach while switch catch return func function async in not and or range`
	lookUpWords      terms.List = `where first filter receive recv`
	// sideOrders: each starts an order that working code often carries.
	sideOrders terms.List = `add move rename remove merge change clear reset cleanup retry handle fix log use make limit reuse split test document avoid reduce replace`
	// imperative goes by shape, for verbs that no list has.
	imperative     terms.Phrase = `^\W*(todo|fixme)\b(\([^)]*\))?\W*[a-z]+ (the|an?|it|them|each) `
	valueAdmission terms.Phrase = `^(placeholder|mock|fake)( (value|data|number))?( for now)?\W*$`
	aboutSettings  terms.Phrase = `config|setting|\benv|\bflag|option|argument|parameter`
	simulatedCall  terms.Phrase = `\b(simulat(e|es|ed|ing)|fake|mock|mimic) (an? |the )?(\w+ )?(api|server|backend|database|db|payment|network|http|async) ?(call|request|response|fetch|query|processing|operation)`
	delayCall      terms.Phrase = `settimeout|sleep|delay|asyncafter`
)
