package githooks

import (
	"gitpf/internal/gate"
	"gitpf/internal/project"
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
	state, err := story.Load(p.Store, summary.Story)
	if err != nil {
		return err
	}
	c, err := p.Examine(state)
	if err != nil {
		return err
	}
	report, err := c.VerifyStaged()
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
