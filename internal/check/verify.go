package check

import (
	"slices"

	"golang.org/x/sync/errgroup"

	"gitpf/gitstate"
	"gitpf/internal/inspect"
	"gitpf/internal/policy"
	"gitpf/internal/proof"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/verify"
)

// Rules lists verify's rules, and those that need the story's history or a test run.
func Rules() []verify.Rule {
	return slices.Concat(verify.Rules(), []verify.Rule{lockedTestChanged, testSkipped, testNotRun, stale, NotApplied}, proof.Rules())
}

var stale = verify.Rule{
	ID: "stale", Check: "stale", Summary: "The story changed since it was verified or approved",
	Fix: "undo the edit, or take the story through its gate again",
}

// Stale makes the finding for an edit that came after a gate.
func Stale(path string, line int, message string) verify.Finding {
	return stale.At(verify.Block, path, line, message)
}

// VerifyOptions says what the policy and a story ask of verify. The story may be empty.
func VerifyOptions(config policy.Config, state story.State, checks []string) verify.Options {
	options := verify.Options{Checks: checks, Scope: state.Scope, ScopeBlocks: config.Verify.Scope == string(verify.Block), MustHaves: state.MustHaves}
	if len(state.Scope) > 0 && state.Folder != "" {
		options.Scope = append(slices.Clip(state.Scope), state.Folder)
	}
	for _, suite := range config.Test.AllSuites() {
		options.TestCommands = append(options.TestCommands, suite.Command)
	}
	return options
}

// Verify judges the story's change as its gates do, but runs no tests. With no
// checks named, it applies all.
func (c Subject) Verify(checks []string) (story.Report, error) {
	var findings []verify.Finding
	if c.lockHolds() && (len(checks) == 0 || slices.Contains(checks, verify.Tests)) {
		own, err := c.ownTests()
		if err != nil {
			return story.Report{}, err
		}
		if findings, err = c.lockFindings(own, c.Content.Tree, nil); err != nil {
			return story.Report{}, err
		}
	}
	last, found := c.Story.LastReport()
	var tested *story.Tested
	if found && last.Content.SameChange(c.Content) {
		tested = last.Evidence.Report.Proof
	}
	verified, err := c.verify(checks)
	report := c.reportOf(verified, findings, tested)
	if found && last.Content.Tree == c.Content.Tree {
		report.TestGate = last.Evidence.Report.TestGate
	}
	return report, err
}

func (c Subject) verify(checks []string) (verify.Report, error) {
	return verify.Run(inspect.Of(c.Repo, c.Content.BaseTree, c.Content.Tree, c.Files), VerifyOptions(c.Config, c.Story, checks))
}

// verifyMeanwhile starts verify, which needs nothing of a run. The caller must ask for the answer before it returns.
func (c Subject) verifyMeanwhile() (answer func() (verify.Report, error)) {
	var found verify.Report
	var running errgroup.Group
	running.Go(refusal.Guarded(func() (err error) {
		found, err = c.verify(nil)
		return err
	}))
	return func() (verify.Report, error) {
		err := running.Wait()
		return found, err
	}
}

func (c Subject) reportOf(found verify.Report, more []verify.Finding, tested *story.Tested) story.Report {
	found = Unrefuted(found, tested)
	return story.NewReport(found.With(slices.Concat(found.Findings, more)), c.Content.Commit, c.Story.Phase, c.Story.Waivers)
}

func (c Subject) tampering(from, to gitstate.OID) (verify.Report, error) {
	change, err := inspect.Between(c.Repo, from, to)
	if err != nil {
		return verify.Report{}, err
	}
	return tamperingIn(change)
}

func tamperingIn(change verify.Change) (verify.Report, error) {
	return verify.Run(change, verify.Options{Checks: []string{verify.Tests}})
}
