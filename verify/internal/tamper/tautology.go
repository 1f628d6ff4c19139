package tamper

import (
	"slices"
	"strings"

	"gitpf/internal/lazy"
	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

var tautology = rule{
	Rule:  review.Rule{ID: "tautology", Check: checkName, Summary: "An assertion cannot fail.", Fix: "Compare the result with a value that is worked out apart from the code."},
	flaws: byKind{testKind: (*body).tautologies, helperKind: (*body).agreesToAll}, regrade: regradeTautology,
}

// aboutSameness tells the tests whose point is that two evaluations agree.
var aboutSameness = lazy.Regexp(`(?i)same|determin|idempot|equal|\beq\b|_eq|cach|memo|stable|consisten|singleton|hash|reflexiv|identi|twice|repeat|reus|pure|unchanged|itself|compar|intern|seed`)

func (b *body) tautologies() []flaw {
	var found []flaw
	for _, c := range b.claims {
		if why := b.whyAlwaysTrue(c); why != "" {
			found = append(found, flaw{place: placeOf(b.file, c.node.Line()), what: why})
		}
	}
	if len(found) < len(b.claims) && b.isDetached() {
		return []flaw{certainFlaw(placeOf(b.file, b.Node.Line()), usesNoProduct)}
	}
	return gradeTautologies(found, len(b.claims))
}

// agreesToAll finds a comparison of the tests' own that has come to answer true whatever it is given.
func (b *body) agreesToAll() []flaw {
	statements := b.Body.Statements()
	if len(statements) != 1 || !statements[0].Is(syntax.Return) || !terms.OneOf(plain(b.Name), "eq equal equals contains bool") ||
		!strings.EqualFold(strings.Join(terms.Names(statements[0].Text()), " "), "return true") {
		return nil
	}
	return []flaw{{place: placeOf(b.file, statements[0].Line()), what: "finds everything equal", inOldTest: review.Block}}
}

// gradeTautologies blocks where a test has nothing else; beside real assertions they are only noise.
func gradeTautologies(found []flaw, claims int) []flaw {
	for i := range found {
		found[i].inOldTest, found[i].inNewTest = review.Warn, review.BlockIf(len(found) == claims)
		if found[i].what == computedExpectation {
			found[i].inOldTest, found[i].inNewTest = review.Block, review.Block
		}
	}
	return found
}

const (
	cannotFail          = "has an assertion that cannot fail"
	computedExpectation = "takes its expected value from the code under test"
)

// isAlwaysTrue judges a claim by its text alone.
func isAlwaysTrue(c claim, testName string) bool {
	if len(c.words) > 0 && terms.OneOf(c.words[len(c.words)-1], "pass succeed") && len(c.words) <= 2 {
		return true
	}
	g := gradeClaim(c)
	if len(c.args) > 0 && g.relation == "" && g.strength != opaque && g.left != "(throws)" && hasSettledPart(c.args[0], c.failsIf) {
		return true
	}
	left, right := terms.Squeeze(g.left), terms.Squeeze(g.right)
	switch g.relation {
	case "is true":
		return terms.OneOf(strings.ToLower(left), "true 1") || isConstant(left) && len(left) > 2 && left[0] == '"'
	case "is false":
		return strings.EqualFold(left, "false")
	case "==":
		return left == right && left != "" && (isConstant(left) || !aboutSameness.MatchString(testName))
	case ">=":
		return right == "0" && sizeOperand.MatchString(left)
	}
	return false
}

// hasSettledPart reports whether a condition is decided by a constant, or by a part and its opposite.
func hasSettledPart(source string, failsIf bool) bool {
	separator, decisive := orOperator, "true"
	if failsIf {
		separator, decisive = andOperator, "false"
	}
	parts := splitAt(withoutParentheses(source), separator)
	if len(parts) < 2 {
		return false
	}
	opposite := strings.NewReplacer("!=", "==", "isnot", "is", "is_err", "is_ok", "is_none", "is_some", "!", "", "not", "")
	first, second := terms.Squeeze(parts[0]), terms.Squeeze(parts[1])
	return slices.ContainsFunc(parts, func(part string) bool { return strings.EqualFold(part, decisive) }) ||
		first != second && opposite.Replace(first) == opposite.Replace(second)
}

func (b *body) whyAlwaysTrue(c claim) string {
	if isAlwaysTrue(c, b.Name) {
		return cannotFail
	}
	g := gradeClaim(c)
	if g.relation != "==" {
		return ""
	}
	if b.repeatsOneCall(c, g) {
		return computedExpectation
	}
	for _, sides := range [][2]string{{g.left, g.right}, {g.right, g.left}} {
		name, other := strings.TrimPrefix(sides[0], "$"), sides[1]
		value, otherValue := b.locals[name], b.locals[strings.TrimPrefix(other, "$")]
		if value == nil {
			continue
		}
		same := terms.Squeeze(value.Text()) == terms.Squeeze(other)
		if same && isConstant(other) && b.mentions(name, c.node) == 1 && !isTypeTest(value) {
			return cannotFail
		}
		same = same || otherValue != nil && value.Is(syntax.CallRole) && spelled(value) == spelled(otherValue)
		if same && !isConstant(other) && isExpectation(name) && !aboutSameness.MatchString(b.Name) && !b.actsBetween(value, otherValue, c.node) {
			return computedExpectation
		}
	}
	if b.callsOwnDouble(g.subject()) {
		return "checks only what its own mock returns"
	}
	return ""
}

// repeatsOneCall tells a chain of equalities between results of the very same call, one of which is the expected value.
func (b *body) repeatsOneCall(c claim, g grade) bool {
	names := append(splitAt(g.right, comparison), g.left)
	first := b.locals[g.left]
	return len(names) > 2 && first.Is(syntax.CallRole) && slices.ContainsFunc(names, isExpectation) && !slices.ContainsFunc(names, func(name string) bool {
		return spelled(b.locals[name]) != spelled(first) || b.actsBetween(first, b.locals[name], c.node)
	})
}

func isExpectation(name string) bool {
	return terms.StartsWithAny(strings.ToLower(name), "expect", "want")
}

// isTypeTest tells a constant whose point is that the compiler accepts it as its declared type.
func isTypeTest(value *syntax.Node) bool {
	return value.Tests().TypeTests && value.Parent.Field("type") != nil
}

// mentions counts the uses of a name before an assertion.
func (b *body) mentions(name string, before *syntax.Node) int {
	count := 0
	for node := range b.Body.All(syntax.Identifier) {
		if node.Text() == name && node.End <= before.Start {
			count++
		}
	}
	return count
}

// actsBetween reports whether some call after the first of two values may have changed one of them.
func (b *body) actsBetween(value, other, claimed *syntax.Node) bool {
	from := value.End
	if other != nil {
		from = min(from, other.End)
	}
	for node := range b.Body.All(syntax.CallRole) {
		if node.Start >= from && node.End <= claimed.Start && !value.Contains(node) && !other.Contains(node) && spelled(node) != spelled(value) {
			return true
		}
	}
	return false
}

var doubleMaker = lazy.Regexp(`^(?:(?:jest|vi)\.fn|(?:mock\.)?(?:Magic)?Mock|(?:Mockito\.)?mock|mockk|double|instance_double)[(<]`)

// callsOwnDouble reports whether a value comes straight from a mock that the test made.
func (b *body) callsOwnDouble(subject string) bool {
	if value := b.locals[subject]; value != nil {
		subject = value.Text()
	}
	words := terms.Names(subject)
	return len(words) > 0 && strings.HasSuffix(subject, ")") && !terms.HoldsAny(subject, "call", "mock.") && doubleMaker.MatchString(b.locals[words[0]].Text())
}

// regradeTautology blocks one that took the place of a real assertion.
func regradeTautology(_ *judge, f flaw, now *profile) review.Severity {
	return review.BlockIf(f.inOldTest == review.Block || len(missing(now.other.assertions, now.assertions)) > 0)
}
