package check

import (
	"slices"

	"gitpf/internal/inspect"
	"gitpf/internal/proof"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/verify"
)

// VerifyAsLastRun is Verify, with the findings that only a test run can make, if a gate's run was on this change.
func (c Subject) VerifyAsLastRun() (story.Report, error) {
	report, err := c.Verify(nil)
	last, found := c.Story.LastReport()
	if err != nil || !found {
		return report, err
	}
	if current, err := c.sameChange(*last.Content); current != story.Holds {
		return report, err
	}
	findings := slices.Concat(report.Findings, report.Waived)
	for _, finding := range slices.Concat(last.Evidence.Report.Findings, last.Evidence.Report.Waived) {
		if isSeen := slices.ContainsFunc(findings, func(f verify.Finding) bool { return story.Waive(f) == story.Waive(finding) }); finding.Check == proof.Check ||
			slices.Contains([]string{testSkipped.ID, testNotRun.ID}, finding.Rule) || finding.Rule == lockedTestChanged.ID && !isSeen {
			findings = append(findings, finding)
		}
	}
	whole := story.NewReport(report.With(findings), c.Content.Commit, c.Story.Phase, c.Story.Waivers)
	if whole.TestGate, whole.Proof = report.TestGate, last.Evidence.Report.Proof; whole.Proof != nil {
		whole.NotChecked = last.Evidence.Report.NotChecked
	}
	inspect.Quote(c.Repo, whole.Proof)
	return whole, nil
}

// Hold says whether a gate that was passed still stands for the change, of which report is verify's.
func (c Subject) Hold(passed story.Proof, report story.Report) (story.Hold, error) {
	undone := c.Story.Workflow.Index(c.Story.Phase) <= c.Story.Workflow.Index(passed.Phase)
	if passed.Red && !undone {
		return c.redHold(passed, report), nil
	}
	hold, err := c.sameChange(passed.Content)
	switch {
	case undone && (passed.Red || hold != story.HoldBroken):
		return story.HoldUndone, err
	case hold == story.Holds && passed.Content.Tree != c.Content.Tree:
		return story.HoldsOnNewBase, err
	}
	return hold, err
}

func (c Subject) sameChange(then story.Content) (story.Hold, error) {
	switch current, err := Current(c.Repo, then, c.Content); {
	case current || then.Tree == c.Content.Tree:
		return story.Holds, nil
	case refusal.HasCode(err, CodeMissingObjects):
		return story.HoldUnknown, nil
	default:
		return story.HoldBroken, err
	}
}

func (c Subject) redHold(passed story.Proof, report story.Report) story.Hold {
	lock, reds := c.Story.Lock, c.Story.Reds
	breaksLock := func(finding verify.Finding) bool { return finding.Rule == lockedTestChanged.ID }
	switch {
	case len(reds) == 0 || reds[len(reds)-1].ID != passed.Event:
		// Only the latest red has a lock.
		return story.HoldUnknown
	case slices.ContainsFunc(report.Findings, breaksLock):
		return story.HoldBroken
	case lock.Lifted || len(lock.Released) > 0 || slices.ContainsFunc(report.Waived, breaksLock):
		return story.HoldAmended
	case len(lock.Tests) == 0:
		return story.HoldUnknown
	}
	return story.Holds
}
