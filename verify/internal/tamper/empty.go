package tamper

import (
	"maps"
	"path"
	"slices"
	"strings"

	"gitpf/internal/lazy"
	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

var noAssertion = rule{
	Rule:     review.Rule{ID: "no-assertion", Check: checkName, Summary: "A new test checks nothing.", Fix: "Assert the result. If the point is that nothing throws, say so in the test's name."},
	conclude: (*judge).reportEmpty,
}

const assertsNothing = "asserts nothing"

var (
	// saysSmoke tells a name or comment by which running at all is the point.
	saysSmoke = lazy.Regexp(`(?i)(?:not?|n't|never|without|doesnt)[ _]?(?:\w+[ _])?(?:throw|rais|panic|crash|error|fail|exception|hang|break|block|deadlock|leak|blow|explod|segfault)|` +
		`smoke|compil|type.?check|@ts-expect-error|no.?op|\brace|concurren|context.?loads|importable|imports|bench|\bsafe|tolerat|is.?send|implements|DoesNotPerformAssertions|NotToPerformAssertions`)
	// saysAccepted tells a test of code that objects by throwing.
	saysAccepted = lazy.Regexp(`(?i)allows|accepts|permits|ignores|idempotent`)
	checkingName = lazy.Regexp(`(?i)^_?(?:check|verify|validate|ensure|assert|expect|compare|must|require|confirm|run_?test|test|do_?test|wait_?for|(?:get|find)(?:All)?By|raise_for|check_call)`)
)

// needsNoAssertion reports whether a test has another way to fail, or says that it needs none.
func (b *body) needsNoAssertion() bool {
	if saysSmoke.MatchString(b.Name) || b.Body == nil && len(b.Words) > 0 || strings.HasPrefix(b.Name, "Fuzz") || terms.HoldsAny(b.file.Path, "-d.", "bench") || slices.Contains(b.Words, "throws") {
		return true
	}
	for _, mark := range b.Marks {
		if saysSmoke.MatchString(mark.Text()) || terms.HoldsAny(mark.Text(), "imeout") {
			return true
		}
	}
	for above := b.Node.Line() - 1; above > 0 && isCommentLine(b.file.Line(above)); above-- {
		if saysSmoke.MatchString(b.file.Line(above)) {
			return true
		}
	}
	for node := range b.Node.All() {
		call, _ := node.Call()
		switch {
		case node.Is(syntax.Comment) || node.Is(syntax.String) && isStatement(node):
			if saysSmoke.MatchString(node.Text()) {
				return true
			}
		case node.Is(syntax.Throw), node.Tests().Checks.Of(node):
			return true
		case node.Is(syntax.Assignment) && node.Field("type") != nil && node.Field("name", "pattern").Text() == "_":
			// The compiler checks that the value has this type.
			return true
		case !node.Is(syntax.CallRole) || node == b.Node:
		case b.asserts(call.Name), terms.OneOf(call.Name, "unwrap expect done raise") || terms.StartsWithAny(call.Callee(), "cy."),
			node.Kind() == "macro_invocation" && !isOutput(call) && !terms.OneOf(call.Name, "vec format todo"),
			terms.AnyOf(call.ArgTexts(), "t tb done"):
			return true
		}
	}
	return false
}

// reportEmpty judges the new tests that assert nothing.
func (j *judge) reportEmpty() {
	var empty []*profile
	names := set{}
	for _, now := range unpaired(j.after) {
		if len(now.assertions) == 0 && !now.excused && !now.neverRuns() {
			empty = append(empty, now)
			maps.Copy(names, now.steps)
		}
	}
	checkers := j.findCheckers(names)
	empty = slices.DeleteFunc(empty, func(now *profile) bool { return now.calls.shared(checkers) > 0 || now.calls.shared(j.checkers) > 0 })
	for name, tests := range byFile(empty) {
		throwing := j.throwingSteps(name)
		for _, now := range tests {
			saysSo := saysAccepted.MatchString(now.name) && len(now.steps) > 0 || slices.ContainsFunc(slices.Collect(maps.Keys(now.steps)), checkingName.MatchString)
			if throws := now.steps.shared(throwing) > 0; !saysSo || !throws {
				j.report(review.BlockIf(!saysSo && !throws), now.place, now.title()+" "+assertsNothing)
			}
		}
	}
}

// throwingSteps lists the calls that are the only step of a test in the file which expects an error.
func (j *judge) throwingSteps(name string) set {
	found := set{}
	for _, d := range drafts(j.repo.File(review.After, name), j.rules) {
		if test := d.read(); len(test.steps) == 1 && slices.ContainsFunc(test.assertions, func(a assertion) bool { return a.subject == "(throws)" }) {
			maps.Copy(found, test.steps)
		}
	}
	return found
}

// findCheckers returns those of the names that are asserting helpers somewhere in the project's tests.
func (j *judge) findCheckers(names set) set {
	const mostNames, mostFiles = 100, 40
	sorted := slices.Sorted(maps.Keys(names))
	files := slices.DeleteFunc(j.repo.Search(review.After, sorted[:min(len(sorted), mostNames)]...), func(name string) bool { return !review.IsTestPath(name) })
	// Helpers mostly live in files that hold no tests.
	slices.SortStableFunc(files, func(a, b string) int {
		return strings.Compare(map[bool]string{true: "test"}[hasRunnerName(a)], map[bool]string{true: "test"}[hasRunnerName(b)])
	})
	found := set{}
	for _, name := range files[:min(len(files), mostFiles)] {
		for _, d := range drafts(j.repo.File(review.After, name), j.rules) {
			// A test may be another's helper, and its key starts with its groups.
			if name := path.Base(d.key); names[name] {
				if helper := d.read(); len(helper.assertions) > 0 || helper.excused && helper.kind == helperKind {
					found.add(name)
				}
			}
		}
	}
	return found
}
