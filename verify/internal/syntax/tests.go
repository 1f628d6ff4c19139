package syntax

import (
	"slices"
	"strings"

	"gitpf/internal/lazy"
	"gitpf/verify/internal/terms"
)

// Test is a test, a helper, or a group of tests: a class, module or describe block.
type Test struct {
	Name       string
	Group      *Test
	Node, Body *Node
	// Marks are its annotations, or the modifiers and options of its call.
	Marks []*Node
	// Words are those of the call that declares it: it, skip, each.
	Words            []string
	IsTest, IsHelper bool
	// Dynamic means that the name in a runner's report is not known, or that not every run has it.
	Dynamic bool
}

// Path is the names of its groups, and then its own.
func (t *Test) Path() []string {
	if t == nil {
		return nil
	}
	return append(t.Group.Path(), strings.Clone(t.Name))
}

func (t *Test) marked(names string) bool {
	return slices.ContainsFunc(t.Marks, func(mark *Node) bool { return terms.OneOf(terms.LastName(mark.AnnotationName()), names) })
}

// Skip is what a mark says of whether a test runs. Without a Condition it never does.
type Skip struct {
	Node              *Node
	Condition, Reason string
	// Feature names the option of the build that the condition asks for.
	Feature string
}

// Tests is what a language's tests, skips and assertions look like.
type Tests struct {
	Endings     []string // how the names of test files end
	AnyFile     bool     // the runner collects a test whatever its file is named
	OnlyEndings bool     // no other name makes a test file
	// InFile tells without parsing whether a file may hold tests. By default it must be on a test path.
	InFile func(file *File, onTestPath bool) bool
	// Line matches where a test starts, in a language without a grammar.
	Line lazy.Regexp
	// Inline matches where the InlineTests of a file start, and IsInlineMark tells their annotations.
	Inline       lazy.Regexp
	IsInlineMark Sign[*Node]
	// Constraint returns the condition on which a file is built, or "".
	Constraint func(*File) string

	// Function tells a function that is a test, and Class a class that may hold some. Both may complete it.
	Function, Class Sign[*Test]
	// Calls and Groups declare tests, as in it("title", body). The runner rewrites the titles of the Retitled ones.
	Calls, Groups, Retitled string

	Macros          bool // a macro declares a test: its arguments are names, and the body follows it
	TitleCalls      bool // "title" { } is a test
	ModifiersFollow bool // as in it(...)->skip(condition)
	Subtests        bool // a test may only group others

	IsSkip       Sign[Call]  // it ends the running test as skipped
	SkipsIfFirst bool        // such a call may take its condition first
	IsHidden     Sign[*Test] // its name or its tags keep it from running
	MarksAll     Sign[*Node] // a statement that marks all the tests around it
	// Skips reads an annotation, or such a statement.
	Skips func(mark *Node) []Skip

	// Asserts decides, where it is certain, whether a call is an assertion. It gets the parts of the callee.
	Asserts func(call Call, parts []string) (asserts, certain bool)
	// Misread matches an assertion that parses as a comparison, and captures its name and type.
	Misread          lazy.Regexp
	Fails            Sign[Call]  // it fails the test outright. By default, fail() and its like do
	Checks           Sign[*Node] // it can fail a test without being an assertion
	Handles          string      // the arguments that only hand the test to an assertion
	MatcherArguments bool        // as in expect(x).to(matcher)
	VerifyLeads      bool        // verify(mock) asserts
	VerifyEnds       bool        // mock.verify asserts
	ShouldLeads      bool        // a chain that starts with should asserts
	TypeTests        bool        // a constant with a declared type tests the type

	UntypedCatch       bool        // any catch clause catches a failed assertion
	FailureIsException bool        // one for Exception does
	Recovers           string      // the calls that stop a panic
	DropsResult        Sign[*Test] // a helper that runs all tests, and ends without their result
}

// Tests is what tests look like in the node's language.
func (n *Node) Tests() *Tests { return &n.File.Language.Tests }

// The calls that RSpec, Jest and their kin share.
const (
	specCalls  = "it test specify xit xtest xspecify fit ftest example xexample fexample scenario xscenario fscenario"
	specGroups = "describe context suite feature xdescribe xcontext fdescribe fcontext xfeature shared_examples shared_examples_for"
)
