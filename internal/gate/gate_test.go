package gate

import (
	"testing"

	"gitpf/gitstate"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/verify"
)

func TestJudge(t *testing.T) {
	changed := story.Content{Tree: "b", BaseTree: "a"}
	ran := func(tests story.Tests) Evidence {
		return Evidence{Content: changed, Evidence: story.Evidence{Tests: &tests}}
	}
	with := func(e Evidence, edit func(*Evidence)) Evidence { edit(&e); return e }
	passing, failing := ran(story.Tests{Named: true, Passed: 1}), ran(story.Tests{Named: true, Failed: 1})
	approving := with(passing, func(e *Evidence) { e.Approves = true })
	noTests := []story.Waiver{{Kind: story.NoTests}}
	for _, c := range []struct {
		name     string
		kind     story.GateKind
		evidence Evidence
		code     string
	}{
		{"a failing test is red", story.TestsFail, failing, ""},
		{"a passing one is not", story.TestsFail, passing, "NOT_RED"},
		{"nor is another's failure", story.TestsFail, with(failing, func(e *Evidence) { e.Red.NoneOwn = true }), "NOT_RED"},
		{"red needs a run", story.TestsFail, Evidence{}, "NO_EVIDENCE"},
		{"or a bypass", story.TestsFail, Evidence{Waivers: []story.Waiver{{Kind: story.BypassedRed}}}, ""},
		{"green", story.TestsPass, passing, ""},
		{"not green", story.TestsPass, failing, CodeTestsFailing},
		{"no tests, by policy and waiver", story.TestsPass, Evidence{NoTestCommand: true, Waivers: noTests}, ""},
		{"a waiver alone will not do", story.TestsPass, Evidence{Waivers: noTests}, "NO_EVIDENCE"},
		{"a recorded gap blocks", story.TestsPass, with(passing, func(e *Evidence) {
			e.Report = &story.Report{Report: verify.Report{Gaps: []verify.Finding{{Rule: RuleLocked}}}}
		}), "TEST_LOCKED"},
		{"an approval", story.Approval, approving, ""},
		{"no verdict", story.Approval, passing, CodeNeedsVerdict},
		{"with a P1", story.Approval, with(approving, func(e *Evidence) { e.Findings = []story.Finding{{Priority: "P1"}} }), "BLOCKING_FINDING"},
		{"with no citation", story.Approval, with(approving, func(e *Evidence) { e.Reviewer.Format = story.Format }), "NO_CITATION"},
		{"nothing committed", story.Committed, Evidence{}, "NO_CHANGE"},
		{"nobody's word", story.Asserted, passing, CodeNeedsAssertion},
		{"no go", story.GoAhead, passing, "NO_GO_AHEAD"},
		{"finishing", story.Finishing, failing, CodeTestsFailing},
		{"a later release's gate", "unheard_of", passing, "UNKNOWN_GATE"},
	} {
		verdict, code := Of(c.kind).Judge(story.State{}, c.evidence), ""
		if verdict.Refusal != nil {
			code = refusal.From(verdict.Refusal).Code
		}
		if code != c.code || verdict.Waits {
			t.Errorf("%s: got %+v, want %q", c.name, verdict, c.code)
		}
	}
}

func TestNoGatePassesBeforeItsChecksHaveRun(t *testing.T) {
	for _, g := range All() {
		e := Evidence{Pending: g.Needs, Content: story.Content{Tree: "b", BaseTree: "a"}, Approves: true}
		if verdict := g.Judge(story.State{}, e); len(g.Needs) > 0 && !verdict.Waits && verdict.Refusal == nil {
			t.Errorf("%s passes on no evidence", g.Kind)
		}
	}
}

func TestKindOf(t *testing.T) {
	for name, want := range map[string]story.GateKind{"dev_exit": story.TestsPass, "go_ahead": story.GoAhead, "finishing": story.Asserted, "design": story.Asserted} {
		if got := KindOf(name); got != want {
			t.Errorf("%s is %s, want %s", name, got, want)
		}
	}
}

func TestOutlived(t *testing.T) {
	green := story.Phase{Name: "green", Gate: &story.Gate{Kind: story.TestsPass}}
	state := story.State{Events: []story.Event{{Kind: story.Moved, Phase: "green", Content: &story.Content{Tree: "a"}}}}
	state.Workflow.Phases = []story.Phase{green}
	for _, c := range []struct {
		at   story.GateKind
		tree gitstate.OID
		want int
	}{{story.Finishing, "a", 0}, {story.Finishing, "b", 1}, {story.Approval, "b", 0}, {story.TestsFail, "b", 0}} {
		if got := Outlived(state, story.Gate{Kind: c.at}, story.Content{Tree: c.tree}); len(got) != c.want {
			t.Errorf("at %s on %s: %v", c.at, c.tree, got)
		}
	}
}
