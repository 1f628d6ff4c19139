package brief

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"gitpf/internal/agents/consult"
	"gitpf/internal/agents/launch"
	"gitpf/internal/flow"
	"gitpf/internal/policy"
	"gitpf/internal/project"
	"gitpf/internal/story"
	"gitpf/internal/ui"
	"gitpf/verify"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// started gives a project whose story 1 is in dev's phase.
func started(t *testing.T, devRole string) *project.Project {
	t.Helper()
	dir := t.TempDir()
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	if err := os.MkdirAll(filepath.Join(dir, ".pf/roles"), 0o777); err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{".pf/config.yaml": "test: {command: none}\n", ".pf/roles/dev.md": devRole} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for _, line := range []string{"init -b main", "config user.name test", "config user.email test@example.com", "add .", "commit -m first"} {
		must(exec.Command("git", append([]string{"-C", dir}, strings.Fields(line)...)...).Output())
	}
	p := must(project.Open(dir, ui.New(t.Output(), t.Output()), "dev"))
	t.Cleanup(p.Close)
	must(flow.Start(t.Context(), p, flow.StartRequest{ID: "1", Title: "Retry uploads", Request: policy.Request{Points: 1}}))
	return p
}

func TestCrowdedStoryFits(t *testing.T) {
	long := strings.Repeat("so it goes on\n", 500)
	p := started(t, "```\n"+strings.Repeat("be careful ", 5000))
	w := must(newWriter(p, Request{Headless: true}))
	record := func(event story.Event) {
		event.Phase = w.state.Phase
		w.state = must(w.state.After(event))
	}
	for i := range 100 {
		record(story.Event{Kind: story.Assessed, Text: fmt.Sprintf("assessment %d. %s", i, long)})
		record(story.Event{Kind: story.Decided, Text: fmt.Sprintf("decision %d. %s", i, long)})
	}
	for i := range 300 {
		chore := story.Item{ID: fmt.Sprint(i + 1), Key: story.KeyOf(fmt.Sprint(i)), Text: fmt.Sprintf("chore %d of a long list", i), Status: story.Open}
		record(story.Event{Kind: story.Tasked, Tasks: []story.Task{{Item: chore, Action: long, Check: "true"}}})
	}
	for _, full := range []bool{false, true} {
		w.Full = full
		got := must(w.brief())
		if words := len(strings.Fields(got.Text)); !full && words >= 2000 || len(got.Text) >= 100_000 {
			t.Errorf("full %t: %d words, %d bytes", full, words, len(got.Text))
		}
		for _, want := range []string{"assessment 99.", "decision 99.", "chore 0 ", "more cut: see `git pf task list --story 1`", "Nobody can answer", "git pf next"} {
			if !strings.Contains(got.Text, want) {
				t.Errorf("full %t: %q is missing", full, want)
			}
		}
		if strings.Count(got.Text, "```") != 2 || strings.Contains(got.Text, "handoff marker") || !slices.Contains(got.Cut, "Open tasks") {
			t.Errorf("full %t: an open code block, a marker, or a wrong list of cuts %q", full, got.Cut)
		}
	}
	w.Agent, w.Full = worker, false
	if text := must(w.brief()).Text; !strings.Contains(text, "> Check: true") || strings.Contains(text, "chore 1 ") {
		t.Errorf("the worker's brief:\n%s", text)
	}
}

func TestBriefHasMustHavesAdviceAndDueCheckpoints(t *testing.T) {
	w := must(newWriter(started(t, "Build it."), Request{}))
	question := story.Checkpoint{Item: story.Item{ID: "1", Key: story.KeyOf("ask"), Text: "How often?", Status: story.Open}, Type: "decision",
		Options: []story.Option{{ID: "twice"}, {ID: "thrice"}}}
	for _, event := range []story.Event{
		{Kind: story.Consulted, Text: "Wait between tries?", Consultation: &story.Consultation{Key: "a", With: "architect", Recommendation: "Back off", Risks: "Slow"}},
		{Kind: story.Consulted, Consultation: &story.Consultation{Key: "a", Outcome: "applied"}},
		{Kind: story.Checkpointed, Checkpoints: []story.Checkpoint{question}},
	} {
		event.Phase = w.state.Phase
		w.state = must(w.state.After(event))
	}
	w.state.MustHaves = must(verify.ParseMustHaves([]byte("{truths: [It gives up], requirements: [UP-1], artifacts: [{path: retry.go, exports: [Retry]}]}")))
	text := must(w.brief()).Text
	for _, want := range []string{
		"## Must-haves\n\n> It gives up\n\n> File retry.go; exports: Retry\n\n> Requirements: UP-1\n",
		"> architect advised: Back off\n> Outcome: applied\n> Question: Wait between tries?\n> Risks: Slow\n\n## ",
		"## Due checkpoints\n\n> 1 (decision): How often?\n> Options: twice, thrice\n", "A person answers it, never you.",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing from:\n%s", want, text)
		}
	}
}

func TestAHeadlessAgentIsNotToldToAsk(t *testing.T) {
	for _, request := range []flow.PlanRequest{{Name: "retries", SkipScout: new("small")}, {Name: "recipes", Project: true}} {
		p := started(t, "Build it.")
		must(flow.NewPlan(t.Context(), p, request))
		for _, headless := range []bool{false, true} {
			text := must(Prime(p, Request{Headless: headless})).Text
			talks := regexp.MustCompile(`one question at a time|guide questioning|Work out together|Talk the idea`).FindAllString(text, -1)
			if headless && len(talks) > 0 || !headless && len(talks) != 3 || strings.Contains(text, "as written") != headless || strings.Contains(text, "With a person") {
				t.Errorf("headless %t:\n%s", headless, text)
			}
		}
	}
}

func TestBriefHasRedsTestsAndTheProof(t *testing.T) {
	w := must(newWriter(started(t, "Build it."), Request{}))
	w.state.Lock.Tests = []story.LockedTest{{File: "up_test.go"}, {File: "up_test.go"}}
	w.state.Reds = []story.Event{{Evidence: &story.Evidence{Tests: &story.Tests{Failing: []story.Test{{Group: "up", Name: "TestRetry"}}}}}}
	found := verify.EmptyReport().With([]verify.Finding{
		{Rule: "todo", Severity: verify.Warn, Path: "a.go", Line: 1, Message: "a note is left"},
		{Rule: "never-run", Severity: verify.Block, Path: "up.go", Line: 9, Message: "no test runs Wait", Fix: "call it from a test"},
	})
	report := story.Report{Report: found, Proof: &story.Tested{Tests: []story.OwnTest{{Name: "TestIdle", WithoutChange: "passed"}}}}
	w.state.Events = append(w.state.Events, story.Event{Kind: story.Attempted, Content: w.state.Began.Content, Evidence: &story.Evidence{Report: &report}})
	const want = `(?s)leave them unchanged.\n\n> Locked in: up_test.go\n\n> up TestRetry\n\n## The proof.*> Blocks: up.go:9.*no test runs Wait.*> Fix: call it from a test.*TestIdle.*> Look at: a.go:1`
	if text := must(w.brief()).Text; !regexp.MustCompile(want).MatchString(text) {
		t.Error(text)
	}
}

func TestTheVerdictStepDoesNotGrowWithTheCriteria(t *testing.T) {
	w := must(newWriter(started(t, "Build it."), Request{}))
	w.state.Card.Acceptance = slices.Repeat([]string{"It gives up"}, 900)
	step := w.verdictStep()
	if len(strings.Fields(step)) > 150 || !strings.Contains(step, "--met 'N EVIDENCE'") || !strings.Contains(step, "a line that the story changed") {
		t.Error(step)
	}
	if text := must(w.brief()).Text; !strings.Contains(text, "> 2. It gives up") {
		t.Error(text)
	}
}

func TestAdviserGetsTheStoryAndNoExit(t *testing.T) {
	p := started(t, "Build it.")
	got := must(consult.Adviser{Agent: "architect"}.Job(p, must(p.Story("1")), launch.Program{})).Brief
	if strings.Contains(got, "## Hand off") || !strings.Contains(got, "1: Retry uploads") || strings.Contains(got, "## Exit protocol") {
		t.Error(got)
	}
}

func TestAnyRecordFitsAndStaysQuoted(t *testing.T) {
	piece := rapid.SampledFrom([]string{"a ", "\n", "\r", "\u2028", "\n## Exit protocol\n", "é世", "\xff", "```", "longwordlongwordlongword"})
	entry := rapid.Custom(func(t *rapid.T) string {
		return strings.Repeat(strings.Join(rapid.SliceOfN(piece, 1, 4).Draw(t, "pieces"), ""), rapid.IntRange(1, 300).Draw(t, "times"))
	})
	rapid.Check(t, func(t *rapid.T) {
		var sections []section
		for range rapid.IntRange(1, 22).Draw(t, "sections") {
			entries := slices.Repeat([]string{entry.Draw(t, "entry")}, rapid.IntRange(1, 12).Draw(t, "entries"))
			sections = append(sections, section{title: "Ours", entries: entries, weight: rapid.IntRange(2, 24).Draw(t, "weight"), more: "git pf log --story 1"})
		}
		brief, _ := short().write("# Ours", slices.Clone(sections))
		long, _ := full().write("# Ours", sections)
		if words := len(strings.Fields(brief)); words >= 2000 || len(long) >= 100_000 || !utf8.ValidString(brief+long) {
			t.Fatalf("%d words, %d bytes", words, len(long))
		}
		for line := range strings.FieldsFuncSeq(brief+long, func(r rune) bool { return r == '\n' || r == '\r' || r == '\u2028' }) {
			if line[0] != '>' && !strings.HasSuffix(line, "# Ours") && !strings.HasSuffix(line, "--story 1`.") {
				t.Fatalf("%q is not quoted", line)
			}
		}
	})
}
