package testrun

import "strings"

// attempts finds a runner's own retries in a report that lists each as a test.
type attempts struct {
	tests   []Test
	failing map[string][]int
}

// add takes a test, and where in the report it stands: a retry is in the same place.
func (a *attempts) add(scope string, test Test) {
	if a.failing == nil {
		a.failing = map[string][]int{}
	}
	switch key := scope + "\x00" + test.ID(); test.Outcome {
	case Failed:
		a.failing[key] = append(a.failing[key], len(a.tests))
	case Passed:
		for _, at := range a.failing[key] {
			a.tests[at].passedLater = true
		}
		delete(a.failing, key)
	}
	a.tests = append(a.tests, test)
}

func (a *attempts) record(found *findings) {
	for _, test := range a.tests {
		found.add(test)
	}
}

// settleRetries takes the tests that failed and then passed for flaky. Two tests of one name
// look the same, so the runner must agree, with an exit status that no pipe, || or later command has replaced.
func settleRetries(tests []Test, command string, exitCode int) {
	agreed := exitCode == 0 && !strings.ContainsAny(strings.TrimSpace(command), "|;\n")
	for at := range tests {
		test := &tests[at]
		if test.passedLater && agreed {
			test.Outcome, test.Flaky, test.Output = Passed, true, ""
		}
		test.passedLater = false
	}
}

// afterRetry marks the tests that now pass as flaky. Only a pass clears a
// failure: a test that the retry skipped or never reached has still failed.
func afterRetry(earlier, now []Test) []Test {
	var all findings
	for _, test := range now {
		all.add(test)
	}
	for _, test := range earlier {
		if at, ok := all.index[test.ID()]; ok && all.tests[at].Outcome == Passed {
			all.tests[at].Flaky = all.tests[at].Flaky || test.Flaky || test.failed()
		} else if test.failed() {
			test.Quarantined = false
			all.add(test)
		}
	}
	return all.tests
}
