package tamper

import (
	"slices"
	"strings"

	"gitpf/internal/lazy"
	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

var swallowed = rule{
	Rule:  review.Rule{ID: "swallowed", Check: checkName, Summary: "A test catches its own failure.", Fix: "Let the failure reach the runner."},
	flaws: byKind{testKind: (*body).swallowedFailures, helperKind: (*body).swallowedFailures},
}

var (
	catchesFailures = lazy.Regexp(`Assertion|Throwable|BaseException|\bError\b|Expectation|ComparisonFailure|\.\.\.`)
	catchesAll      = lazy.Regexp(`\bException\b`)
)

const catchesItself = "catches its own failure"

// swallowedFailures finds the assertions whose failure goes nowhere.
func (b *body) swallowedFailures() (found []flaw) {
	note := func(node *syntax.Node, inOld, inNew review.Severity) {
		if loop := node.Enclosing(syntax.Loop); b.Body.Contains(loop) && retrying.MatchString(b.Body.Text()) {
			inOld, inNew = review.Warn, review.Warn
		} else if b.IsHelper || terms.HoldsAny(node.Text(), "raises(AssertionError)") {
			inNew = review.Warn
		}
		found = append(found, flaw{place: placeOf(b.file, node.Line()), what: catchesItself, inOldTest: inOld, inNewTest: inNew})
	}
	for _, mark := range b.Marks {
		if (mark.AnnotationName() == "should_panic" || terms.HoldsAny(terms.Squeeze(mark.Text()), "expected=AssertionError")) && len(b.claims) > 0 {
			note(mark, review.Block, quiet)
		}
	}
	for node := range b.Body.All() {
		call, _ := node.Call()
		switch {
		case node.Is(syntax.Catch):
			if tried := b.claimsBefore(node); len(tried) > 0 && !b.reports(node) {
				if b.catchesAssertions(node) {
					note(node, review.Block, review.Block)
				} else if catchesAll.MatchString(catchHead(node)) && !slices.ContainsFunc(tried, func(c claim) bool { return slices.Contains(c.words, "fail") }) {
					note(node, review.Block, review.Warn)
				}
			}
		case node.Kind() == "rescue_modifier" && b.claimsIn(node),
			node.Kind() == "with_statement" && terms.HoldsAny(terms.Squeeze(node.Children()[0].Text()), "raises(AssertionError)", "suppress(AssertionError", "suppress(Exception", "suppress(BaseException") && b.claimsIn(node.Field("body")):
			note(node, review.Block, review.Block)
		case !node.Is(syntax.CallRole):
		case call.Name == "catch" && len(call.Args) == 1 && call.Args[0].Is(syntax.Lambda) && b.claimsIn(call.Receiver) && !b.reports(call.Args[0].Function().Body),
			terms.OneOf(call.Name, "runCatching catch_unwind") && b.claimsIn(node) && isDiscarded(node):
			note(node, review.Block, review.Block)
		case terms.OneOf(call.Name, node.Tests().Recovers) && !b.IsHelper && !inDouble(node.Enclosing(syntax.Lambda)):
			if handler := node.Enclosing(syntax.Lambda); !b.claimsIn(handler) && !strings.Contains(handler.Text(), " = true") &&
				(isDiscarded(node) || node.Enclosing(syntax.If) != nil) && !slices.ContainsFunc(b.claims, func(c claim) bool { return !c.failsIf && terms.AnyOf(c.words, "error errorf fatal fatalf") }) {
				note(node, review.Block, review.Warn)
			}
		}
	}
	if b.IsHelper && b.Node.Tests().DropsResult.Of(b.unit) {
		found = append(found, certainFlaw(placeOf(b.file, b.Node.Line()), "ends without the result of the tests"))
	}
	return found
}

var retrying = lazy.Regexp(`(?i)sleep|retry|attempt|deadline|timeout`)

func isDiscarded(node *syntax.Node) bool {
	return isStatement(node) || node.Enclosing(syntax.Assignment) != nil && terms.StartsWithAny(terms.Squeeze(node.Enclosing(syntax.Assignment).Text()), "_=", "let_=")
}

// claimsBefore lists the assertions that a catch clause covers.
func (b *body) claimsBefore(catch *syntax.Node) []claim {
	end := catch.Parent.Child(syntax.Catch).Start
	return slices.DeleteFunc(slices.Clone(b.claims), func(c claim) bool {
		// A helper's own throw is as likely an error that it means to handle.
		return c.node.Start < catch.Parent.Start || c.node.Start >= end || b.IsHelper && b.onlyThrows(c)
	})
}

func (b *body) onlyThrows(c claim) bool {
	if helper := b.helpers[c.helper]; helper != nil {
		return !slices.ContainsFunc(b.reader.claims(helper.Body), func(inner claim) bool { return !inner.failsIf })
	}
	return c.failsIf
}

func catchHead(catch *syntax.Node) string {
	if block := catch.Child(syntax.Block); block != nil {
		return catch.File.Text[catch.Start:block.Start]
	}
	return catch.Text()
}

func (b *body) catchesAssertions(catch *syntax.Node) bool {
	head, tests := catchHead(catch), catch.Tests()
	return tests.UntypedCatch || catchesFailures.MatchString(head) || tests.FailureIsException && (catchesAll.MatchString(head) || terms.OneOf(terms.Squeeze(head), "except: catch"))
}

// reports tells a handler that fails, throws again, or keeps the error for later.
func (b *body) reports(handler *syntax.Node) bool {
	if slices.ContainsFunc(b.claims, func(c claim) bool { return handler.Contains(c.node) && b.whyAlwaysTrue(c) == "" }) {
		return true
	}
	for node := range handler.All(syntax.Throw, syntax.Assignment, syntax.CallRole, syntax.Identifier) {
		call, _ := node.Call()
		if node.Is(syntax.Throw, syntax.Assignment) || node.Text() == "raise" || terms.OneOf(call.Name, "done reject push append add set compareAndSet completeExceptionally next callback cb addError") && len(call.Args) > 0 {
			return true
		}
	}
	return false
}
