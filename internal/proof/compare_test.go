package proof

import (
	"strconv"
	"testing"

	"gitpf/internal/story"
	"gitpf/internal/testrun"
)

func failedSuite(outcomes ...testrun.Outcome) SuiteResult {
	s := SuiteResult{Result: testrun.Result{Named: true, ExitCode: 1}}
	for i, outcome := range outcomes {
		s.Tests = append(s.Tests, testrun.Test{Path: []string{strconv.Itoa(i)}, Outcome: outcome})
	}
	return s
}

func TestOnlyWhatWasWrongBeforeIsExcused(t *testing.T) {
	const pass, fail = testrun.Passed, testrun.Failed
	unbuilt := func(files ...string) SuiteResult {
		s := failedSuite(pass)
		s.BuildFailed, s.Unbuilt = true, files
		return s
	}
	nameless := SuiteResult{Result: testrun.Result{ExitCode: 1}}
	for name, c := range map[string]struct {
		base, head SuiteResult
		holds      bool
	}{
		"the same failure":            {failedSuite(fail, pass), failedSuite(fail, pass), true},
		"one more":                    {failedSuite(fail, pass), failedSuite(fail, fail), false},
		"a new test that fails":       {failedSuite(fail), failedSuite(fail, fail), false},
		"a threshold missed before":   {failedSuite(pass), failedSuite(pass), true},
		"a threshold newly missed":    {failedSuite(fail), failedSuite(pass), false},
		"the same file does not load": {unbuilt("a.py"), unbuilt("a.py"), true},
		"another does not":            {unbuilt("a.py"), unbuilt("a.py", "b.py"), false},
		"no names to tell by":         {nameless, nameless, false},
	} {
		if c.head.excuse(c.base, nil); c.head.holds() != c.holds {
			t.Errorf("%s: holds is %v", name, !c.holds)
		}
	}
	head := failedSuite(fail)
	if head.excuse(failedSuite(fail), func(story.Test) bool { return true }); head.holds() {
		t.Error("a test that failed in red is excused")
	}
}
