package ui

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rivo/uniseg"

	"gitpf/internal/story"
	"gitpf/verify"
)

// sizedPreflight has so many files, findings and assessments. The last finding blocks, and the first statement is a reopening.
func sizedPreflight(size int) story.Preflight {
	long := strings.Repeat("It tries again until it works. ", 20)
	flight := story.Preflight{InReview: true, Round: 1, Content: &story.Content{}, Report: &story.Report{}}
	flight.State.Status, flight.State.Scope = story.Open, []string{"upload*"}
	flight.State.Card = story.Card{Description: long, Acceptance: []string{"one", "two", long}}
	flight.Statements = []story.Statement{{Kind: story.Reopened, Headline: "reopened, back to red"}}
	var findings []verify.Finding
	for i := range size {
		path := fmt.Sprintf("client/file%d.go", i)
		flight.Files = append(flight.Files, story.ChangedFile{Path: path, Status: story.FileAdded})
		flight.Statements = append(flight.Statements, story.Statement{Kind: story.Assessed, Text: long})
		flight.Report.Unrequested = append(flight.Report.Unrequested, path)
		findings = append(findings, verify.Finding{Rule: "marker", Path: path, Severity: verify.Warn, Message: long, Source: long})
	}
	blocker := verify.Finding{Rule: "not-implemented", Path: "z.go", Severity: verify.Block}
	findings = append(findings, blocker)
	flight.Report.Findings, flight.Report.Gaps = findings, []verify.Finding{blocker}
	flight.Proofs = []story.HeldProof{{Hold: story.Holds}}
	flight.Proofs[0].Tests = &story.Tests{Named: true, Passed: 1}
	return flight
}

func printed(flight story.Preflight, full bool) string {
	var out strings.Builder
	New(&out, &out).Preflight(flight, full)
	return out.String()
}

func TestAPreflightFitsOneScreen(t *testing.T) {
	for _, size := range []int{1, 3, 10, 500} {
		text, rows := printed(sizedPreflight(size), false), rowsAround
		for line := range strings.Lines(text) {
			rows += 1 + max(0, uniseg.StringWidth(line)-1)/usualColumns
		}
		if rows > usualRows {
			t.Errorf("size %d takes %d rows:\n%s", size, rows, text)
		}
		for _, kept := range []string{"✗ z.go", "reopened, back to red", "○ 2. two", "--full"} {
			if !strings.Contains(text, kept) {
				t.Errorf("size %d lacks %q:\n%s", size, kept, text)
			}
		}
	}
	if text := printed(sizedPreflight(500), true); strings.Contains(text, "…") || strings.Count(text, "client/file499.go") != 3 {
		t.Error("the full preflight is cut")
	}
}

func TestNoWayRoundACheckIsCut(t *testing.T) {
	flight := sizedPreflight(500)
	var wanted []string
	for i := range 40 {
		name := fmt.Sprintf("%s %d.", strings.Repeat("long ", 50), i)
		tests := flight.Proofs[0].Tests
		tests.Quarantined, tests.Flaky = append(tests.Quarantined, "quarantined "+name), append(tests.Flaky, "flaky "+name)
		flight.State.Lock.Released = append(flight.State.Lock.Released, story.LockedTest{Path: []string{"amended " + name}})
		flight.Waivers = append(flight.Waivers, story.DatedWaiver{Waiver: story.Waiver{Kind: story.WidenedScope, Reason: flowed("reason " + name)}})
		wanted = append(wanted, "quarantined "+name, "flaky "+name, "amended "+name, flowed("reason "+name))
	}
	flight.Proofs = append(flight.Proofs, story.HeldProof{Hold: story.HoldAmended})
	text := printed(flight, false)
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Fatalf("it lacks %q", want)
		}
	}
}

func TestAWrappedLineStaysSetIn(t *testing.T) {
	draft := &screen{columns: 80}
	draft.uncut(Warning, "%s", strings.Repeat("界 Waivers: none ", 40))
	var out strings.Builder
	printer := New(&out, &out)
	printer.out.terminal = true
	t.Setenv("NO_COLOR", "1")
	printer.screen(draft)
	rows := strings.Split(strings.TrimSuffix(out.String(), "\n"), "\n")
	for i, row := range rows {
		if len(rows) < 8 || uniseg.StringWidth(row) > 80 || i > 0 && !strings.HasPrefix(row, hanging) {
			t.Errorf("row %d of %d is %q", i, len(rows), row)
		}
	}
}

func TestAGateThatRanNoTestsGetsNoTick(t *testing.T) {
	flight := sizedPreflight(1)
	flight.Proofs[0].Phase = "green"
	flight.Proofs[0].Evidence = story.Evidence{Gate: "tests_pass", NotChecked: []string{"tests: test.command is none"}}
	if text := printed(flight, false); !strings.Contains(text, "⚠ green") {
		t.Error(text)
	}
}
