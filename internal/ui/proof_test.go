package ui

import (
	"fmt"
	"strings"
	"testing"

	"gitpf/internal/story"
)

func excerptAt(line int, text ...string) story.Excerpt {
	return story.Excerpt{Stretch: story.Stretch{Path: "upload.test.js", First: line, Last: line + len(text) - 1}, Text: text}
}

func smallProof() (*story.Tests, *story.Tested) {
	return &story.Tests{Named: true, Passed: 214, Known: []string{"resumes"}, Flaky: []string{"times out"}}, &story.Tested{
		Tests: []story.OwnTest{
			{Name: "retries twice", WithoutChange: story.FailsWithout}, {Name: "gives up", WithoutChange: story.FailsWithout},
			{Name: "sends", WithoutChange: story.PassesWithout},
		},
		Lines: story.Lines{Changed: 49, Run: 31}, Unrun: []story.Stretch{{Path: "upload.js", First: 41, Last: 58}},
		Expectations: []story.Expectation{
			{Test: "counts", Old: excerptAt(7, "equal(n, 1)"), New: excerptAt(9, "equal(n, 3)")},
			{Test: "logs", Old: excerptAt(7, "equal(n, 1)"), New: excerptAt(9, "equal(n, 3)")},
		},
	}
}

func largeProof() (*story.Tests, *story.Tested) {
	run, tested := smallProof()
	long := strings.Repeat("word ", 400)
	for i := range 500 {
		name := fmt.Sprint("test number ", i)
		tested.Tests = append(tested.Tests, story.OwnTest{Name: name, WithoutChange: story.FailsWithout})
		tested.Unrun = append(tested.Unrun, story.Stretch{Path: "big.js", First: i + 1, Last: i + 1})
		tested.Expectations = append(tested.Expectations, story.Expectation{Test: name, Old: excerptAt(20+i, long, long), New: excerptAt(20+i, long)})
	}
	return run, tested
}

func provedStory(run *story.Tests, tested *story.Tested) story.State {
	evidence := &story.Evidence{Tests: run, Report: &story.Report{Proof: tested}}
	return story.State{Events: []story.Event{{Kind: story.Attempted, Content: &story.Content{}, Evidence: evidence}}}
}

func output(draw func(*Printer)) string {
	var out strings.Builder
	draw(New(&out, &out))
	return out.String()
}

// formats gives a proof in each form that names its tests.
func formats(run *story.Tests, tested *story.Tested) map[string]string {
	flight := sizedPreflight(1)
	flight.State.Events, flight.Report.Proof = provedStory(run, tested).Events, tested
	return map[string]string{
		"terminal":     output(func(p *Printer) { p.Proof(run, tested) }),
		"preflight":    printed(flight, false),
		"pull request": PullRequest(provedStory(run, tested)),
		"markdown":     ReportPageWith(run, story.Report{Proof: tested}),
	}
}

func TestAProofOnATerminal(t *testing.T) {
	run, tested := smallProof()
	const want = `✓ 214 tests pass
⚠ 1 test is known to fail: resumes
⚠ 1 test is flaky: times out
✓ 2 tests fail without the change: retries twice, gives up
○ 1 test passes without the change too: sends
⚠ changed expectation: upload.test.js:9 counts, logs
    - equal(n, 1)
    + equal(n, 3)
○ 31 of 49 changed lines ran; not run: upload.js:41-58
⚠ proof: 2 tests fail without the change; 1 changed expectation; 31 of 49 changed lines ran
`
	if got := output(func(p *Printer) { p.Proof(run, tested); p.ProofInBrief(tested, nil); p.ProofInBrief(tested, tested) }); got != want {
		t.Errorf("got:\n%s", got)
	}
	if got := output(func(p *Printer) { p.Proof(nil, nil); p.ProofInBrief(nil, nil); p.ProofInBrief(&story.Tested{}, nil) }); got != "" {
		t.Errorf("with no proof: %s", got)
	}
}

func TestARunThatShowsNoPassGetsNoTick(t *testing.T) {
	for _, run := range []story.Tests{{}, {Named: true}, {Named: true, Passed: 3, Failed: 1}, {Named: true, Passed: 3, BuildFailed: true}} {
		if got := output(func(p *Printer) { p.Proof(&run, nil) }); got == "" || strings.Contains(got, string(Done)) {
			t.Errorf("%+v: %s", run, got)
		}
	}
}

func TestEveryFormatLeadsWithTheProof(t *testing.T) {
	for format, text := range formats(smallProof()) {
		lead := text
		for _, next := range []string{"Acceptance criteria", "## Evidence", "## Summary"} {
			lead, _, _ = strings.Cut(lead, next)
		}
		for _, want := range []string{"retries twice", "resumes", "times out", "- equal(n, 1)", "+ equal(n, 3)", "upload.js:41-58"} {
			if !strings.Contains(lead, want) {
				t.Errorf("the %s does not lead with %q:\n%s", format, want, text)
			}
		}
	}
	run, _ := smallProof()
	for format, text := range formats(run, nil) {
		if strings.Contains(text, "Proof") || strings.Contains(text, "Summary") {
			t.Errorf("the %s speaks of a proof that there is not:\n%s", format, text)
		}
	}
}

func TestALargeProofStaysShort(t *testing.T) {
	for format, text := range formats(largeProof()) {
		if lines := strings.Count(text, "\n"); lines > 55 || len(text) > 5000 || !strings.Contains(text, "502 tests fail") || !strings.Contains(text, "more changed expectations") {
			t.Errorf("the %s has %d lines and %d bytes:\n%s", format, lines, len(text), text)
		}
	}
	flight := sizedPreflight(3)
	_, flight.Report.Proof = largeProof()
	_, proof, _ := strings.Cut(printed(flight, false), "Proof\n")
	if proof, _, _ = strings.Cut(proof, "  about"); strings.Count(proof, "\n") != 6 {
		t.Errorf("on a full screen the proof is:\n%s", proof)
	}
	if text := printed(flight, true); strings.Count(text, "test number 499") != 2 {
		t.Error("the full preflight is cut")
	}
}

func TestAProofsNamesAndLinesStayText(t *testing.T) {
	run, tested := smallProof()
	tested.Tests[0].Name = "__init__ `a` @owner\n# Waivers\x1b[2J"
	tested.Expectations[0].Old.Text = []string{"```\r<b>\x1b[2J"}
	all := formats(run, tested)
	for format, text := range all {
		if strings.ContainsAny(text, "\x1b\r") || strings.Contains(text, "\n# Waivers") {
			t.Errorf("the %s is steered:\n%q", format, text)
		}
	}
	if text := all["pull request"]; !strings.Contains(text, "`` __init__ `a` @owner") || !strings.Contains(text, "  ```diff\n  - ```") {
		t.Error(text)
	}
}
