package gate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/verify"
)

// CodeTestsFailing is the code of a refusal because tests fail or do not build.
const CodeTestsFailing = "TESTS_FAILING"

// The rules whose findings give a refusal a code of its own.
const (
	RuleLocked  = "locked-test-changed"
	RuleNotRun  = "own-test-not-run"
	RuleSkipped = "own-test-skipped"
)

// ProofFormat is the first storage format whose gates ask for the proof.
const ProofFormat = 3

// testsPass passes when no test newly fails, and no finding of the proof or of verify blocks.
func testsPass() Gate {
	return Gate{
		Kind: story.TestsPass, Aliases: []string{"dev_exit", "quality_pass", "sdd_green_exit"}, Wants: "the test run",
		Needs: []string{CheckTests}, Lasting: true, Judge: judgeGreen,
	}
}

func judgeGreen(state story.State, e Evidence) Verdict {
	if e.awaits(CheckTests) {
		return Verdict{Waits: true}
	}
	ran, gaps := judgeRun(state, e), e.Blocking
	if gaps == nil && e.Report != nil {
		gaps = e.Report.Gaps
	}
	switch {
	case refusal.HasCode(ran.Refusal, CodeTestsFailing), ran.Refusal != nil && len(gaps) <= 1:
		return ran
	case len(gaps) > 0:
		return refuse(Blocked(gaps).WithDetails(e.Output...))
	case e.Format >= ProofFormat && e.Tests != nil && (e.Report == nil || e.Report.Proof == nil):
		return refuse(refusal.CannotCheck("NO_EVIDENCE", "no proof is on record").WithFix(story.NextCommand))
	}
	return Verdict{}
}

func judgeRun(state story.State, e Evidence) Verdict {
	switch {
	case e.Failure != nil:
		return refuse(e.Failure)
	case e.Tests == nil && !e.waivesTests(state) && !e.OnlyDocuments:
		return noTestRun()
	case e.Tests != nil && (e.Tests.Failed > 0 || e.Tests.BuildFailed):
		return refuse(refusal.New(CodeTestsFailing, "tests are failing: %s", e.Tests).WithFix("make them pass (git pf test run), and commit"))
	}
	return Verdict{}
}

// Blocked refuses a change for its blocking findings.
func Blocked(gaps []verify.Finding) *refusal.Error {
	const shown = 10
	first, code := gaps[0], "VERIFY_BLOCKED"
	for _, known := range [][2]string{{RuleLocked, "TEST_LOCKED"}, {RuleNotRun, "TEST_GONE"}, {RuleSkipped, "TEST_SKIPPED"}} {
		if at := slices.IndexFunc(gaps, func(f verify.Finding) bool { return f.Rule == known[0] }); at >= 0 {
			first, code = gaps[at], known[1]
		}
	}
	refused := refusal.New(code, "%s", first.Message).WithFix("%s", first.Fix)
	if len(gaps) > 1 {
		refused.Message += fmt.Sprintf(" (and %d more)", len(gaps)-1)
	}
	if first.Rule != RuleLocked && first.Check != verify.Scope {
		refused.Fix = strings.TrimSuffix(refused.Fix, ".") + fmt.Sprintf(`; if it is meant, git pf waive %s %s --reason "why"`, first.Rule, refusal.ShellWord(cmp.Or(first.Path, ".")))
	}
	gaps = verify.Grouped(gaps)
	for _, gap := range gaps[:min(len(gaps), shown)] {
		if refused.Details = append(refused.Details, gap.String()); gap.Source != "" {
			refused.Details = append(refused.Details, "    "+gap.Source)
		}
	}
	return refused
}
