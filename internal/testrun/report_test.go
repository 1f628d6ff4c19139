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
		err := readJUnitOrTAP(&found, place{}, strings.NewReader(fmt.Sprintf("1..1\nnot ok 1 - %s%s\n", escaped, directive)))
		if err != nil || len(found.tests) != 1 || found.tests[0].Name() != name || found.tests[0].failed() != (directive == "") {
			t.Fatalf("got %+v, %v", found.tests, err)
		}
	})
}
