package planfile

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"gitpf/internal/peers"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

const body = `
<objective>
Let people sign in. Nothing else changes.
</objective>
<tasks>
<task type="auto" tdd="true">
  <name>Task 1: Check the password</name>
  <files>c.go (new), ` + "`src/{a,b}.go`" + `</files>
  <action>Return Vec<T> if a && b. Usage: login <action></action>
  <verify><automated>go vet ./... &amp;&amp; go test ./...</automated></verify>
  <done>A bad one is refused</done>
</task>
<task type="checkpoint:decision" gate="blocking-human" auto_select="b">
  <decision>Which store?</decision>
  <context>It is hard to change.</context>
  <options>
    <option id="a"><name>Files</name><pros>Simple</pros><cons>Slow</cons></option>
    <option id="b"><name>SQLite</name></option>
  </options>
</task>
<task type="checkpoint:human-verify">
  <what-built>The form</what-built>
  <how-to-verify>Run npm run dev, then visit http://localhost:3000/login.</how-to-verify>
</task>
</tasks>
<success_criteria>
- Sign-in works
  on a phone
- [ ] Errors show
</success_criteria>
`

func mustParse(t rapid.TB, path, text string) File {
	t.Helper()
	file, err := Parse(path, []byte(text))
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return file
}

func same[T any](t rapid.TB, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestEverySpellingGivesOneStory(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pick := func(choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "spelling") }
		keys := []string{
			pick("phase: 08-login", "phase: 08", `phase: "8"`), pick("plan: 02", "plan: 2", "plan: 08-02"), pick("type: tdd", `type: "TDD"`), "wave: 2",
			pick("depends_on: [1]", `depends_on: ["01"]`, "depends_on:\n  - 08-01", "depends_on:\n- 8-1", "depends_on: 08-01-PLAN.md", "depends_on: [08-login/01]"),
			pick(`files_modified: ["docs/a, b.md", c.go]`, "files_modified:\n  - docs/a, b.md\n  - ./c.go  # new", "files_modified: [\n  'docs/a, b.md',\n  c.go\n]"),
			pick("requirements: [AUTH-01]", "requirements: AUTH-01"),
			"must_haves:\n  truths:" + pick("\n    - Opens at 09:00: no error", ` ["Opens at 09:00: no error"]`),
		}
		front := strings.Join(rapid.Permutation(keys).Draw(t, "order"), "\n")
		text := pick("", "\n\n", "# A title\n\n") + fmt.Sprintf(pick("---\n%s\n---", "```yaml\n%s\n```", "~~~\n---\n%s\n---\n~~~"), front) + body
		path := pick("08-02-PLAN.md", "p/08-login/08-02-plan.md", "PLAN.md", "08-login/02-Plan.MD")
		file := mustParse(t, path, pick("", "\ufeff")+strings.ReplaceAll(text, "\n", pick("\n", "\r\n")))

		same(t, file.Plan.Digest, mustParse(t, path, text).Plan.Digest)
		same(t, file.ID, "08-02")
		same(t, file.Card, story.Card{
			Title: "Let people sign in", Epic: "08", Workflow: "tdd", DependsOn: []string{"08-01"}, Acceptance: []string{"Sign-in works on a phone", "Errors show"},
		})
		same(t, file.Plan.Wave, 2)
		same(t, file.Plan.Files, []string{"docs/a, b.md", "c.go"})
		same(t, file.Plan.Requirements, []string{"AUTH-01"})
		same(t, file.Plan.MustHaves.Truths, []string{"Opens at 09:00: no error"})
		same(t, file.Tasks, mustParse(t, path, body).Tasks)
		same(t, file.Checkpoints, mustParse(t, path, body).Checkpoints)
		same(t, file.Leftovers, nil)
	})
}

func TestTasksAndCheckpoints(t *testing.T) {
	file := mustParse(t, "02-01-PLAN.md", body)
	const check = "go vet ./... && go test ./..."
	key := story.KeyOf("Check the password", check, "1")
	same(t, file.Tasks, []story.Task{{
		Item: story.Item{Key: key, Text: "Check the password", FromPlan: true}, Files: []string{"c.go", "src/{a,b}.go"},
		Action: "Return Vec<T> if a && b. Usage: login <action>", Check: check, DoneWhen: "A bad one is refused", TDD: true,
	}})
	same(t, file.Lines.Items[key], 6)
	same(t, file.Checkpoints, []story.Checkpoint{{
		Item: story.Item{Key: story.KeyOf("Which store?", "decision", "1"), Text: "Which store?", FromPlan: true},
		Type: story.Decision, Detail: "It is hard to change.", AutoSelect: "b", AlwaysAsk: true, After: []string{key},
		Options: []story.Option{{ID: "a", Name: "Files", Pros: "Simple", Cons: "Slow"}, {ID: "b", Name: "SQLite"}},
	}, {
		Item: story.Item{Key: story.KeyOf("The form", "human-verify", "1"), Text: "The form", FromPlan: true},
		Type: story.HumanVerify, Detail: "Run npm run dev, then visit http://localhost:3000/login.", URL: "http://localhost:3000/login", After: []string{key},
	}})
	same(t, file.CheckAutoSelect(), nil)
	err := mustParse(t, "p.md", strings.Replace(body, `select="b"`, `select="c"`, 1)).CheckAutoSelect()
	same(t, fmt.Sprint(err), `p.md:13: auto_select is "c", which is no option's id`)
}

func TestAFeatureIsATask(t *testing.T) {
	file := mustParse(t, "p.md", "<feature>\n<name>Frames</name>\n<behavior>Splits</behavior>\n</feature>\n<verification>\n<automated>make test</automated>\n</verification>")
	same(t, len(file.Tasks), 1)
	same(t, fmt.Sprint(file.Tasks[0].Text, file.Tasks[0].TDD, file.Tasks[0].Check), fmt.Sprint("Frames", true, "make test"))
}

func TestQuotedTagsAreText(t *testing.T) {
	const example = "<task type=\"auto\">\n<name>Example</name>\n<action>\nx\n</action>\n<verify>make other</verify>\n</task>"
	for name, action := range map[string]string{
		"a fence":         "\n```xml\n" + example + "\n```\n</action>",
		"no fence":        "\n" + example + "\n</action>",
		"backticks":       "End it with `</action>` and `</task>`.</action>",
		"an open fence":   "\n```go\nx := 1\n</action>",
		"nested fences":   "\n```md\n```sh\nls\n```\n```\n</action>",
		"a fence's end":   "\n```\nls\n```</action>",
		"a lone example":  "\n```\n</task>\n```\n</action>",
		"no end of a tag": "Do it",
	} {
		t.Run(name, func(t *testing.T) {
			task := "<task>\n<name>Real</name>\n<action>" + action + "\n<verify>make test</verify>\n</task>\n"
			file := mustParse(t, "p.md", "Each <task> counts.\n```\n"+example+"\n```\n<!--\n"+example+"\n-->\n"+task+task)
			var got []string
			for _, task := range file.Tasks {
				got = append(got, task.Text+": "+task.Check)
			}
			same(t, got, []string{"Real: make test", "Real: make test"})
			same(t, len(file.Lines.Items), 2)
		})
	}
}

func TestIDs(t *testing.T) {
	for path, want := range map[string]string{
		"02.1-03-PLAN.md": "02.1-03 02.1", "2.10-08-plan.md": "2.10-08 2.10", "04-04A-PLAN.md": "04-04a 04", "03-00-setup-PLAN.md": "03-00 03",
		"quick/260326-fkr-x/260326-fkr-PLAN.md": "260326-fkr ", "quick/017-x/017-PLAN.md": "017 ", "05-x/PLAN-2.md": "05-02 05", "PLAN.md": " ", "a-plan.md": " ",
	} {
		file := mustParse(t, path, "Ship it.")
		same(t, file.ID+" "+file.Card.Epic, want)
		same(t, IsPlan(path), true)
	}
	same(t, slices.ContainsFunc([]string{"02-01-SUMMARY.md", "02-PLAN-CHECK.md", "floorplan.md", "plan.md/x"}, IsPlan), false)

	file := mustParse(t, "02-02-PLAN.md", "---\ntype: execute\ndepends_on: [Phase 1, PROJ-7, none, 2.10-08, 03-search, Phase 4 (Billing), Phases 5-6]\n---\n")
	same(t, file.Card, story.Card{Title: "Plan 02-02", Epic: "02", Workflow: "trivial", DependsOn: []string{"PROJ-7", "02.10-08"}})
	same(t, file.Leftovers, []peers.Leftover{{Path: "02-02-PLAN.md", Line: 3, Reason: `depends_on has "Phases 5-6", which names no plan`}})
	same(t, file.Phases, []string{"1", "03", "4"})
	same(t, mustParse(t, "02-02-PLAN.md", "---\ndepends_on: [Phase 1 Plan 3, phase-01-04]\n---\n").Card.DependsOn, []string{"01-03", "01-04"})
}

func TestMarkdownPlans(t *testing.T) {
	file := mustParse(t, "1-PLAN.md", "# Plan 1: "+strings.Repeat("é", 200)+"\nPhase: one\n## Goal\nShip\n## Must-Haves (all)\n1. It opens\n## Tasks\n- Not a truth\n")
	same(t, file.Card.Title, strings.Repeat("é", 119)+"…")
	same(t, file.Plan.Objective, "Ship")
	same(t, file.Plan.MustHaves.Truths, []string{"It opens"})
}

func TestRefusalsNameTheLine(t *testing.T) {
	bomb := "---\nphase: 1\na0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		bomb += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9)+"x")
	}
	for text, want := range map[string]string{
		bomb + "---\n":                                         "aliases expand to over 2 MB",
		strings.Repeat("x", peers.MaxFile+1):                   "p.md is over 10 MB",
		"---\nwave: 1\nwave: 2\n---\n":                         "p.md:3: wave is given twice",
		"---\nwave: 1\n---\n\n---\nwave: 2\n---\n":             "p.md:6: a second frontmatter",
		"---\nwave: 1\nfiles_modified: [a, b\n---\n":           "p.md:3: not valid YAML",
		"---\nmust_haves:\n  artifacts:\n  - provides: x\n---": "p.md:4: this artifact has no path",
		"a\x00b": "p.md:1: this is not UTF-8 text",
		strings.Repeat("<task></task>\n", maxItems+1): "p.md:1001: there are over 1000 tasks",
	} {
		if _, err := Parse("p.md", []byte(text)); refusal.From(err) == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAnyMixOfPiecesIsReadOrRefused(t *testing.T) {
	pieces := append(strings.SplitAfter(body, ">"), "\n", "```", "`", "---\n", "wave: 1\n", "must_haves:\n", "# must_haves\n", "- ", "<!--", "<feature>", "<action/>", "\\\n", "; ", "&")
	rapid.Check(t, func(t *rapid.T) {
		file, err := Parse("p.md", []byte(strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 80).Draw(t, "pieces"), "")))
		if err != nil {
			same(t, refusal.HasCode(err, "BAD_PLAN"), true)
		}
		same(t, len(file.Lines.Items), len(file.Tasks)+len(file.Checkpoints))
	})
}

func TestEmptyFileIsNoPlan(t *testing.T) {
	if _, err := Parse("01-01-PLAN.md", []byte("\ufeff\r\n")); err == nil || !strings.Contains(err.Error(), ":1: the file is empty") {
		t.Errorf("got %v", err)
	}
}
