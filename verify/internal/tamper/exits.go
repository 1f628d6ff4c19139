package tamper

import (
	"cmp"
	"slices"
	"strings"

	"gitpf/internal/lazy"
	"gitpf/verify/internal/review"
	"gitpf/verify/internal/syntax"
	"gitpf/verify/internal/terms"
)

var earlyReturn = rule{
	Rule:  review.Rule{ID: "early-return", Check: checkName, Summary: "A test can end without reaching its assertions.", Fix: "Remove the way round the assertions, or fail there."},
	flaws: byKind{testKind: (*body).exits}, compare: (*judge).compareGuards,
}

var tableSwitch = lazy.Regexp(`(?i)\b(?:tt|tc|c|test|testcase|case|row|spec|fixture)\.\w+|\b(?:want|expect|should)\w*`)

// isTableSwitch tells a condition on a column of a table from one that picks out a row or compares the result.
func isTableSwitch(guard string) bool {
	g := gradeCondition(guard, false)
	compares := terms.OneOf(g.relation, "== !=") && !emptyValue.MatchString(g.right)
	return tableSwitch.MatchString(guard) && !compares
}

// exits finds the returns that lead round assertions, and the assertions that nothing leads to.
func (b *body) exits() []flaw {
	found := b.unreached()
	for node := range b.Body.All() {
		isExit := node.Is(syntax.Return) || node.Named && terms.OneOf(node.Kind(), "continue_statement continue_expression next") ||
			node.Is(syntax.CallRole) && terms.OneOf(terms.Squeeze(node.Text()), "os.Exit(0) sys.exit(0) process.exit(0)")
		if !isExit || b.claimsIn(node) || node.Is(syntax.Return) && node.First(syntax.CallRole) != nil && !terms.HoldsAny(node.Text(), "Ok(())", "done()", "resolve()") {
			continue
		}
		scope := cmp.Or(node.Enclosing(syntax.FunctionRole, syntax.Lambda), b.Body)
		if !scope.Contains(b.Body) && inDouble(node) {
			continue
		}
		onlyContinues := !node.Is(syntax.Return, syntax.CallRole)
		if loop := node.Enclosing(syntax.Loop); onlyContinues && scope.Contains(loop) {
			scope = loop
		}
		if !slices.ContainsFunc(b.claims, func(c claim) bool { return c.node.Start >= node.End && scope.Contains(c.node) }) {
			continue
		}
		f := flaw{place: placeOf(b.file, node.Line()), what: "ends before its assertions", inOldTest: review.Block, inNewTest: review.Block}
		if guard := guardOf(node, b.Body); guard != "" && !alwaysTrue.MatchString(guard) {
			branch := node.Enclosing(syntax.If, syntax.Catch, syntax.Switch)
			if b.claimsIn(branch) || b.isHonestGuard(guard, node) || branch.Is(syntax.Switch) {
				continue
			}
			f.print, f.what = "if", "can end before its assertions"
			f.inNewTest = review.BlockIf(node.Is(syntax.Return) && node.Enclosing(syntax.Loop) == nil && b.isOwnResult(guard) && !expectsError(branch))
			f.inOldTest = review.BlockIf(node.Is(syntax.Return) || b.isOwnResult(guard) || len(literalsIn(guard)) > 0)
			// A new loop may pick what it checks.
			if onlyContinues {
				f.inNewTest = quiet
			}
		}
		found = append(found, f)
	}
	return found
}

// expectsError tells a guard on the error of a call whose result the test has no use for, so that a refusal may be the right answer.
func expectsError(branch *syntax.Node) bool {
	return terms.Squeeze(condition(branch).Text()) == "err!=nil" && strings.HasPrefix(branch.Previous().Text(), "_,")
}

func (b *body) isOwnResult(guard string) bool {
	return slices.ContainsFunc(terms.Names(guard), func(word string) bool {
		_, local := b.locals[word]
		return local
	})
}

// asksMachine reports whether a condition is on the environment. One on a local variable is judged by where that came from.
func (b *body) asksMachine(guard string) bool {
	for _, word := range terms.Names(guard) {
		if value := b.locals[word]; value != nil {
			return environment.MatchString(value.Text())
		}
	}
	return environment.MatchString(guard)
}

// isHonestGuard reports whether a condition is on the machine or the table, or only narrows the type of what was asserted.
func (b *body) isHonestGuard(guard string, node *syntax.Node) bool {
	if strings.HasPrefix(b.Name, "Fuzz") || isTableSwitch(guard) || b.asksMachine(guard) && !inCI.MatchString(guard) {
		return true
	}
	asked := terms.Squeeze(gradeCondition(guard, false).left)
	return slices.ContainsFunc(b.claims, func(c claim) bool {
		return c.node.End <= node.Start && asked != "" && strings.Contains(terms.Squeeze(c.text), asked) && (terms.OneOf(asked, "err") || terms.Squeeze(gradeClaim(c).subject()) == asked || strings.Contains(asked, "."))
	})
}

// isGuarded reports whether an assertion runs only if a condition holds, with no failure otherwise.
func (b *body) isGuarded(node *syntax.Node) bool {
	for branch := node.Enclosing(syntax.If); b.Body.Contains(branch); branch = branch.Enclosing(syntax.If) {
		then := consequence(branch)
		if then.Contains(node) && !b.claimsIn(branch.Field("alternative")) && !b.claimsIn(condition(branch)) && failureIn(branch) == nil &&
			branch.Field("alternative").First(syntax.Throw) == nil && !b.isHonestGuard(condition(branch).Text(), branch) {
			return true
		}
	}
	return false
}

func (j *judge) compareGuards(p *pair) {
	guarded := map[string]bool{}
	for _, was := range p.old.assertions {
		guarded[was.print] = guarded[was.print] || was.guarded
	}
	for _, is := range p.now.assertions {
		if before, existed := guarded[is.print]; is.guarded && !is.vacuous && existed && !before {
			j.report(review.BlockIf(p.now.kind == testKind), is.place, p.now.title()+" now runs an assertion only on a condition")
		}
	}
}
