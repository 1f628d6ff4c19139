package proof

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/policy"
	"gitpf/internal/refusal"
	"gitpf/internal/secret"
	"gitpf/internal/story"
	"gitpf/internal/testrun"
	"gitpf/verify"
)

// runHead finds what the change makes fail. A failure is blamed only on untouched files, and only when it comes twice.
func (p *prover) runHead(ctx context.Context) error {
	// What the base needs, the head gets too.
	if p.mayProvide() {
		if _, err := p.baseRun(ctx); err != nil {
			return err
		}
	}
	plain := job{files: headOf(p.Content), lint: true}
	first := plain
	if p.probes != nil {
		first.probes, first.armed, first.lint = p.probes, none, false
	}
	run, err := p.excusedRun(ctx, first)
	if err != nil && (first.probes == nil || !refusal.HasCode(err, "TEST_KILLED", "TEST_REPORT", "TEST_COMMAND_NOT_FOUND") || ctx.Err() != nil) {
		return err
	}
	if err == nil && run.holds() {
		p.traced = first.probes != nil
		return p.acceptHead(ctx, run, first)
	}
	plain.again, plain.purpose = true, "again"
	second, err := p.excusedRun(ctx, plain)
	if err != nil {
		return err
	}
	for i := range run {
		second[i].acquit(run[i])
	}
	if !second.holds() {
		return p.blame(ctx, second)
	}
	if first.probes != nil && slices.ContainsFunc(run, func(s SuiteResult) bool { return len(s.newFailures()) > 0 }) {
		// The same probes once more tell a flaky test from one that they disturb.
		first.again, first.purpose = true, "again"
		if third, err := p.excusedRun(ctx, first); err == nil && third.holds() {
			second, p.traced = third, true
		}
	}
	if first.probes == nil || p.traced {
		p.markFlaky(second, run)
	} else {
		p.notChecked("", "which changed lines ran: the tests fail with probes in the code, and pass without; proof.exempt can leave a file out")
	}
	if !p.traced {
		first = plain
	}
	return p.acceptHead(ctx, second, first)
}

// passesOrIsTolerated reports whether the proof goes on. Letting a failure through excuses it from no other question.
func (p *prover) passesOrIsTolerated(ctx context.Context) (bool, error) {
	if p.result.Failure == nil || p.Tolerates == nil {
		return p.result.Failure == nil, nil
	}
	if tolerated, err := p.Tolerates(p.result.Findings); !tolerated {
		return false, err
	}
	p.tolerated = p.result.Head
	if err := p.runHead(ctx); err != nil || p.result.Failure == nil {
		return err == nil, err
	}
	p.notChecked("", "what the tests prove: they fail, and name no test that could be set aside")
	return false, p.runChecks(ctx)
}

// excusedRun sets aside the failures that the base has too, or that are tolerated.
func (p *prover) excusedRun(ctx context.Context, j job) (Run, error) {
	run, err := p.run(ctx, j)
	if err != nil || run.holds() {
		return run, err
	}
	if p.tolerated != nil {
		for i := range run {
			run[i].excuse(p.tolerated[i], nil)
		}
		return run, nil
	}
	base, err := p.baseRun(ctx)
	for i := range base {
		run[i].excuse(base[i], p.mustPass)
	}
	return run, err
}

// mustPass holds the tests that the story itself made fail in red.
func (p *prover) mustPass(test story.Test) bool {
	return p.Red != nil && slices.ContainsFunc(p.Red.Failing, func(red story.Test) bool { return fits(red, test) })
}

// fits reports whether a recorded test, whose name may have had a secret masked, is this one.
func fits(recorded, test story.Test) bool {
	return recorded.Suite == test.Suite && secret.Fits(recorded.Group, test.Group) && secret.Fits(recorded.Name, test.Name)
}

func (p *prover) markFlaky(passed, failed Run) {
	for i, suite := range failed {
		failures := suite.newFailures()
		passed[i].markFlaky(failures)
		if len(failures) == 0 && !suite.holds() {
			p.notChecked("", "the suite %q is flaky: it failed, and then passed on the same files", suite.Suite)
		}
	}
}

// acceptHead takes a run in which nothing is newly wrong.
func (p *prover) acceptHead(ctx context.Context, run Run, made job) error {
	if p.traced && slices.ContainsFunc(run, func(s SuiteResult) bool { return s.Untraced }) {
		p.traced = false
		p.notChecked("", "which changed lines ran: Deno could not be told to let the probes write; make test.command a deno test with --allow flags")
	}
	p.result.Head = run
	p.result.Failure = run.RequirePass()
	if p.result.Failure == nil {
		return p.keepAsBase(ctx, run, made)
	}
	p.report(failing.At(verify.Block, "", 0, p.result.Failure.Error()))
	return nil
}

// keepAsBase makes up for the lint that a run's probes made it skip, and keeps the run as one of the untouched files.
func (p *prover) keepAsBase(ctx context.Context, run Run, made job) error {
	plain := job{files: made.files}
	for i, suite := range p.Config.Test.AllSuites() {
		untouched := run[i]
		if untouched.LintSkipped {
			clean, err := p.lintOf(ctx, suite, run[i])
			if err != nil {
				return err
			}
			untouched.LintSkipped = !clean
		}
		// Today's head is tomorrow's base, and a flaky test stays known as one.
		if kept, err := p.keptFor(plain, suite); err == nil && (!untouched.Reused || made.probes != nil) {
			untouched.Trace, untouched.Excused, untouched.Known = verify.Trace{}, false, nil
			kept.write(untouched)
		}
	}
	return nil
}

// lintOf runs a suite's whole command on untouched files, with as few tests as it takes.
func (p *prover) lintOf(ctx context.Context, suite policy.Suite, passed SuiteResult) (clean bool, err error) {
	j := job{files: headOf(p.Content), suites: []policy.Suite{suite}, lint: true, purpose: "for its lint"}
	if at := slices.IndexFunc(passed.Tests, func(t testrun.Test) bool { return t.File != "" && t.Outcome == testrun.Passed }); at >= 0 {
		j.only = []string{passed.Tests[at].File}
	}
	return p.newlyFails(ctx, j, fmt.Sprintf("the lint in %q", suite.Command))
}

// blame reports a run that has failed twice.
func (p *prover) blame(ctx context.Context, run Run) error {
	p.result.Head = run
	at := slices.IndexFunc(run, func(s SuiteResult) bool { return !s.holds() })
	failure := run[at].failure()
	if p.base != nil && run[at].neverStarted() && p.base[at].neverStarted() {
		return neverBuilt(run[at])
	}
	if p.base != nil && !run[at].Named && !p.base[at].Passed() {
		failure.Message += "; it fails at the base too, and gives no names to tell old failures from new"
	}
	if unseen := slices.DeleteFunc(p.leftOut(), p.holds); len(unseen) > 0 {
		failure.Details = append(failure.Details, "the run has only what is committed, and so not: "+listed(unseen))
	}
	p.result.Failure = failure
	const most = 20
	failures := run[at].newFailures()
	for _, test := range failures[:min(len(failures), most)] {
		f, _ := p.home(test, verify.After)
		declared, _ := f.after.find(test)
		p.report(failing.At(verify.Block, test.File, declared.Line, test.Name()+" fails"))
	}
	if len(failures) == 0 {
		p.report(failing.At(verify.Block, "", 0, failure.Message))
	}
	return p.findUnparsed(ctx)
}

// holds reports whether the head has a path.
func (p *prover) holds(path string) bool {
	id, _ := p.Repo.Lookup(gitstate.FileName(p.Tree, strings.TrimSuffix(path, "/")))
	return id != ""
}

func neverBuilt(suite SuiteResult) *refusal.Error {
	return refusal.CannotCheck("NEVER_BUILT", "the tests do not build, and did not before the change").
		WithFix(fixEnvironment).WithDetails(Excerpt(suite.Output)...)
}
