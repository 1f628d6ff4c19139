package testrun

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestReports(t *testing.T) {
	for name, c := range map[string]struct {
		report string
		want   []string
	}{
		"surefire": {`<?xml version="1.0" encoding="ISO-8859-1"?>
<testsuite name="app.SumTest"><properties><property name="a" value="b"/></properties>
<testcase name="adds" classname="app.SumTest"><flakyFailure message="once"/><system-out><![CDATA[<testcase name="fake"/>]]></system-out></testcase>
<testcase name="carries(int)[1]" classname="app.SumTest"><error type="X"/></testcase>
<testcase name="later" classname="app.SumTest"><skipped/></testcase>
</testsuite>`, []string{"passed app.SumTest::adds", "failed app.SumTest::carries(int)/1", "skipped app.SumTest::later"}},
		"tap": {`TAP version 14
    ok 1 - a \# SKIP
    not ok 2 - b # todo soon
    1..2
ok 1 - outer
not ok 2
  ---
  message: |
    ok 3 - fake
  ...
ok 3 c # Skipped: no network
okay then
1..3`, []string{"passed outer/a # SKIP", "skipped outer/b", "passed outer", "failed test 2", "skipped c"}},
	} {
		for _, text := range []string{c.report, "\ufeff" + strings.ReplaceAll(c.report, "\n", "\r\n\r\n")} {
			t.Run(name, func(t *testing.T) {
				o := lay(t, tree{"mod/saved": text, "mod/out/old.xml": `<testsuite><testcase name="gone"/></testsuite>`})
				result, err := Run(t.Context(), Suite{Dir: "mod", Command: "cp saved out/new.xml", Report: "./**/out/*.xml"}, o)
				if err != nil || result.Unexplained {
					t.Fatal(result, err)
				}
				wantTests(t, result, c.want...)
			})
		}
	}
}

func TestBuildFailureNeedsNoReport(t *testing.T) {
	command := `echo "[ERROR] $PWD/src/SumTest.java:[5,9] cannot find symbol"; exit 1`
	result, err := Run(t.Context(), Suite{Command: command, Report: "target/*.xml"}, lay(t, tree{"src/SumTest.java": ""}))
	if err != nil {
		t.Fatal(err)
	}
	wantUnbuilt(t, result, "cannot find symbol", "src/SumTest.java")
}

func TestTAPThatStopsEarlyIsNoPass(t *testing.T) {
	if result := mustRun(t, "echo 1..2; echo ok 1 a", lay(t, nil)); result.Passed() {
		t.Errorf("got %+v", result)
	}
}

func TestTAPKeepsAnyName(t *testing.T) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.StringMatching(`[a-z#\\](?:[a-z0-9 #\\é-]|# SKIP)*[a-z#\\]`).Draw(t, "name")
		directive := rapid.SampledFrom([]string{"", " # SKIP", " # TODO why"}).Draw(t, "directive")
		escaped := strings.NewReplacer(`\`, `\\`, "#", `\#`).Replace(name)
		var found findings
		err := readAnyFormat(&found, place{}, strings.NewReader(fmt.Sprintf("1..1\nnot ok 1 - %s%s\n", escaped, directive)))
		if err != nil || len(found.tests) != 1 || found.tests[0].Name() != name || found.tests[0].failed() != (directive == "") {
			t.Fatalf("got %+v, %v", found.tests, err)
		}
	})
}

// saved runs a command that writes a report and ends as told.
func saved(t *testing.T, report, ending string, quarantined ...string) Result {
	t.Helper()
	o := lay(t, tree{"saved": report})
	o.Quarantine = quarantined
	result, err := Run(t.Context(), Suite{Command: "cp saved report" + ending, Report: "report"}, o)
	if err != nil {
		t.Fatalf("%#v", err)
	}
	return result
}

func TestReportsAsToolsWriteThem(t *testing.T) {
	for name, c := range map[string]struct {
		report, cause string
		want          []string
	}{
		"colours and stray bytes": {"<testsuite><testcase classname='c' name='&#27;[1ma&#x1B;[0m'><system-out>\x1b[32m\x00\xff&#0;&#xFFFF;</system-out></testcase></testsuite>", "", []string{"passed c::a"}},
		"Latin-1":                 {"<?xml version='1.0' encoding='ISO-8859-1'?><testsuite><testcase name='caf\xe9 &#60;'/></testsuite>", "", []string{"passed café <"}},
		"after a banner":          {"> app@1 test\n> lint && run\n<testsuite><testcase name='a'/></testsuite>", "", []string{"passed a"}},
		"empty name":              {"<testsuite name='s'><testcase classname='' name=''/></testsuite>", "", []string{"passed s/(unnamed)"}},
		"failed set-up":           {"<testsuite><testcase classname='C' name=''><error/></testcase></testsuite>", "C failed outside", []string{"failed C::(unnamed)"}},
		"interrupted pytest":      {"<testsuite name='pytest'><testcase time='0'/></testsuite>", "cut short", nil},
		"status alone":            {"<testsuite><testcase name='a' status='FAILED'/><testcase name='b' result='skipped'/></testsuite>", "", []string{"failed a", "skipped b"}},
		"nested suites":           {"<testsuite name='a'><testsuite name='b'><testcase name='t'/></testsuite><testcase name='t'><failure/></testcase></testsuite>", "", []string{"passed a/b/t", "failed a/t"}},
		"no program for ctest":    {"<testsuite><testcase name='a' status='notrun'><skipped message='Unable to find executable'/></testcase></testsuite>", "a could not start", []string{"skipped a"}},
		"short of the plan":       {"1..3\nok 1 a\n", "1 of 3", []string{"passed a"}},
		"no plan":                 {"ok 1 a\n", "no plan", []string{"passed a"}},
		"short, then long":        {"1..2\nok 1 a\n1..1\nok 1 b\nok 2 c\n", "1 of 2", []string{"passed a", "passed b", "passed c"}},
		"short subtest":           {"    1..2\n    ok 1 b\nok 1 a\n1..1\n", `"a" ends early`, []string{"passed a", "passed a/b"}},
		"one number twice":        {"1..3\nok 1 a\nok 2 b\nok 2 b\n", "numbered 2", []string{"passed a", "passed b"}},
		"outside the plan":        {"1..1\nok 2 a\n", "outside its plan", []string{"passed a"}},
		"several programs":        {"1..1\nok 1 a\nok 1 b\n1..1\n1..0 # skip\nok 1 c\n1..1\n", "", []string{"passed a", "passed b", "passed c"}},
		"no numbers":              {"1..2\nok\nnot ok\n", "", []string{"passed test 1", "failed test 2"}},
		"a last backslash":        {"1..1\nnot ok 1 a \\\n<testsuite/>\n", "", []string{`failed a \`}},
		"braces":                  {"1..2\nok 1 - a # time=1ms {\n    1..1\n    ok 1 - b\n}\nok 2 - parses {\n", "", []string{"passed a", "passed a/b", "passed parses {"}},
		"tape":                    {"TAP version 13\n# a\nok 1 same\n# b\nnot ok 2 same\n\n1..2\n# tests 2\n# pass  1\n", "", []string{"passed a/same", "failed b/same"}},
		"TRX": {trx(`<UnitTestResult testId="1" testName="N.C.Adds(n: 1)" outcome="Passed"/><UnitTestResult testId="1" testName="shown" outcome="Timeout"/>
<UnitTestResult testId="1" testName="Adds" outcome="Passed"><InnerResults><UnitTestResult testName="Adds (2)" outcome="NotExecuted"/></InnerResults></UnitTestResult>`,
			"[xUnit.net 00:00:00.1] shown [FAIL]"), "", []string{"passed T N.C::Adds/(n: 1)", "failed T N.C::Adds/shown", "skipped T N.C::Adds/(2)"}},
		"TRX of a crash": {trx(`<UnitTestResult testId="1" testName="Adds" outcome="Failed"/>`, "The active test run was aborted. Reason: Test host process crashed"),
			"crashed", []string{"failed T N.C::Adds"}},
	} {
		t.Run(name, func(t *testing.T) {
			result := saved(t, c.report, "")
			wantTests(t, result, c.want...)
			if result.Unexplained != (c.cause != "") || !strings.Contains(result.Cause, c.cause) {
				t.Errorf("want the cause %q, got %+v", c.cause, result)
			}
		})
	}
}

func trx(results, note string) string {
	return `<?xml version="1.0" encoding="utf-8"?>
<TestRun id="0" xmlns="http://microsoft.com/schemas/VisualStudio/TeamTest/2010"><Results>` + results + `</Results>
<TestDefinitions><UnitTest id="1"><TestMethod codeBase="C:\T\bin\Debug\T.dll" className="N.C" name="Adds"/></UnitTest></TestDefinitions>
<ResultSummary outcome="Failed"><RunInfos><RunInfo outcome="Error"><Text>` + note + `</Text></RunInfo></RunInfos></ResultSummary></TestRun>`
}

func TestARunnersOwnRetry(t *testing.T) {
	const failure, pass = "<testcase classname='c' name='a'><failure/></testcase>", "<testcase classname='c' name='a'/>"
	const nextSuite = "</testsuite><testsuite name='other'>"
	for _, c := range []struct {
		cases, ending string
		flaky         bool
	}{
		{failure + failure + pass, "", true},
		{failure + pass, "; exit 1", false},
		{failure + pass, " && false || true", false},
		{failure + pass, " && false; true", false},
		{pass + failure, "", false},
		{failure + pass + failure, "", false},
		{failure + nextSuite + pass, "", false},
		{failure + pass + nextSuite + failure, "", false},
	} {
		result := saved(t, "<testsuite>"+c.cases+"</testsuite>", c.ending)
		if len(result.Tests) != 1 || result.Passed() != c.flaky || result.Tests[0].Flaky != c.flaky {
			t.Errorf("%+v: got %+v", c, result)
		}
	}
}

func TestQuarantineKnowsRunnersStatuses(t *testing.T) {
	for status, excused := range map[string]bool{"8": true, "65": true, "70": false} {
		if result := saved(t, "1..1\nnot ok 1 a\n", "; exit "+status, "a"); result.Passed() != excused {
			t.Errorf("status %s: got %+v", status, result)
		}
	}
}
