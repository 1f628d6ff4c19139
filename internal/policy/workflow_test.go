package policy

import (
	"fmt"
	"strings"
	"testing"

	"gitpf/internal/story"
)

func workflowFile(name, triggers string, phases ...string) File {
	text := "workflow:\n  triggers: " + triggers + "\n  phases:\n"
	for _, phase := range phases {
		text += "    - {agent: dev, name: " + phase + "}\n"
	}
	return File{Path: WorkflowsDir + "/" + name + ".yaml", Data: []byte(text)}
}

func mustLoad(t *testing.T, files ...File) Catalog {
	t.Helper()
	catalog, err := LoadWorkflows(files)
	if err != nil {
		t.Fatal(err)
	}
	return catalog
}

func TestChoose(t *testing.T) {
	builtins := mustLoad(t)
	project := mustLoad(t,
		workflowFile("pair", "{tags: [pair], points: {min: 5}}", "a"),
		workflowFile("big", "{points: {min: 8}}", "a"),
		workflowFile("huge", "{points: {min: 13}}", "a"),
		File{Path: WorkflowsDir + "/README.md", Data: []byte("[")},
	)
	for _, c := range []struct {
		catalog Catalog
		request Request
		want    string
	}{
		{builtins, Request{}, "tdd"},
		{builtins, Request{Points: 2}, "trivial"},
		{builtins, Request{Points: 3}, "tdd"},
		{builtins, Request{Type: "docs", Points: 1}, "docs"},
		{builtins, Request{Type: "refactor", Points: 1}, "refactor"},
		{builtins, Request{Type: "UI"}, "bdd"},
		{builtins, Request{Type: "docs", Tags: []string{"bdd"}}, "bdd"},
		{builtins, Request{Tags: []string{"bdd-tandem"}}, "bdd-tandem"},
		{builtins, Request{Tags: []string{"bdd", "tandem"}}, "bdd"},
		{builtins, Request{Type: "fix", Points: 5}, "tdd"},
		{builtins, Request{Type: "feature", Points: 5}, "tdd"},
		{builtins, Request{Workflow: "docs", Tags: []string{"bdd"}}, "docs"},
		{project, Request{Points: 5}, "tdd"},
		{project, Request{Points: 8}, "big"},
		{project, Request{Points: 13}, "huge"},
		{project, Request{Tags: []string{"pair"}}, "pair"},
	} {
		if got, _, err := c.catalog.Choose(c.request); err != nil || got.Name != c.want {
			t.Errorf("%+v: got %s, %v; want %s", c.request, got.Name, err, c.want)
		}
	}
	if _, err := builtins.Get("trivail"); err == nil || !strings.Contains(err.Error(), "nearest is trivial") {
		t.Errorf("got %v", err)
	}
}

func TestResolve(t *testing.T) {
	got, err := mustLoad(t, workflowFile("tdd", "",
		"setup, gate: sm_setup_exit",
		"plan, gate: approval",
		"08, gate: {file: gates/dev-exit.md}",
		"review, gate: approval",
		"mend, gate: tests_fail, next: review",
		"watch, next_on: {ok: ship, bad: mend}, gate: {file: odd}",
		"ship, gate: {type: approval, recovery: {x: {action: rework, target_phase: plan}}}",
	)).Get("tdd")
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, p := range got.Phases {
		if p.Gate == nil {
			p.Gate = &story.Gate{}
		}
		lines = append(lines, fmt.Sprintf("%s:%s:%s:%v:%s", p.Name, p.Gate.Kind, p.Gate.File, p.Successors(), p.Rework))
	}
	want := `setup:bookkeeping:sm-setup-exit:[plan]:
plan:approval:approval:[08]:plan
08:tests_pass:dev-exit:[review]:
review:approval:approval:[watch]:08
mend:tests_fail:tests-fail:[review]:
watch:asserted:odd:[ship mend]:
ship:approval:approval:[finish]:plan
finish:::[]:`
	if text := strings.Join(lines, "\n"); text != want || !got.Triggers.Default {
		t.Errorf("got %+v and\n%s", got.Triggers, text)
	}
}

func TestWorkflowRefusals(t *testing.T) {
	for want, phases := range map[string][]string{
		"must list 1 to":                  nil,
		":5: workflow.phases has two":     {"a", "A"},
		`leads to "b", which is no phase`: {"a, next: b"},
		":5: no way leads from phase b":   {"a", "b, next: a", "c"},
		"has no command":                  {"a, gate: command"},
		`name cannot be "a\nPf-To: b"`:    {`"a\nPf-To: b"`},
	} {
		_, err := LoadWorkflows([]File{workflowFile("w", "", phases...)})
		wantBadPolicy(t, err, want)
	}
}

func TestABadTandemOrInteractiveIsLeftOut(t *testing.T) {
	for _, keys := range []string{
		"tandem: true", "tandem: [pm]", "tandem: {scope: file-watch}", "tandem: {partner: a b}", "tandem: {partner: pm, scope: mind-watch}",
		"tandem: {partner: pm, mode: [x]}", "tandem: {partner: pm}, Tandem: {partner: pm}", "interactive: sometimes", "interactive: {ask: true}",
	} {
		got, err := mustLoad(t, workflowFile("odd", "{}", "one, "+keys, "two, interactive: yes, tandem: {partner: pm}")).Get("odd")
		if err != nil || len(got.Warnings) != 1 {
			t.Fatalf("%s: %v, warnings %q", keys, err, got.Warnings)
		}
		if bad, good := got.Phases[0], got.Phases[1]; bad.Tandem != nil || bad.Interactive || good.Tandem == nil || !good.Interactive {
			t.Errorf("%s gives %+v", keys, got.Phases)
		}
	}
}

func TestAFullStopDoesNotUnmakeAGate(t *testing.T) {
	catalog, err := LoadWorkflows([]File{{Path: WorkflowsDir + "/own.yaml", Data: []byte("workflow:\n  name: own\n  phases:\n    - {name: green, agent: dev., gate: {type: tests_pass.}}\n")}})
	if err != nil {
		t.Fatal(err)
	}
	own, err := catalog.Get("own")
	if err != nil || own.Phases[0].Agent != "dev" || !own.Phases[0].Checks(story.TestsPass) {
		t.Errorf("got %+v, %v", own, err)
	}
}
