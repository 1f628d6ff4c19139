package audit

import (
	"cmp"
	"slices"

	"gitpf/branching"
	"gitpf/gitstate"
	"gitpf/internal/check"
	"gitpf/internal/inspect"
	"gitpf/internal/story"
	"gitpf/verify"
)

// verify runs verify again, and trusts no stored finding. files may be nil.
// Of an earlier release's approval it asks only the scope, and shows the other findings as it would a waiver.
func (a *auditor) verify(state story.State, change branching.Change, files []gitstate.FileChange, commit gitstate.OID, earlierRules bool) (err error) {
	if files == nil {
		if files, err = a.Repo.Diff(change.From, change.To); err != nil {
			return err
		}
	}
	// Only these can block; the other checks would cost searches for warnings that an audit does not show.
	checks := []string{verify.Stubs, verify.Tests, verify.Scope}
	if state.MustHaves != nil && state.Approval != nil {
		checks = append(checks, verify.Wiring)
	}
	found, err := verify.Run(inspect.Of(a.Repo, change.From, change.To, files), check.VerifyOptions(a.Config, state, checks))
	for _, gap := range story.NewReport(check.Unrefuted(found, check.LastProof(state)), commit, "", state.Waivers).Gaps {
		if earlierRules && gap.Check != verify.Scope {
			a.report.Excused = append(a.report.Excused, Problem{Finding, state.ID, commit, gap.String()})
		} else {
			a.problem(Finding, state.ID, commit, "%s", gap)
		}
	}
	return err
}

// presentRules is the first story format whose release had the rules of today.
const presentRules = 3

// hadEarlierRules reports whether an earlier release wrote all that a reviewer saw, for none reads a later one's events.
// Whoever can forge that can forge a waiver, and a strict audit accepts neither.
func (a *auditor) hadEarlierRules(seen story.State) bool {
	return !a.Strict && !slices.ContainsFunc(seen.Events, func(event story.Event) bool { return event.Format >= presentRules })
}

func (a *auditor) verifyAlone() error {
	fork, err := a.fork(a.Tip, a.Start)
	if err != nil {
		return err
	}
	return a.verify(story.State{}, branching.Change{From: cmp.Or(fork.ID, a.Start), To: a.Tip}, nil, a.Tip, false)
}
