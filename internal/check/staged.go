package check

import (
	"slices"

	"gitpf/gitstate"
	"gitpf/internal/inspect"
	"gitpf/internal/story"
	"gitpf/verify"
)

// Staged is what verify finds in the next commit, before anything is known of its story.
type Staged struct {
	head  gitstate.OID
	paths []string
	found verify.Report
}

// ReadStaged applies the rules that need no story.
func ReadStaged(repo *gitstate.Repo) (Staged, error) {
	head, err := repo.Head()
	if err != nil {
		return Staged{}, err
	}
	staged, err := inspect.StagedOn(repo, head.Commit)
	if err != nil {
		return Staged{}, err
	}
	found, err := staged.Verify(verify.Options{Checks: []string{verify.Stubs, verify.Tests}})
	return Staged{head.Commit, staged.Paths(), found}, err
}

func (s Staged) tampers() bool {
	return slices.ContainsFunc(s.found.Gaps, func(f verify.Finding) bool { return f.Check == verify.Tests })
}

func (c Subject) mayBreakLock(staged Staged) bool {
	return c.lockHolds() && slices.ContainsFunc(staged.paths, func(name string) bool {
		return c.mayHoldTests(name) || slices.ContainsFunc(c.Story.Lock.Tests, func(locked story.LockedTest) bool { return locked.File == name })
	})
}

// ConcernsTests reports whether VerifyStaged needs the subject's Content and Files, which take three processes to find.
func (c Subject) ConcernsTests(staged Staged) bool { return staged.tampers() || c.mayBreakLock(staged) }

// VerifyStaged judges what is about to be committed. Only test tampering blocks:
// other unfinished work may be committed, and so may any edit of a test that the
// story wrote itself and that is not locked. What a run may yet refute is left to the gate.
func (c Subject) VerifyStaged(staged Staged) (story.Report, error) {
	found, paths := staged.found, staged.paths
	var unlocked []verify.Finding
	if c.mayBreakLock(staged) {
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
	if staged.tampers() {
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
	return story.NewReport(found.With(findings), staged.head, c.Story.Phase, c.Story.Waivers), nil
}
