package planfile

import (
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"gitpf/internal/peers"
	"gitpf/internal/refusal"
)

func readSaved(t *testing.T, saved string) File {
	t.Helper()
	file, err := Parse("01-02-PLAN.md", []byte(saved))
	if err != nil {
		t.Fatalf("%q: %v", saved, err)
	}
	return file
}

func TestAPlanReadsTheSameHoweverItIsSaved(t *testing.T) {
	const clean = "---\ntype: tdd\nmust_haves:\n  truths:\n    - Café opens\n---\n<task type=\"checkpoint:decision\"><name>Pick one</name></task>\n"
	want := readSaved(t, clean)
	if want.Card.Workflow != "tdd" || len(want.Checkpoints) != 1 || want.Plan.MustHaves.Truths[0] != "Café opens" {
		t.Fatalf("the clean plan gave %+v", want)
	}
	wide, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, "\n", "\r\n"))
	for _, saved := range []string{wide, strings.ReplaceAll(clean, "\n", "\r"), strings.ReplaceAll(clean, " ", "\u00a0")} {
		if got := readSaved(t, saved); !reflect.DeepEqual(got, want) {
			t.Errorf("%q gave %+v", saved, got)
		}
	}
	if got := readSaved(t, strings.Replace(clean, "tdd", "ＴＤＤ.", 1)).Card.Workflow; got != "tdd" {
		t.Errorf("the workflow is %q", got)
	}
}

func TestAQuotedNoBreakSpaceStaysInACheck(t *testing.T) {
	got := readSaved(t, "<task><verify>grep\u00a0-q '1\u00a0000' a.txt</verify></task>").Tasks[0].Check
	if got != "grep -q '1\u00a0000' a.txt" {
		t.Errorf("the check is %q", got)
	}
}

func TestACheckInAFixedFolderIsNotRun(t *testing.T) {
	const command = "cd /home/me/app && go test ./..."
	if task := readSaved(t, "<task><verify>"+command+"</verify></task>").Tasks[0]; task.Check != "" || task.Verify != command {
		t.Errorf("the task is %+v", task)
	}
}

func TestTasksAsHeadings(t *testing.T) {
	const plan = "## Tasks\n### Task 1: Greet\nSay hello.\n**Files:** a.go, b.go\n**Verify:** `go test ./...`\n" +
		"### Task 2: Leave\n```\n### Task 9: Quoted\n```\n#### Done\nIt is gone.\n## Notes\nNo part of a task.\n"
	var got [][]string
	for _, task := range readSaved(t, plan).Tasks {
		got = append(got, []string{task.Text, task.Action, strings.Join(task.Files, " "), task.Check, task.DoneWhen})
	}
	want := [][]string{{"Greet", "Say hello.", "a.go b.go", "go test ./...", ""}, {"Leave", "```\n### Task 9: Quoted\n```", "", "", "It is gone."}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("the tasks are %q", got)
	}
	if tasks := readSaved(t, plan+"<task><name>Tagged</name></task>").Tasks; len(tasks) != 1 {
		t.Errorf("beside a tag, the tasks are %+v", tasks)
	}
}

func TestOtherFormsOfHeadedTasks(t *testing.T) {
	for plan, want := range map[string]string{
		"### **Task 1: Greet**\n### Task 02-01-2 — Leave\n### Task 3\nWave.\n### Task A (auto): Rest\n### Task list\n### Task 1 notes\n": "Greet|Leave|Wave|Rest",
		"## Tasks\n### 1. Greet\n#### Steps\n### Step 2: Leave\n### Wave\n### Verification\n## Notes\n### 3. No task\n":                  "Greet|Leave|Wave",
		"## Tasks\n### Wave 1\n#### Task 1: Greet\n### Wave 2\n#### Task 2: Leave\n":                                                     "Greet|Leave",
		"## Context\n### 1. History\n": "",
	} {
		var names []string
		for _, task := range readSaved(t, plan).Tasks {
			names = append(names, task.Text)
		}
		if got := strings.Join(names, "|"); got != want {
			t.Errorf("%q has the tasks %q, not %q", plan, got, want)
		}
	}
	file := readSaved(t, "### Task 1: Greet\n### Task 2 (checkpoint:human-verify): Look\nOpen the page.\n")
	if len(file.Tasks) != 1 || len(file.Checkpoints) != 1 || !strings.Contains(file.Checkpoints[0].Detail, "Open the page.") {
		t.Errorf("the tasks are %+v, and the checkpoints %+v", file.Tasks, file.Checkpoints)
	}
}

func TestPartsThatWouldFillTheMemoryAreRefused(t *testing.T) {
	long := strings.Repeat("a\n", maxPart/2+1)
	for _, plan := range []string{
		strings.Repeat("<a>", maxTags+1), "<task>" + long + "</task>", "## Task 1: A\n" + long, "## Success criteria\n" + long,
		"---\nwave: [" + strings.Repeat("1,", 200_000) + "]\n---\n",
	} {
		if _, err := Parse("p.md", []byte(plan)); !refusal.HasCode(err, peers.CodeTooLarge) {
			t.Errorf("%.30q gave %v", plan, err)
		}
	}
}
