package proof

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"gitpf/internal/refusal"
	"gitpf/verify"
)

// Check is the check of the proof's findings.
const Check = "proof"

// The ids of the rules that other packages tell apart.
const (
	RuleFailing     = "failing"
	RuleCheckFailed = "check-failed"
	RuleLeftTheRun  = "left-the-run"
)

const seeAgain = "; then run git pf check"

var (
	failing = verify.Rule{
		ID: RuleFailing, Check: Check, Summary: "A test fails, and did not at the base",
		Fix: "make it pass (git pf test run), and commit all that it needs",
	}
	unproven = verify.Rule{
		ID: "unproven", Check: Check, Summary: "The code changed, and no test fails without the change",
		Fix: "add a test that fails on the old code" + seeAgain,
	}
	loosened = verify.Rule{
		ID: "loosened", Check: Check, Summary: "A test that fails on the new code was edited so that it passes on both",
		Fix: "restore the test and mend the code, or make it expect the new behaviour" + seeAgain,
	}
	behaviourChanged = verify.Rule{
		ID: "behaviour-changed", Check: Check, Summary: "An old test fails on the new code, and was edited to agree with it",
		Fix: "restore the expectation and mend the code" + seeAgain,
	}
	leftTheRun = verify.Rule{
		ID: RuleLeftTheRun, Check: Check, Summary: "A test is not in the run",
		Fix: "put it where the test command runs it, with no skip or marker" + seeAgain,
	}
	neverRun = verify.Rule{
		ID: "never-run", Check: Check, Summary: "No test runs a new function, or most of the changed lines",
		Fix: "add a test that runs these lines, or delete them" + seeAgain,
	}
	uncheckedResult = verify.Rule{
		ID: "unchecked-result", Check: Check, Summary: "The tests pass though a changed function gives a wrong answer",
		Fix: "assert on what it returns or does" + seeAgain,
	}
	checkFailed = verify.Rule{
		ID: RuleCheckFailed, Check: Check, Summary: "A check that passed at the base fails, or a changed file does not parse",
		Fix: "mend what it reports" + seeAgain,
	}
)

// Rules lists the proof's rules.
func Rules() []verify.Rule {
	return []verify.Rule{failing, unproven, loosened, behaviourChanged, leftTheRun, neverRun, uncheckedResult, checkFailed}
}

// wants is false for a rule that the policy turns off, whose runs are then spared.
func (p *prover) wants(rule verify.Rule) bool { return p.Config.Proof.Rules[rule.ID] != "off" }

func (p *prover) exempt(path string) bool { return verify.InScope(p.Config.Proof.Exempt, path) }

// report adds a finding, at the severity that the policy gives its rule, if it gives one.
func (p *prover) report(finding verify.Finding) {
	set := p.Config.Proof.Rules[finding.Rule]
	if set == "off" || finding.Rule != RuleFailing && p.exempt(finding.Path) || p.reported[finding] {
		return
	}
	p.reported[finding] = true
	finding.Severity = cmp.Or(verify.Severity(set), finding.Severity)
	p.result.Findings = append(p.result.Findings, finding)
}

func (p *prover) notChecked(path, format string, args ...any) {
	if gap := (verify.Gap{Path: path, Reason: fmt.Sprintf(format, args...)}); !slices.Contains(p.result.NotChecked, gap) {
		p.result.NotChecked = append(p.result.NotChecked, gap)
	}
}

// unanswered turns a side run's error, if there is one, into a note. Only an interrupt, or a machine that cannot hold a checkout, ends the proof.
func (p *prover) unanswered(ctx context.Context, question string, err error) error {
	refused := refusal.From(err)
	if ctx.Err() != nil || refused == nil || !strings.HasPrefix(refused.Code, "TEST_") {
		return err
	}
	p.notChecked("", "%s: %s; %s", question, refused.Message, refused.Fix)
	return nil
}
