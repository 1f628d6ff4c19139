package tamper

import "gitpf/verify/internal/review"

const checkName = "tests"

var rules = []*rule{
	&skipped, &focused, &deleted, &assertionRemoved, &assertionWeakened, &noAssertion, &tautology, &swallowed,
	&earlyReturn, &toleranceWidened, &configExcluded, &specialCased,
}

// Rules lists the check's rules.
func Rules() []review.Rule { return review.Listed(rules) }

// rule has any of these ways to look.
type rule struct {
	review.Rule
	// flaws reads one version of a test, helper or group by itself. Only a flaw that is new is reported.
	flaws byKind
	// regrade corrects the severity of such a flaw in a test that was there before.
	regrade func(*judge, flaw, *profile) review.Severity
	// compare judges the two versions of a test or helper, and conclude the tests of the whole change.
	compare  func(*judge, *pair)
	conclude func(*judge)
	// survey reads the files that hold no tests.
	survey review.Surveyor[*judge]
}

type byKind [groupKind + 1]func(*body) []flaw

// quiet is the severity of what is not reported.
const quiet review.Severity = ""

// place is a line of a file, as it is or as it was.
type place struct {
	path   string
	line   int
	source string
}

// finding is what a rule saw.
type finding struct {
	place
	severity review.Severity
	message  string
}

// report makes a finding of the rule that is being applied.
func (j *judge) report(severity review.Severity, at place, message string) {
	if severity != quiet {
		found := j.rule.At(severity, at.path, at.line, message)
		found.Source = at.source
		j.found = append(j.found, found)
	}
}
