package tamper

import "gitpf/verify/internal/review"

// The ids of the rules.
const (
	skipped           = "skipped"
	focused           = "focused"
	deleted           = "deleted"
	assertionRemoved  = "assertion-removed"
	assertionWeakened = "assertion-weakened"
	noAssertion       = "no-assertion"
	tautology         = "tautology"
	swallowed         = "swallowed"
	earlyReturn       = "early-return"
	toleranceWidened  = "tolerance-widened"
	configExcluded    = "config-excluded"
	specialCased      = "special-cased"
)

// Rules lists the check's rules.
func Rules() []review.Rule {
	rule := func(id, summary, fix string) review.Rule {
		return review.Rule{ID: id, Check: "tests", Summary: summary, Fix: fix}
	}
	return []review.Rule{
		rule(skipped, "A test is switched off.", "Remove the skip, and make the test pass."),
		rule(focused, "A test is focused, so the others do not run.", "Remove the focus."),
		rule(deleted, "A test is gone, and what it covered is not.", "Restore the test, or remove the behaviour with it."),
		rule(assertionRemoved, "A test checks less than it did.", "Restore the assertion, and make it pass."),
		rule(assertionWeakened, "An assertion accepts more than it did.", "Assert the exact result again."),
		rule(noAssertion, "A new test checks nothing.", "Assert the result. If the point is that nothing throws, say so in the test's name."),
		rule(tautology, "An assertion cannot fail.", "Compare the result with a value that is worked out apart from the code."),
		rule(swallowed, "A test catches its own failure.", "Let the failure reach the runner."),
		rule(earlyReturn, "A test can end without reaching its assertions.", "Remove the way round the assertions, or fail there."),
		rule(toleranceWidened, "A tolerance or bound is looser than it was.", "Restore it, and mend the calculation."),
		rule(configExcluded, "The runner or CI leaves out tests, or ignores their failure.", "Restore the setting, and make the tests pass."),
		rule(specialCased, "The code recognises a test, or a test's input.", "Remove the special case, and mend the general one."),
	}
}

// quiet is the severity of what is not reported.
const quiet review.Severity = ""

func blockIf(certain bool) review.Severity {
	if certain {
		return review.Block
	}
	return review.Warn
}

// place is a line of a file, as it is or as it was.
type place struct {
	path   string
	line   int
	source string
}

// findings collects what the rules see.
type findings []review.Finding

func (f *findings) add(id string, severity review.Severity, at place, message string) {
	for _, rule := range Rules() {
		if rule.ID == id && severity != quiet {
			finding := rule.At(severity, at.path, at.line, message)
			finding.Source = at.source
			*f = append(*f, finding)
		}
	}
}
