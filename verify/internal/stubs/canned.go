package stubs

import (
	"slices"
	"strings"

	"gitpf/internal/lazy"
	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

var cannedData = rule{
	Rule:     review.Rule{ID: "canned-data", Check: checkName, Summary: "Invented data stands in for a query or a calculation.", Fix: "Get the data from its real source."},
	function: judgeCannedData, text: []finder{findFakeRows, findDelayedRows},
}

// judgeCannedData finds invented records where a query or a calculation should be.
func judgeCannedData(s subject) verdict {
	b, result := s.does, s.does.result
	if !b.idle() || b.throws || b.decisions > 0 || result.state || result.refuses || s.mayDoNothing() ||
		hasWord(s.name+" "+s.owner, isSampleWord) || hasWord(s.name, isFakeWord) || s.name == "" && !s.isRoute() {
		return verdict{}
	}
	verb, route := s.verb(), s.isRoute()
	invented := result.fake || slices.ContainsFunc(result.strings, isInvented)
	record := result.fields >= 2 && result.numbers+len(result.strings) >= 2 || result.rows > 0 && result.builds
	fetches := isQueryVerb(verb) || isComputeVerb(verb) && verb != "build" && verb != "render" && verb != "format"
	reference := hasWord(s.name, isOptionsWord) || route && (hasWord(s.route(), isOptionsWord) && !isHTTPMethod(s.name) || s.isProbe())
	v := verdict{says: "returns invented data", unlessOverridden: s.owner != ""}
	switch {
	case invented && (record || result.rows > 1) && (route || fetches || s.takesInput() && result.fixed()) && !reference,
		invented && (route && !reference || s.takesInput() && isWorkVerb(verb)) && (result.fixed() || result.fake):
		v.severity = review.Block
	case reference:
	case !route && s.claimsSuccess():
		v.severity, v.says = review.Block, "reports success and does nothing"
	case result.random && !result.input && (fetches || route || hasWord(s.name, isComputeVerb)) && !hasWord(s.name, isChanceWord) && (s.takesInput() || record):
		v.severity, v.says = review.BlockIf(s.takesInput() && !route), "returns random numbers"
	case route && (result.rows > 1 || record && (result.numbers > 0 || s.takesData() && !s.writes())):
		v.severity = review.BlockIf(s.takesData() || result.numbers > 0 && (result.rows > 1 || result.numbers > 1))
	case (result.rows > 1 || record) && result.fixed() && s.takesInput() && !s.overrides():
		v.severity = review.BlockIf(fetches || (result.numbers > 0 || result.rows > 1 && hasWord(s.owner, isDataOwner)) && !s.mayBeRequired())
	case (result.rows > 1 || record) && fetches && (result.numbers > 1 || result.rows > 1):
		remote := verb != "get" && verb != "list" || strings.Contains(s.header, "async") || hasWord(s.owner, isDataOwner) || b.waits > 0
		if remote || s.takesInput() {
			v.severity = review.BlockIf(remote && result.fixed() || result.numbers > 1 && isQueryVerb(verb))
		}
	}
	return v
}

func isChanceWord(word string) bool {
	return listed(word, `random rand jitter id uuid token nonce roll pick shuffle backoff delay`)
}

func isDataOwner(word string) bool {
	return listed(word, `repository repo service dao client store gateway api`)
}

func isPlumbing(word string) bool {
	return listed(word, `req request res response reply w r c ctx next _ _req _request`)
}

func isSuccess(word string) bool {
	return listed(word, `succeeded success successful sent delivered paid captured refunded completed queued`)
}

// isMakerVerb may do its whole job by returning a record.
func isMakerVerb(word string) bool {
	return listed(word, `create generate mark update apply add copy merge change process`)
}

// claimsSuccess reports whether an asynchronous action answers with the status of work that it never started.
func (s subject) claimsSuccess() bool {
	result := s.does.result
	return isEffectVerb(s.verb()) && !isMakerVerb(s.verb()) && s.takesInput() && (terms.Mentions(s.header, "async") || terms.Mentions(s.header, "suspend")) && !s.property &&
		result.fields > 0 && slices.ContainsFunc(result.strings, isSuccess) && !isSpeaker(s.owner) && !s.hasOwnWords()
}

// takesData reports whether a route is given more than the request.
func (f *function) takesData() bool {
	return slices.ContainsFunc(f.parameters, func(name string) bool { return !isPlumbing(name) }) || strings.Contains(f.mount, "/:") || strings.Contains(f.mount, "/{")
}

func isInventedPerson(text string) bool {
	return reads(text, `^(john|jane) (doe|smith)$|^\w+@example\.com$|^(alice|bob)( [a-z]+)?$|^acme (corp|inc)`)
}

func admitsFakeRows(text string) bool {
	return reads(text, `^\s*(//|#|/\*)\W*((mock|fake|dummy|placeholder) (\w+ )?data\W*$|(mock|fake|dummy|placeholder|sample|hard-?coded|temporary)\b.*\b(for now|until|replace)\b|todo\W+(replace|fetch|load)\b.*\b(api|backend|database|server|real)\b)`)
}

var fakeDeclaration = lazy.Regexp(`^\s*(?:export |private |static |final |const |let |var |val )*(?:[\w<>\[\]]+ )?\[?(\w+)(?:, \w+)?\]?\s*(?::[^=]+)?:?=\s*(?:(?:useState|ref)(?:<.*>)?\(\[|\[|\{|List\.of|listOf)`)

// findFakeRows finds a list of records that its own name calls fake, or of invented people in a component, and that the file goes on to use.
func findFakeRows(c change) []lineFinding {
	var found []lineFinding
	if hasWord(c.New.Path, isDoubleWord) || hasWord(c.New.Path, isSampleWord) && !strings.Contains(c.New.Path, "/example/") {
		return nil
	}
	for line := range c.addedLines("mock", "fake", "dummy", "= [", "([", "listof(", "list.of(") {
		match := fakeDeclaration.FindStringSubmatch(line.text)
		named := match != nil && isFakeWord(firstWord(match[1])) && firstWord(match[1]) != "placeholder" || admitsFakeRows(c.New.Line(line.number-1))
		if match == nil || !named && (!c.New.Has(syntax.JSX|syntax.SingleFile) || hasWord(match[1], isSampleWord)) || !c.New.Has(syntax.Grammar|syntax.SingleFile) || c.New.Has(syntax.InlineTests) {
			continue
		}
		code, _ := lex(c.New, c.New.Text, line.start+strings.Index(line.text, "="), min(len(c.New.Text), line.start+longestStub))
		open := code.find("[", "{", "(")
		for code.at(open+1).is("]") && code[open+1:].find("{") > 0 {
			open = open + 1 + code[open+1:].find("{")
		}
		rows := code[:code.closer(max(0, open))+1]
		people := slices.ContainsFunc(rows, func(t token) bool { return t.kind == quoted && isInventedPerson(t.text) })
		if (named || people) && countRows(rows) > 1 && terms.CountMentions(c.New.Text, match[1]) > 1 {
			found = append(found, blockAt(line.number, match[1]+" holds invented data", match[1]))
		}
	}
	return found
}

func deliversRecords(text string) bool {
	return matches(text, `^\( \( \) => (\{ )?(set[A-Z]\w* \(|resolve \(|[\w .]+ =) \[ \{ id : `)
}

// findDelayedRows finds records that a timer hands over as if they came from a server.
func findDelayedRows(c change) []lineFinding {
	if !c.New.Has(syntax.Web) || hasWord(c.Path, isDoubleWord) || hasWord(c.Path, isSampleWord) {
		return nil
	}
	var found []lineFinding
	for line := range c.addedLines("settimeout(") {
		at := strings.Index(line.text, "setTimeout(")
		if at < 0 || isCommentLine(strings.TrimSpace(line.text)) {
			continue
		}
		code, _ := lex(c.New, c.New.Text, line.start+at+len("setTimeout"), min(len(c.New.Text), line.start+at+longestStub))
		if code = code[:code.closer(0)+1]; deliversRecords(code.String()) && countRows(code) > 1 && !c.inString(line) {
			found = append(found, blockAt(line.number, "a timer delivers invented data", code.String()))
		}
	}
	return found
}
