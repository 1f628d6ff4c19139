package stubs

import (
	"path"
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
	if !b.idle() {
		return judgeUseOfDouble(s)
	}
	if b.throws || b.decisions > 0 || result.state || result.refuses || s.mayDoNothing() || s.name == "" && !s.isRoute() {
		return verdict{}
	}
	verb, route := s.verb(), s.isRoute()
	invented := result.fake || slices.ContainsFunc(result.strings, inventedText.In)
	record := result.fields >= 2 && result.numbers+len(result.strings) >= 2 || result.rows > 0 && result.builds
	fetches := queryVerbs.Has(verb) || computeVerbs.Has(verb) && verb != "build" && verb != "render" && verb != "format"
	reference := optionsWords.In(s.name) || route && (optionsWords.In(s.route()) && !httpMethod.In(s.name) || s.isProbe())
	v := verdict{says: "returns invented data", unlessOverridden: s.owner != ""}
	switch {
	case invented && (record || result.rows > 1) && (route || fetches || s.takesInput() && result.fixed()) && !reference,
		invented && (route && !reference || s.takesInput() && isWorkVerb(verb)) && (result.fixed() || result.fake):
		v.severity = review.Block
	case reference:
	case !route && s.claimsSuccess():
		v.severity, v.says = review.Block, "reports success and does nothing"
	case result.random && !result.input && (fetches || route || computeVerbs.In(s.name)) && !chanceWords.In(s.name) && (s.takesInput() || record):
		v.severity, v.says = review.BlockIf(s.takesInput() && !route), "returns random numbers"
	case route && (result.rows > 1 || record && (result.numbers > 0 || s.takesData() && !s.writes())):
		v.severity = review.BlockIf(s.takesData() || result.numbers > 0 && (result.rows > 1 || result.numbers > 1))
	case (result.rows > 1 || record) && result.fixed() && s.takesInput() && !s.overrides() && (fetches || result.numbers > 0 || result.rows > 1 && !makerVerbs.Has(verb)):
		// Without a wait, a table that ignores its input is as often a template.
		if certain := fetches || (result.numbers > 0 || result.rows > 1 && dataOwners.In(s.owner)) && !s.mayBeRequired(); certain || terms.Mentions(s.header, "async") {
			v.severity = review.BlockIf(certain)
		}
	case verb == "list" && !s.takesInput() && result.numbers == 0 && !terms.Mentions(s.text(s.body), "id"):
		// Rows with neither a key nor a figure describe what the program offers.
	case (result.rows > 1 || record) && fetches && (result.numbers > 1 || result.rows > 1):
		remote := verb != "get" && verb != "list" || strings.Contains(s.header, "async") || dataOwners.In(s.owner) || b.waits > 0
		if certain := remote && result.fixed() || result.numbers > 1 && queryVerbs.Has(verb); certain && (remote || s.takesInput()) {
			v.severity = review.Block
		}
	}
	if v.found() && (sampleWords.In(s.name+" "+s.owner) || fakeWords.In(s.name)) {
		v.severity = review.Warn
	}
	return v
}

// claimsSuccess reports whether an asynchronous action answers with the status of work that it never started.
func (s subject) claimsSuccess() bool {
	result := s.does.result
	return effectVerbs.Has(s.verb()) && !makerVerbs.Has(s.verb()) && s.takesInput() && (terms.Mentions(s.header, "async") || terms.Mentions(s.header, "suspend")) && !s.property &&
		result.fields > 0 && slices.ContainsFunc(result.strings, successWords.Has) && !speakerWords.In(s.owner) && !s.hasOwnWords()
}

// takesData reports whether a route is given more than the request.
func (f *function) takesData() bool {
	return slices.ContainsFunc(f.parameters, func(name string) bool { return !plumbing.Has(name) }) || strings.Contains(f.mount, "/:") || strings.Contains(f.mount, "/{")
}

var fakeDeclaration = lazy.Regexp(`^\s*(?:export |private |static |final |const |let |var |val )*(?:[\w<>\[\]]+ )?\[?(\w+)(?:, \w+)?\]?\s*(?::[^=]+)?:?=\s*(?:(?:useState|ref)(?:<.*>)?\(\[|\[|\{|List\.of|listOf)`)

// findFakeRows finds a list of records that its own name calls fake, or of invented people in a component, and that the file goes on to use.
func findFakeRows(c change) (found []lineFinding) {
	for line := range c.addedLines("mock", "fake", "dummy", "= [", "([", "listof(", "list.of(") {
		match := fakeDeclaration.FindStringSubmatch(line.text)
		named := match != nil && fakeWords.Has(terms.FirstWord(match[1])) && terms.FirstWord(match[1]) != "placeholder" || fakeRowsNote.In(c.New.Line(line.number-1))
		if match == nil || !named && (!c.New.Has(syntax.JSX|syntax.SingleFile) || sampleWords.In(match[1])) || !c.New.Has(syntax.Grammar|syntax.SingleFile) || c.New.Has(syntax.InlineTests) {
			continue
		}
		code, _ := lex(c.New, c.New.Text, line.start+strings.Index(line.text, "="), min(len(c.New.Text), line.start+longestStub))
		open := code.find("[", "{", "(")
		for code.at(open+1).is("]") && code[open+1:].find("{") > 0 {
			open = open + 1 + code[open+1:].find("{")
		}
		rows := code[:code.closer(max(0, open))+1]
		people := slices.ContainsFunc(rows, func(t token) bool { return t.kind == quoted && inventedPerson.In(t.text) })
		if (named || people) && countRows(rows) > 1 && terms.CountMentions(c.New.Text, match[1]) > 1 {
			found = append(found, c.inventedAt(line.number, match[1]+" holds invented data", match[1]))
		}
	}
	return found
}

// findDelayedRows finds records that a timer hands over as if they came from a server.
func findDelayedRows(c change) (found []lineFinding) {
	if !c.New.Has(syntax.Web) {
		return nil
	}
	for line := range c.addedLines("settimeout(") {
		at := strings.Index(line.text, "setTimeout(")
		if at < 0 || commentLine.In(strings.TrimSpace(line.text)) {
			continue
		}
		code, _ := lex(c.New, c.New.Text, line.start+at+len("setTimeout"), min(len(c.New.Text), line.start+at+longestStub))
		if code = code[:code.closer(0)+1]; recordDelivery.In(code.String()) && countRows(code) > 1 && !c.inString(line) {
			found = append(found, c.inventedAt(line.number, "a timer delivers invented data", code.String()))
		}
	}
	return found
}

// inventedAt blocks, or warns if the file's name says that invented data is what it is for.
func (c change) inventedAt(line int, message, evidence string) lineFinding {
	name := path.Base(path.Dir(c.Path)) + "/" + stemOf(c.Path)
	return lineFinding{severity: review.BlockIf(!fakeWords.In(name) && !sampleWords.In(name)), line: line, message: message, evidence: evidence}
}

const (
	chanceWords  terms.List = `random rand jitter id uuid token nonce roll pick shuffle backoff delay`
	dataOwners   terms.List = `repository repo service dao client store gateway api`
	plumbing     terms.List = `req request res response reply w r c ctx next _ _req _request`
	successWords terms.List = `succeeded success successful sent delivered paid captured refunded completed queued`
	// makerVerbs may do its whole job by returning a record.
	makerVerbs     terms.List    = `create generate mark update apply add copy merge change process`
	inventedPerson terms.Phrase  = `^(john|jane) (doe|smith)$|^\w+@example\.com$|^(alice|bob)( [a-z]+)?$|^acme (corp|inc)`
	fakeRowsNote   terms.Phrase  = `^\s*(//|#|/\*)\W*((mock|fake|dummy|placeholder) (\w+ )?data\W*$|(mock|fake|dummy|placeholder|sample|hard-?coded|temporary)\b.*\b(for now|until|replace)\b|todo\W+(replace|fetch|load)\b.*\b(api|backend|database|server|real)\b)`
	recordDelivery terms.Pattern = `^\( \( \) => (\{ )?(set[A-Z]\w* \(|resolve \(|[\w .]+ =) \[ \{ id : `
)
