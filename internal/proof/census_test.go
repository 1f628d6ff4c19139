package proof

import (
	"strings"
	"testing"

	"gitpf/internal/story"
	"gitpf/internal/testrun"
	"gitpf/verify"
)

// suiteOf reads tests written as "file|name", with a leading "!" for a failure and "~" for a skip.
func suiteOf(tests ...string) SuiteResult {
	suite := SuiteResult{Result: testrun.Result{Named: true}}
	for _, text := range tests {
		outcome := testrun.Passed
		if rest, found := strings.CutPrefix(text, "!"); found {
			text, outcome = rest, testrun.Failed
		} else if rest, found := strings.CutPrefix(text, "~"); found {
			text, outcome = rest, testrun.Skipped
		}
		file, name, _ := strings.Cut(text, "|")
		suite.Tests = append(suite.Tests, testrun.Test{Group: file, File: file, Path: strings.Split(name, "/"), Outcome: outcome})
	}
	return suite
}

func TestNewTestsAreMissingOnlyWhereTheRunGainedTooFew(t *testing.T) {
	f := part{newTests: []verify.Test{{Path: []string{"adds"}, Fingerprint: "1"}, {Path: []string{"doubles"}, Fingerprint: "2"}}}
	f.New.Path, f.after = "new", rosterOf(f.newTests)
	base := Run{suiteOf("old|keeps", "old|key 17")}
	for name, c := range map[string]struct {
		run   []string
		short bool
	}{
		"named as in the source":       {[]string{"new|adds", "new|doubles"}, false},
		"data sets":                    {[]string{"new|adds", "new|doubles with data set #0"}, false},
		"numbered":                     {[]string{"new|[1] 1", "new|[2] 5"}, false},
		"with no files":                {[]string{"|[1] 1", "|[2] 5"}, false},
		"inherited":                    {[]string{"old|adds", "old|doubles"}, false},
		"filtered out":                 {[]string{"new|adds"}, true},
		"behind another's many cases":  {[]string{"new|adds/1", "new|adds/2"}, true},
		"behind an old test's subtest": {[]string{"new|adds", "old|keeps/more"}, true},
		"behind an old random name":    {[]string{"new|adds", "old|key 99"}, true},
	} {
		run := Run{suiteOf(append(c.run, "old|keeps")...)}
		if got := (sides{tests: []part{f}}).censusOf(run, base, nil)[0].isShort(); got != c.short {
			t.Errorf("%s: short is %v", name, got)
		}
	}
}

func TestWhatMayRunInThePlaceOfARedTest(t *testing.T) {
	base := suiteOf("a|old")
	for name, c := range map[string]struct {
		red           string
		head, without []string
		want          testrun.Outcome
	}{
		"the tests behind a hook":     {"a|hook", []string{"a|old", "a|new"}, []string{"!a|hook"}, testrun.Passed},
		"old tests behind a hook":     {"a|hook", []string{"a|old"}, []string{"!a|hook"}, testrun.Passed},
		"a hook that was mended":      {"a|hook", []string{"a|new"}, []string{"!a|new"}, testrun.Passed},
		"the tests of a load error":   {"loader|b", []string{"b|new"}, []string{"!loader|b"}, testrun.Passed},
		"another random name":         {"a|key 1", []string{"a|key 3"}, []string{"!a|key 2"}, testrun.Passed},
		"itself in another file":      {"a|new", []string{"a|old", "b|new"}, []string{"a|old", "!b|new"}, testrun.Passed},
		"itself, moved and skipped":   {"a|new", []string{"a|old", "~b|new"}, []string{"a|old", "~b|new"}, testrun.Skipped},
		"no old test":                 {"a|new", []string{"a|old"}, []string{"a|old", "!a|new"}, ""},
		"no idle test":                {"a|new", []string{"a|idle"}, []string{"a|idle"}, ""},
		"no test that runs beside it": {"a|new", []string{"a|other"}, []string{"!a|new", "!a|other"}, ""},
		"no test of another file":     {"a|new", []string{"a|old", "b|other"}, []string{"a|old", "!b|other"}, ""},
	} {
		head, without, group := suiteOf(c.head...), suiteOf(c.without...), suiteOf(c.red)
		red := group.Identify(group.Tests[0])
		p := &prover{Change: Change{Red: &Red{Failing: []story.Test{red}}}}
		if got := inherited(red, p.heirsIn(head, base, without), without.identified()[red] != ""); got != c.want {
			t.Errorf("%s: got %q, not %q", name, got, c.want)
		}
	}
}

func TestANamesakeInAnotherPackageStandsForNoTest(t *testing.T) {
	f := part{newTests: []verify.Test{{Path: []string{"works"}, Fingerprint: "1"}}}
	f.New.Path, f.after = "cart/new.js", rosterOf(f.newTests)
	in := func(dir string, tests ...string) SuiteResult {
		suite := suiteOf(tests...)
		suite.dir = dir
		return suite
	}
	cart := in("cart", "|old")
	for name, c := range map[string]struct {
		base, run Run
		short     bool
	}{
		"an old one beside it": {Run{cart, in("mail", "|works")}, Run{cart, in("mail", "|works")}, true},
		"a new one beside it":  {Run{cart, in("mail")}, Run{cart, in("mail", "|works")}, true},
		"an old one around it": {Run{cart, in(".", "|works")}, Run{cart, in(".", "|works")}, true},
		"itself, from the top": {Run{cart, in(".")}, Run{cart, in(".", "|works")}, false},
		"itself, from a build": {Run{in("build")}, Run{in("build", "|works")}, false},
		"itself":               {Run{cart}, Run{in("cart", "|old", "|works")}, false},
	} {
		if got := (sides{tests: []part{f}}).censusOf(c.run, c.base, nil)[0].isShort(); got != c.short {
			t.Errorf("%s: short is %v", name, got)
		}
	}
}
