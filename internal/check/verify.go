package check

import (
	"slices"

	"gitpf/gitstate"
	"gitpf/internal/inspect"
	"gitpf/internal/policy"
	"gitpf/internal/proof"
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
	report, err := c.verify(checks, findings, tested)
	if found && last.Content.Tree == c.Content.Tree {
		report.TestGate = last.Evidence.Report.TestGate
	}
	return report, err
}

func (c Subject) verify(checks []string, more []verify.Finding, tested *story.Tested) (story.Report, error) {
	found, err := verify.Run(inspect.Of(c.Repo, c.Content.BaseTree, c.Content.Tree, c.Files), VerifyOptions(c.Config, c.Story, checks))
	found = Unrefuted(found, tested)
	return story.NewReport(found.With(append(found.Findings, more...)), c.Content.Commit, c.Story.Phase, c.Story.Waivers), err
}

// VerifyStaged judges what is about to be committed. Only test tampering blocks:
// other unfinished work may be committed, and so may any edit of a test that the
// story wrote itself and that is not locked. What a run may yet refute is left to the gate.
func (c Subject) VerifyStaged() (story.Report, error) {
	staged, err := inspect.StagedOn(c.Repo, c.Content.Commit)
	if err != nil {
		return story.Report{}, err
	}
	options := VerifyOptions(c.Config, c.Story, []string{verify.Stubs, verify.Tests})
	found, err := staged.Verify(options)
	if err != nil {
		return story.Report{}, err
	}
	paths := staged.Paths()
	var unlocked []verify.Finding
	if c.lockHolds() {
		own, err := c.ownTestsIn(c.in(gitstate.Index), paths)
		if err != nil {
			return story.Report{}, err
		}
		if unlocked, err = c.lockFindings(own, gitstate.Index, nil); err != nil {
			return story.Report{}, err
		}
		unlocked = slices.DeleteFunc(unlocked, func(f verify.Finding) bool { return !slices.Contains(paths, f.Path) })
	}
	var sinceBase []verify.Finding
	if slices.ContainsFunc(found.Gaps, func(f verify.Finding) bool { return f.Check == verify.Tests }) {
		all, err := c.tampering(c.Content.BaseTree, gitstate.Index)
		if err != nil {
			return story.Report{}, err
		}
		sinceBase = story.NewReport(all, "", "", c.Story.Waivers).Gaps
	}

	findings := slices.Concat(found.Findings, unlocked)
	for i, finding := range findings {
		inFile := func(other verify.Finding) bool { return other.Path == finding.Path }
		tampers := finding.Check == verify.Tests && finding.Rule != lockedTestChanged.ID && verify.DoubtedTest(finding) == "" &&
			(slices.ContainsFunc(sinceBase, inFile) || slices.ContainsFunc(unlocked, inFile))
		if !tampers {
			findings[i].Severity = verify.Warn
		}
	}
	return story.NewReport(found.With(findings), c.Content.Commit, c.Story.Phase, c.Story.Waivers), nil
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
