package githooks

import (
	"cmp"

	"golang.org/x/sync/errgroup"

	"gitpf/internal/check"
	"gitpf/internal/gate"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/verify"
)

// guardCommit blocks test tampering in what is staged, warns of the rest, and runs the quick checks.
func guardCommit(p *project.Project) error {
	summary, inStory, err := p.Active()
	if err != nil {
		return err
	} else if !inStory {
		return runQuickChecksOfHead(p)
	}
	var state story.State
	var loading errgroup.Group
	loading.Go(refusal.Guarded(func() (err error) {
		state, err = story.Load(p.Store, summary.Story)
		return err
	}))
	staged, err := check.ReadStaged(p.Repo)
	if err := cmp.Or(loading.Wait(), err); err != nil {
		return err
	}
	c := check.Subject{Repo: p.Repo, Observer: p.Observer, Story: state}
	if c.Config, _, err = p.ConfigFor(state); err != nil {
		return err
	}
	if c.ConcernsTests(staged) {
		if c.Content, c.Files, err = p.ChangeOf(state); err != nil {
			return err
		}
	}
	report, err := c.VerifyStaged(staged)
	if err != nil {
		return err
	}
	for _, finding := range verify.Grouped(report.Findings[len(report.Gaps):]) {
		p.Observer.Warn("%s", finding)
	}
	if len(report.Gaps) > 0 {
		return gate.Blocked(report.Gaps)
	}
	return runQuickChecks(p, c)
}
