package tamper

import (
	"slices"
	"strings"

	"gitpf/internal/lazy"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

// claim is an assertion as it is written, in any framework.
type claim struct {
	// node is nil in a file that no grammar reads.
	node *syntax.Node
	text string
	// words are the plain names of the chain: expect, not, tobe. A bare condition has none.
	words []string
	args  []string
	// helper names the function of the same file that does the asserting.
	helper string
	// failsIf means that the condition is that of failure, as in Go.
	failsIf bool
	// messages are the strings that only explain a failure.
	messages []string
}

var assertingName = lazy.Regexp(`^_?(?:(?:[aA]ssert|[eE]xpect|[rR]efute|[vV]erify|should|Should|wont|XCTAssert)s?(?:$|[A-Z_])|must_|(?:debug|prop)_assert|` +
	`(?:ASSERT|EXPECT|REQUIRE|CHECK|BOOST_CHECK|BOOST_REQUIRE|BOOST_TEST|TEST_ASSERT|STATIC_REQUIRE)(?:$|_)|(?:ck|static)_assert|and(?:Expect)|is_expected$|Eventually$|Consistently$)`)

// isAssertion tells by its name alone.
func isAssertion(call syntax.Call) bool {
	if isFailure(call) {
		return true
	}
	tests, callee := call.Node.Tests(), call.Callee()
	parts := strings.Split(callee, ".")
	if tests.Asserts != nil {
		if asserts, certain := tests.Asserts(call, parts); certain {
			return asserts
		}
	}
	if parts[0] == "expect" && len(parts) == 2 && call.Receiver.Is(syntax.Identifier) && terms.OneOf(call.Name, "extend any anything objectContaining arrayContaining stringContaining stringMatching") {
		return false
	}
	return terms.OneOf(callee, "raises strictEqual deepStrictEqual deepEqual") || slices.ContainsFunc(parts, func(part string) bool {
		// Plain "verify" is as often the code under test.
		return assertingName.MatchString(part) && (!strings.HasPrefix(plain(part), "verify") || tests.VerifyLeads && part == parts[0] || tests.VerifyEnds && len(call.Args) == 0) &&
			(!strings.HasPrefix(plain(part), "should") || part != parts[0] || tests.ShouldLeads) && part+call.Name != "assertNew"
	})
}

// isFailure tells a call that fails the test outright.
func isFailure(call syntax.Call) bool {
	if fails := call.Node.Tests().Fails; fails != nil {
		return fails(call)
	}
	return terms.OneOf(call.Name, "fail flunk FAIL ADD_FAILURE") && (call.Receiver == nil || terms.OneOf(strings.TrimPrefix(call.Receiver.Text(), "$"), "self this pytest assert expect t done Assert Assertions"))
}

func isOutput(call syntax.Call) bool {
	return terms.OneOf(plain(call.Name), "print println printf puts p pp log logf warn dbg eprintln vardump printr printstacktrace debug info") ||
		terms.StartsWithAny(call.Callee(), "console.", "logger.", "logging.", "log.")
}

// claims lists the assertions below a node, in document order.
func (r *reader) claims(root *syntax.Node) (found []claim) {
	links, misread := map[*syntax.Node]bool{}, r.file.Language.Tests.Misread
	for node := range root.All(syntax.Assert, syntax.CallRole, syntax.Member, syntax.Binary, syntax.If) {
		parts := node.Children()
		c := claim{node: node, text: node.Text()}
		switch call, isCall := node.Call(); {
		case links[node] || len(parts) == 0:
			continue
		case node.Is(syntax.Assert):
			c.args, c.text = []string{parts[0].Unwrap().Text()}, parts[0].Text()
			for _, message := range parts[1:] {
				c.messages = append(c.messages, literalsIn(message.Text())...)
			}
		case node.Is(syntax.If):
			failure := failureIn(node)
			if failure == nil {
				continue
			}
			links[failure], c.failsIf, c.messages = true, true, literalsIn(failure.Text())
			c.args = []string{condition(node).Text()}
			c.text = node.Field("initializer").Text() + " " + c.args[0]
		case node.Kind() == "infix_expression" && len(parts) == 3 && strings.HasPrefix(parts[1].Text(), "should"):
			c.words, c.args = []string{"expect", plain(parts[1].Text())}, []string{parts[0].Text(), parts[2].Text()}
		case node.Is(syntax.Binary) && misread != "" && misread.MatchString(c.text):
			names := misread.FindStringSubmatch(c.text)
			c.words, c.args, links[parts[0]] = []string{plain(names[1])}, names[2:], true
		case isCall && isStatement(node) && r.asserts(call.Name):
			c.words, c.args, c.helper = []string{helperWord}, call.ArgTexts(), call.Name
		case isCall && r.isAssertion(call), node.Is(syntax.Member) && isStatement(node) && (strings.HasPrefix(c.text, "expect(") || strings.Contains(c.text, ".should.")):
			c.follow(node, links)
			r.resolve(&c)
		default:
			continue
		}
		found = append(found, c)
	}
	return found
}

const negations = "notto tonot shouldnot" //nolint:misspell // Gomega's ShouldNot, made plain.

// helperWord stands for a call of one of the file's own asserting functions.
const helperWord = "(helper)"

func (r *reader) asserts(name string) bool {
	known, seen := r.asserting[name]
	if helper := r.helpers[name]; helper != nil && !seen {
		r.asserting[name] = false
		known = len(r.claims(helper.Body)) > 0
		r.asserting[name] = known
	}
	return known
}

// failureIn returns the statement by which a branch fails the test, or nil.
func failureIn(branch *syntax.Node) *syntax.Node {
	then := consequence(branch)
	if condition(branch) == nil {
		return nil
	}
	for _, statement := range append(then.Statements(), then.Unwrap()) {
		if call, isCall := statement.Call(); isCall && isFailure(call) || statement.Is(syntax.Throw) && !isSkipStatement(statement) && !inDouble(branch) {
			return statement
		}
	}
	return nil
}

// inDouble reports whether a node lies in a callback or fake that is not itself a test.
func inDouble(node *syntax.Node) bool {
	f := node.Enclosing(syntax.FunctionRole, syntax.Lambda)
	if f.Is(syntax.Lambda) {
		call, _ := f.Enclosing(syntax.CallRole).Call()
		return call.Node == nil || callUnit(call.Node) == nil && !terms.OneOf(call.Name, "Run test forEach each it runTest runBlocking")
	}
	// A script is itself the test, so its functions lie inside one.
	return f != nil && (f.File.Has(syntax.Commands) || f.Enclosing(syntax.FunctionRole, syntax.Lambda) != nil)
}

func consequence(branch *syntax.Node) *syntax.Node {
	if then := branch.Field("consequence", "body"); then != nil {
		return then
	}
	if parts := branch.Children(); len(parts) > 1 && branch.File.Has(syntax.FieldlessIf) {
		return parts[1]
	}
	return nil
}

// follow reads a chain of calls from its start, and notes its links.
func (c *claim) follow(node *syntax.Node, links map[*syntax.Node]bool) {
	node = node.Unwrap()
	links[node] = true
	call, isCall := node.Call()
	if parts := node.Children(); !isCall {
		if node.Is(syntax.Member) && len(parts) > 1 {
			c.follow(parts[0], links)
			node = parts[len(parts)-1]
		}
		c.words = append(c.words, plain(node.Text()))
		return
	}
	if call.Receiver != nil && terms.StartsWithAny(plain(call.Name), "should", "must", "wont") && !call.Receiver.Is(syntax.Self) {
		c.args = append(c.args, call.Receiver.Text())
		c.words = append(c.words, "expect")
	} else if call.Receiver != nil {
		c.follow(call.Receiver, links)
	}
	if inner, curried := node.Field("function").Call(); curried || node.File.Has(syntax.TrailingLambdas) && node.Child(syntax.CallRole) != nil {
		links[inner.Node], links[node.Child(syntax.CallRole)] = true, true
	}
	c.words = append(c.words, plain(call.Name))
	if node.Tests().MatcherArguments && terms.OneOf(plain(call.Name), "to should "+negations) && len(call.Args) > 0 && !call.Args[0].Is(syntax.Binary) {
		c.follow(call.Args[0], links)
		return
	}
	for _, arg := range call.ArgTexts() {
		if !terms.OneOf(arg, node.Tests().Handles) {
			c.args = append(c.args, arg)
		}
	}
	if typed := node.Child(syntax.CallRole).Text() + node.Text(); node.File.Has(syntax.TrailingLambdas) && strings.HasPrefix(typed, call.Name+"<") {
		c.args = append(c.args, terms.Names(typed)[1:min(2, len(terms.Names(typed)))]...)
	}
}
