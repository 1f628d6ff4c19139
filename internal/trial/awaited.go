package trial

import (
	"cmp"
	"errors"
	"slices"

	"gitpf/commits"
	"gitpf/gitstate"
	"gitpf/internal/check"
	"gitpf/internal/policy"
	"gitpf/internal/proof"
	"gitpf/internal/refusal"
	"gitpf/internal/sessions"
	"gitpf/internal/story"
	"gitpf/verify"
)

func sinceCase(c check.Subject, since string) (check.Subject, error) {
	base, err := c.Repo.Commit(since)
	if errors.Is(err, gitstate.ErrNotFound) {
		return c, refusal.BadUsage("--since %s names no commit", since).WithFix("git pf check")
	} else if err != nil {
		return c, err
	}
	head, err := c.Repo.Head()
	if err != nil {
		return c, err
	}
	c.Content = story.Content{Base: base.ID, BaseTree: base.Tree, Commit: cmp.Or(head.Commit, base.ID)}
	c.Config, err = policy.ConfigOrDefault(c.Repo, base.ID)
	return c, err
}

// isAwaited reports whether an agent's stop hook may go by this check: the base's own policy must rule it.
func isAwaited(store sessions.Store, c check.Subject, request CheckRequest) bool {
	if request.Test != "" || request.Base != "" || request.Range != "" || c.Story.ID != "" || !store.IsWatched() {
		return false
	}
	return request.Since != "" || !changesPolicy(c.Repo, c.Content)
}

func changesPolicy(repo *gitstate.Repo, content story.Content) bool {
	before, _ := repo.Lookup(gitstate.FileName(content.BaseTree, policy.ConfigPath))
	after, _ := repo.Lookup(gitstate.FileName(content.Tree, policy.ConfigPath))
	return before != after
}

// withoutTests is what the files show for certain, so that to break the test command excuses nothing.
func withoutTests(c check.Subject) check.Proved {
	found, err := c.Verify(nil)
	if err != nil {
		return check.Proved{}
	}
	waivers, err := c.TrailerWaivers(found.Findings)
	if err != nil {
		return check.Proved{}
	}
	report := story.NewReport(found.Report, c.Content.Commit, "", waivers)
	report.Gaps = slices.DeleteFunc(report.Gaps, func(f verify.Finding) bool { return verify.DoubtedTest(f) != "" })
	return check.Proved{Report: report, Waivers: waivers}
}

func outcomeOf(c check.Subject, checked Checked, err error) sessions.Outcome {
	const mostFindings, longest = 200, 400
	outcome := sessions.Outcome{BaseTree: c.Content.BaseTree, Tree: c.Content.Tree}
	if refusal.HasCode(err, "NO_TEST_COMMAND") {
		outcome.Unchecked = "found no test command; set one with git pf init --test COMMAND"
	} else if err != nil {
		outcome.Unchecked = commits.Shorten(err.Error(), longest)
	}
	if err != nil && checked.Tests == nil {
		checked.Proved = withoutTests(c)
	}
	for _, finding := range checked.Report.Gaps[:min(len(checked.Report.Gaps), mostFindings)] {
		// What was read in the files holds though no test ran, as when all were skipped.
		if err == nil || finding.Check != proof.Check {
			outcome.Blocking = append(outcome.Blocking, commits.Shorten(finding.String(), longest))
		}
	}
	for _, finding := range checked.Report.Gaps {
		if err == nil && len(outcome.Failing) < mostFindings && (finding.Rule == proof.RuleFailing || finding.Rule == proof.RuleCheckFailed) {
			outcome.Failing = append(outcome.Failing, commits.Shorten(finding.String(), longest))
		}
	}
	for _, waiver := range checked.Waivers {
		outcome.Waivers = append(outcome.Waivers, commits.Shorten(waiver.String(), longest))
	}
	return outcome
}
