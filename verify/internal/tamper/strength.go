package tamper

import (
	"slices"
	"strings"

	"gitpf/internal/lazy"
	"gitpf/verify/internal/terms"
)

// strength orders assertions by how few results they accept.
type strength int

const (
	// vague: it exists, has a type, is not some other value, or did not fail.
	vague strength = iota + 1
	// truthy: it is true, false, empty or nothing.
	truthy
	bounded
	// partial: it has a size, or holds something.
	partial
	exact
	// opaque is a helper or matcher that is not known. It is given the benefit of the doubt.
	opaque
)

// grade is what a claim says of its operands.
type grade struct {
	strength strength
	// left and right are the operands. Only an equality has right for certain.
	left, right string
	relation    string
}

// subject is the operand that the code under test gave.
func (g grade) subject() string {
	if g.right != "" && (isConstant(g.left) || terms.StartsWithAny(strings.ToLower(terms.LastName(g.left)), "expect", "$expect", "want")) {
		return g.right
	}
	return g.left
}

func (g grade) isDenial() bool { return g.relation == "is false" || g.relation == "!=" }

var (
	orOperator    = lazy.Regexp(`\|\||\sor\s`)
	andOperator   = lazy.Regexp(`&&|\sand\s`)
	comparison    = lazy.Regexp(`[=!]==?|\s[<>]=?\s|[<>]=|\s(?:is not|is|not in|in|instanceof)\s`)
	constantValue = lazy.Regexp(`(?i)^(?:true|false|nil|null|none|undefined|-?[\d_.]+(?:e-?\d+)?[lfd]?|"[^"$#{]*"|'[^']*')$`)
	emptyValue    = lazy.Regexp(`(?i)^(?:true|false|nil|null|nullptr|none|undefined|0|""|''|\[\]|\{\})$`)
	sizeOperand   = lazy.Regexp(`^(?:len|count|sizeof|strlen)\(|\.(?:length|size|count|len|Count|Length)(?:\(\))?$`)
	typeOperand   = lazy.Regexp(`^(?:typeof\s|type\(|reflect\.TypeOf)|\.(?:getClass|GetType)\(\)(?:\.(?:get\w*Name\(\)|\w*Name))?$|\.constructor\.name$|\.__class__(?:\.__name__)?$`)
	wildcard      = lazy.Regexp(`expect\.(?:any|anything|\w+Containing|stringMatching)\(|\bANY\b|\b[aA]ny(?:String|Int|Long|List)?\(|\banything\b|\.Anything\b|It\.IsAny`)
	broadError    = lazy.Regexp(`^(?:\\?(?:Base)?Exception|Error|Throwable|StandardError|RuntimeException)(?:\.class|::class(?:\.java)?)?$`)
	errorType     = lazy.Regexp(`^[\w.:\\]*[A-Z][\w.:\\]*$`)
	messageOption = lazy.Regexp(`^(?:\w+\s*[=:]\s*)?r?["'/` + "`]|^new ")
)

func isConstant(operand string) bool { return constantValue.MatchString(operand) }

func withoutParentheses(source string) string {
	for source = strings.TrimSpace(source); strings.HasPrefix(source, "(") && strings.IndexByte(outline(source), ')') == len(source)-1; {
		source = strings.TrimSpace(source[1 : len(source)-1])
	}
	return source
}

// gradeCondition grades a condition that must hold or, if negated, must not.
func gradeCondition(source string, negated bool) grade {
	source = withoutParentheses(source)
	either, both := splitAt(source, orOperator), splitAt(source, andOperator)
	if parts := either; len(either) > 1 || len(both) > 1 {
		if len(either) == 1 {
			parts = both
		}
		var grades []grade
		for _, part := range parts {
			grades = append(grades, gradeCondition(part, negated))
		}
		best := slices.MaxFunc(grades, func(a, b grade) int { return int(a.strength - b.strength) })
		if best.relation = ""; len(either) > 1 != negated {
			best.strength = min(best.strength, partial)
		}
		return best
	}
	if at := comparison.FindStringIndex(outline(source)); at != nil && !strings.HasPrefix(source, "not ") {
		return gradeRelation(strings.TrimSpace(source[:at[0]]), strings.TrimSpace(source[at[0]:at[1]]), strings.TrimSpace(source[at[1]:]), negated)
	}
	for _, not := range []string{"!", "not "} {
		if rest, found := strings.CutPrefix(source, not); found {
			return gradeCondition(rest, !negated)
		}
	}
	g, head := grade{strength: truthy, left: source, relation: "is true"}, plain(outline(source))
	switch {
	case negated:
		if g.relation = "is false"; terms.HoldsAny(head, "empty", "isnone", "blank", ".nil", "equals(", "equal(") {
			g.strength = vague
		}
	case terms.HoldsAny(head, "issome", "isok", "iserr", "isinstance", "isarray", "ispresent", "hasattr", "callable", "isa?", "kindof"):
		g.strength = vague
	case terms.HoldsAny(head, "equal(", "equals(", ".is(", ".as(", "isclose(", "allclose(", "matches!"):
		g.strength = exact
	case terms.HoldsAny(head, "contains", "include", "startswith", "endswith", "startwith", "hasprefix", "hassuffix", "match", ".test(", "search(", "any(", "all("):
		g.strength = partial
	}
	return g
}

func gradeRelation(left, relation, right string, negated bool) grade {
	relation = strings.NewReplacer("===", "==", "!==", "!=", "is not", "!=", "is", "==").Replace(relation)
	if negated {
		relation = map[string]string{"==": "!=", "!=": "==", "<": ">=", "<=": ">", ">": "<=", ">=": "<", "in": "not in", "not in": "in"}[relation]
	}
	if relation == "==" && strings.EqualFold(right, "true") && !isConstant(left) {
		if inner := gradeCondition(left, false); inner.strength != truthy {
			return inner
		}
	}
	g := grade{strength: vague, left: left, right: right, relation: relation}
	either := func(matches func(string) bool) bool { return matches(left) || matches(right) }
	switch relation {
	case "==":
		switch {
		case terms.OneOf(left, "diff d"):
			g.strength = exact
		case either(typeOperand.MatchString), strings.HasPrefix(right, "expect.any"), strings.HasSuffix(strings.ToLower(left), "err") && right == "nil":
		case either(emptyValue.MatchString):
			g.strength = truthy
		case either(sizeOperand.MatchString), either(wildcard.MatchString):
			g.strength = partial
		default:
			g.strength = exact
		}
	case "<", "<=", ">", ">=":
		if terms.HoldsAny(strings.ToLower(left), "abs(", ".abs") {
			g.strength = exact
		} else if !terms.OneOf(relation+right, ">0 >=0 >=1 >-1 >0.0 >=0.0") && !terms.OneOf(left+relation, "0< 0<=") {
			g.strength = bounded
		}
	case "in", "not in":
		g.strength = partial
	}
	return g
}

// matcherPrefix is what frameworks put before the name of what is checked.
var matcherPrefix = lazy.Regexp(`^(?:xctassert|testassert|boostcheck|boostrequire|debugassert|assert|expect|require|check|refute|should|must|wont)?(?:to)?(?:be|is|are|have|has)?(not)?(?:be|have)?`)

func gradeClaim(c claim) grade {
	arg := func(i int) string {
		return strings.TrimSpace(strings.Join(c.args[min(i, len(c.args)):min(i+1, len(c.args))], ""))
	}
	if len(c.words) == 0 {
		return gradeCondition(arg(0), c.failsIf)
	}
	last, chain := c.words[len(c.words)-1], strings.Join(c.words, " ")
	prefix := matcherPrefix.FindStringSubmatch(last)
	name := last[len(prefix[0]):]
	negated := prefix[1] != "" || terms.AnyOf(c.words, "not never "+negations) || terms.StartsWithAny(last, "refute", "wont", "doesnot")
	plainly := func(s strength) grade { return grade{strength: s, left: arg(0)} }
	switch {
	case last == helperWord:
		return plainly(opaque)
	case terms.HoldsAny(chain, "throw", "raise", "reject", "panic", "failswith", "expectexception", "warns") && !strings.Contains(chain, "rejects toeq"):
		return grade{strength: gradeThrow(c, chain, negated), left: "(throws)"}
	case terms.HoldsAny(chain, "called", "receive", "verify"):
		if strings.HasSuffix(last, "called") && !negated || wildcard.MatchString(c.text) && !negated {
			return plainly(truthy)
		} else if terms.HoldsAny(last, "times", "once") && !strings.Contains(last, "with") {
			return plainly(partial)
		}
		return plainly(exact)
	case name == "" && len(c.words) > 1 && !terms.OneOf(last, "assert expect") && len(c.args) > 1, terms.OneOf(name, "eq eql equal equals equalto same sameas sameinstanceas strictequal deepequal deepstrictequal equalvalues streq exactly equivalentto"):
		if operator := comparison.FindString(arg(1)); strings.HasPrefix(arg(1), "be ") && operator != "" {
			return gradeCondition(arg(0)+strings.TrimPrefix(arg(1), "be"), negated)
		}
		return gradeRelation(arg(0), "==", arg(1), negated)
	case name == "" && len(c.args) > 0, terms.OneOf(name, "true ok truthy") && len(c.args) > 0:
		return gradeCondition(arg(0), negated)
	case terms.OneOf(name, "false falsy falsey"):
		return gradeCondition(arg(0), !negated)
	case terms.OneOf(name, "null nil none undefined empty zero blank"):
		if negated {
			return plainly(vague)
		}
		return grade{strength: truthy, left: arg(0), relation: "=="}
	case terms.OneOf(name, "defined ne exist exists present noerror noerr error a an kindof type typeof array string positive anything succeed occurred visible attached inthedocument") || strings.Contains(name, "instance"):
		return plainly(vague)
	case terms.StartsWithAny(name, "greater", "above") || terms.OneOf(name, "gt ge gte least"):
		return gradeRelation(arg(0), map[bool]string{true: ">=", false: ">"}[terms.HoldsAny(name, "equal", "least") || terms.OneOf(name, "ge gte")], arg(1), negated)
	case terms.StartsWithAny(name, "less", "below") || terms.OneOf(name, "lt le lte most"):
		return gradeRelation(arg(0), "<", arg(1), negated)
	case terms.OneOf(name, "between inrange"):
		return plainly(bounded)
	case terms.HoldsAny(name, "exactly", "snapshot", "elementsmatch", "matcharray") || slackOf(c.text) > 0:
		return grade{strength: exact, left: arg(0), right: arg(1)}
	case terms.OneOf(name, "text textcontent value url title") && len(c.args) > 1:
		return plainly(exact)
	case name == "property" && len(c.args) < 3:
		return plainly(truthy)
	case terms.OneOf(name, "in len count size like subset key") || terms.HoldsAny(name, "contain", "include", "match", "regex", "length", "startswith", "endswith", "startwith", "prefix", "suffix"):
		return grade{strength: partial, left: arg(0), right: arg(1)}
	}
	return plainly(opaque)
}

func gradeThrow(c claim, chain string, negated bool) strength {
	if negated || terms.HoldsAny(chain, "doesnot", "nothrow", "notthrow", "nothingraised") {
		return vague
	}
	found := truthy
	for i, arg := range c.args {
		// What follows unittest's callable is its input, and JUnit's third argument explains a failure.
		if i >= 2 && terms.EndsWithAny(chain, "assertraises", "assertthrows") {
			break
		}
		if messageOption.MatchString(arg) {
			return exact
		} else if errorType.MatchString(arg) && !broadError.MatchString(arg) {
			found = partial
		}
	}
	if typed, _, generic := strings.Cut(outline(c.text), ">("); generic && !broadError.MatchString(typed[strings.LastIndex(typed, "<")+1:]) {
		return partial
	}
	return found
}
