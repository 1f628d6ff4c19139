package trial

import (
	"context"
	"fmt"
	"slices"

	"gitpf/commits"
	"gitpf/gitstate"
	"gitpf/internal/inspect"
	"gitpf/internal/project"
	"gitpf/internal/proof"
	"gitpf/internal/refusal"
	"gitpf/verify"
)

// Replayed is what the proof would have said of a repository's past commits.
type Replayed struct {
	// Commits counts those that were proved, and WithTests those of them that change a test file.
	Commits   int `json:"commits"`
	WithTests int `json:"with_tests"`
	// Blocked counts the commits that the proof blocks, and BlockedWithTests those of them that change a test file.
	Blocked          int `json:"blocked"`
	BlockedWithTests int `json:"blocked_with_tests"`
	// Rules has every rule of the proof's.
	Rules []RuleCount `json:"rules"`
	// Results has each commit about which there is something to say.
	Results []CommitResult `json:"results"`
	// Unanswered lists the commits whose tests gave no answer.
	Unanswered []CommitResult `json:"unanswered"`
}

// RuleCount counts the commits in which a rule has a finding.
type RuleCount struct {
	Rule  string `json:"rule"`
	Block int    `json:"block"`
	Warn  int    `json:"warn"`
}

// CommitResult is the proof of a past commit.
type CommitResult struct {
	Commit     gitstate.OID     `json:"commit"`
	Subject    string           `json:"subject"`
	WithTests  bool             `json:"with_tests"`
	Findings   []verify.Finding `json:"findings"`
	NotChecked []verify.Gap     `json:"not_checked"`
}

// Replay proves each of the newest commits that have one parent, with today's test command and dependencies.
func Replay(ctx context.Context, p *project.Project, tip string, count int, test string) (Replayed, error) {
	replayed := Replayed{Results: []CommitResult{}, Unanswered: []CommitResult{}}
	for _, rule := range proof.Rules() {
		replayed.Rules = append(replayed.Rules, RuleCount{Rule: rule.ID})
	}
	past, err := inspect.Past(p.Repo, tip, count)
	if err != nil {
		return replayed, err
	}
	// Oldest first, so that each head is the next one's base.
	for i, commit := range slices.Backward(past) {
		p.Observer.Relay([]string{fmt.Sprintf("commit %d of %d: %s %s", len(past)-i, len(past), commit.ID.Short(), commits.Shorten(commit.Subject(), 60))})
		result := CommitResult{Commit: commit.ID, Subject: commit.Subject(), Findings: []verify.Finding{}}
		checked, err := Check(ctx, p, CheckRequest{Range: string(commit.Parents[0] + ".." + commit.ID), Test: test})
		switch {
		case refusal.HasCode(err, "NO_TEST_COMMAND"):
			return replayed, refusal.From(err).WithFix(`git pf replay --prove --test "COMMAND"`)
		case ctx.Err() != nil:
			// The last run may have ended just before the interrupt, and a part of the count is not the count.
			return replayed, refusal.CannotCheck("TEST_KILLED", "the replay was interrupted").WithFix("run the command again")
		case refusal.HasCode(err, "NO_ROOM"):
			return replayed, err
		case err != nil:
			result.NotChecked = []verify.Gap{{Reason: err.Error()}}
			replayed.Unanswered = append(replayed.Unanswered, result)
			continue
		}
		files, err := p.Repo.Diff(checked.Content.BaseTree, checked.Content.Tree)
		if err != nil {
			return replayed, err
		}
		result.WithTests = slices.ContainsFunc(files, func(f gitstate.FileChange) bool { return verify.IsTestPath(f.Path()) })
		result.Findings = slices.DeleteFunc(checked.Report.Findings, func(f verify.Finding) bool { return f.Check != proof.Check })
		result.NotChecked = append([]verify.Gap{}, checked.Report.NotChecked...)
		replayed.add(result)
	}
	return replayed, nil
}

func (r *Replayed) add(result CommitResult) {
	has := func(rule string, severity verify.Severity) bool {
		return slices.ContainsFunc(result.Findings, func(f verify.Finding) bool { return f.Severity == severity && (rule == "" || f.Rule == rule) })
	}
	count := func(n *int, holds bool) {
		if holds {
			*n++
		}
	}
	r.Commits++
	count(&r.WithTests, result.WithTests)
	count(&r.Blocked, has("", verify.Block))
	count(&r.BlockedWithTests, has("", verify.Block) && result.WithTests)
	for i := range r.Rules {
		count(&r.Rules[i].Block, has(r.Rules[i].Rule, verify.Block))
		count(&r.Rules[i].Warn, has(r.Rules[i].Rule, verify.Warn))
	}
	if len(result.Findings)+len(result.NotChecked) > 0 {
		r.Results = append(r.Results, result)
	}
}
