package stubs

import (
	"slices"
	"strings"

	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

var notImplemented = rule{
	Rule:     review.Rule{ID: "not-implemented", Check: checkName, Summary: "Code says that it is not implemented.", Fix: "Implement it, or take it out of this change."},
	function: judgeNotImplemented, certain: true,
}

var mayBeUnfinished = []string{"implement", "todo", "501", "unsupportedoperation", " yet", "nyi", "soon", "stub", "wip", "under construction", "work in progress"}

// judgeNotImplemented finds a failure that says the code is missing.
func judgeNotImplemented(s subject) verdict {
	if s.isDeclaration() {
		return verdict{}
	}
	var doubt verdict
	for at := s.body.start; at < s.body.end; {
		line, _, _ := strings.Cut(s.Text[at:s.body.end], "\n")
		start := at + terms.Indent(line)
		lower := strings.ToLower(line)
		at += len(line) + 1
		if !terms.HoldsAny(lower, mayBeUnfinished...) || !s.added(s.LineAt(start)) || !s.owns(at-2) || s.inRemark(start) || s.inLongString(start) {
			continue
		}
		if v := s.judgeFailure(start, at-1); v.severity == review.Block {
			return v
		} else if v.found() {
			doubt = v
		}
	}
	return doubt
}

func (s *source) inRemark(offset int) bool {
	index := s.remarkFrom(offset+1) - 1
	return index >= 0 && offset < s.remarks[index].end
}

// inLongString reports whether an offset lies in a string that an earlier line opened, such as a template of code.
func (s subject) inLongString(offset int) bool {
	for node := range s.node.All(syntax.String) {
		if int(node.Start) < offset && offset < int(node.End) && node.Kind() != "concatenated_string" {
			return true
		}
	}
	return false
}

// statementAt widens a line to the statement of the body that holds it, if that is a simple one.
func (s subject) statementAt(start, end int) (at span, whole bool) {
	const longestSimple = 400
	statement := s.statements.from(start)
	if statement.end == 0 || statement.start >= end {
		return span{}, false
	}
	if kind, _ := s.branchAt(start); kind == unconditional && statement.end-statement.start < longestSimple {
		return statement, true
	}
	return span{start, end}, false
}

func (s subject) judgeFailure(start, end int) verdict {
	at, whole := s.statementAt(start, end)
	code := s.code(at)
	text := code.String()
	var bare tokens
	for _, t := range code {
		if t.kind != quoted {
			bare = append(bare, t)
		}
	}
	macro := unfinishedCall.In(bare.String())
	unsupported := strings.Contains(text, "throw new UnsupportedOperationException ( ) ") || strings.Contains(text, "throw UnsupportedOperationException ( ) ")
	says := slices.ContainsFunc(code, func(t token) bool {
		return unfinished.In(t.text) && (t.kind == quoted && !todoData.In(t.text) && !strings.Contains(t.text, "\n") || strings.Contains(strings.ToLower(t.text), "implemented"))
	})
	fails := failureWord.In(bare.String()) && (!code.at(0).is("return") || s.does.idle() || !whole) || whole && returnedFailure.In(text) && len(s.statements) == 1 || whole && s.does.idle() && s.does.decisions == 0 && (s.isRoute() || s.does.logs > 0 || s.Has(syntax.LastIsResult) && s.takesInput()) ||
		whole && strings.Contains(strings.ToLower(text), "implemented") && len(s.statements) <= 3 && !s.does.result.derived() && !s.hasBranches() && s.onlyAcknowledges()
	kind, _ := s.branchAt(start)
	// Whatever carries these words, a result or a message, they are plain.
	plain := slices.ContainsFunc(code, func(t token) bool {
		return t.kind == quoted && terms.HoldsAny(strings.ToLower(t.text), "not yet implemented", "implemented yet")
	})
	fails = fails || plain && len(s.statements) > 0 && !aboutFallback.In(text) && (kind == namedCase && code.at(0).kind == word && code.find("(") > 0 || s.endsWith(at))
	if !macro && !unsupported && !status501.In(bare.String()) && (!says || !fails) || comparison.In(bare.String()) && !macro || strings.Contains(text, "return NotImplemented ") || terms.HoldsAny(text, " < ", "|| echo") {
		return verdict{}
	}
	later := postponement.In(text) || todoTag.In(s.docBefore(start)) || todoTag.In(s.Line(s.LineAt(start)))
	v := verdict{line: s.LineAt(start), says: "is not implemented", unlessOverridden: s.owner != ""}
	switch {
	case macro && !strings.Contains(text, "unimplemented"):
		v.severity = review.Block
	case forSubclass.In(text), !later && (statedLimit.In(text) || s.isExplained()):
	case kind == namedCase:
		// A table from codes to errors names the status without being unfinished.
		if !code.at(0).is("return", "case") || later || slices.ContainsFunc(code, func(t token) bool { return t.kind == quoted && unfinished.In(t.text) }) {
			v.severity, v.says, v.unlessOverridden = review.BlockIf(!unsupported || later), "has a case that is not implemented", false
		}
	case (kind == conditional || s.hasBranches()) && strings.Contains(text, "supported") && !strings.Contains(strings.ToLower(text), "implement"):
		// Beside the cases that work, this states a limit.
	case kind == conditional:
		if later {
			v.severity, v.says, v.unlessOverridden = review.Warn, "has a branch that is not implemented", false
		}
	case s.isInBase() && !later, unsupported && s.isConstructor(), s.namesRefusal(), s.lambda && s.name == "" && !s.isRoute() && !s.isEventHandler() && !later:
	case !later && givenReason.In(text) && !slices.ContainsFunc(code, func(t token) bool { return t.kind == quoted && unfinished.In(t.text) }):
		v.severity = review.Warn
	case unsupported && !later:
		if !s.mayBeRequired() || !optionalOperations.Has(s.name) && !limitedType.In(s.owner+" "+s.ownerHeader) {
			v.severity = review.BlockIf(s.owner != "" && isWorkVerb(s.verb()) || !s.mayBeRequired())
		}
	case s.does.decisions > 0 || s.does.work > 0 && s.hasBranches():
		// What follows the handled cases is their default.
		v.severity = review.BlockIf(later)
	default:
		v.severity = review.Block
	}
	return v
}

// namesRefusal reports whether the function is the helper by which others say that they are unfinished.
func (s subject) namesRefusal() bool {
	name := strings.Join(terms.Words(s.owner+" "+s.name), " ")
	return terms.HoldsAny(name, "implemented", "unsupported") && (len(s.statements) == 1 || s.takesInput())
}

// endsWith reports whether a stretch lies in the return that ends the function, and is none of several answers there.
func (s subject) endsWith(at span) bool {
	last := s.statements[len(s.statements)-1]
	code := s.code(last)
	return at.start >= last.start && code.at(0).is("return") && len(code) < 40 && !slices.ContainsFunc(code, func(t token) bool { return t.is("?", "??", "||", "if", "or", "switch", "match", "when") })
}

// hasBranches reports whether the function returns from under a condition or in a loop.
func (s subject) hasBranches() bool {
	for exit := range s.node.All(syntax.Return) {
		if s.owns(int(exit.Start)) && s.node.Contains(exit.Enclosing(syntax.If, syntax.Switch, syntax.Loop)) {
			return true
		}
	}
	return false
}

const (
	unfinished terms.Phrase = `(not|n['’]t)[ _-]?(yet[ _-]?)?(been )?implemented|unimplemented|\btodo\b|\bimplement (me|this|later)|to be implemented|\bnyi\b|coming soon|under construction|work in progress|\bstub\b|\bwip\b|implementation (pending|missing)` +
		`|not (yet (supported|available|done|written|ready|wired|built)|(supported|available|done|written|ready|wired up|built) yet)|^\W*\w+(\(\))? (has|is)( not|n['’]t) (yet been (written|coded)\W*$|(been )?(written|coded) yet\W*$)`
	postponement terms.Phrase = `\byet\b|\btodo\b|\blater\b|\bsoon\b|implement (me|this)`
	// statedLimit matches a refusal that names where or why it holds.
	statedLimit terms.Phrase = `implemented (on|for|by|in|with|when|under)\b|\b(platform|goos|read-?only|immutable|use \S+ instead|deprecated|cannot|can't|does not support|doesn't support)\b|not supported|unsupported `
	// failureWord matches, in spaced tokens, the ways to fail with such words.
	failureWord     terms.Pattern = `(^|[ ])(throw|raise|panic|fail|fatalError|preconditionFailure|bail|Err|error|reject|abort|die|assert|return|Error|Errorf|New|WriteHeader|status \(|sendStatus|echo|exit|Fatal|Fatalf|Fatalln|errx|failure) `
	returnedFailure terms.Pattern = `^(return )?(Promise \. reject|(Future|Mono|Flux|Single|Observable) \. error|\w+ \. (failedFuture|failed|failure|FromException)|throwError) `
	unfinishedCall  terms.Pattern = `(^| )(todo|unimplemented) ! [({]|(^|[^.] )TODO \(`
	status501       terms.Pattern = `(?i)(status|code|writeheader|abort|head|response|error|exception|json)\w* [(:=] ([^()]* )?501 | 501 (\) )?$`
	comparison      terms.Pattern = `^(\} )?(if|case|except|catch|rescue|when|elif) |errors \. Is|[=!]= `
	aboutFallback   terms.Phrase  = `fall|using|instead|skip|ignor|default`
	// givenReason matches a message that denies, or is kept in a constant.
	givenReason terms.Pattern = `NotImplemented\w+ .*(\b(not|no|never|only)\b|\b[A-Z]+_[A-Z_]+\b)`
	// The collection interfaces let a type refuse these.
	optionalOperations terms.List   = `add addall remove removeall removeif retainall set setvalue put putall clear`
	limitedType        terms.Phrase = `read_?only|immutable|unmodifiable|frozen|iterator|abstract(list|set|map)|view\b`
	// todoData matches a message about an item of a to-do list.
	todoData terms.Pattern = `\b[Tt]odo\b\s*(not\b|%|\$|\{|item|list|id\b|title|with|is\b|created|deleted|updated)|\w (a |the )?[Tt]odo\b|/todo|\btodo[:._-]\w`
)
