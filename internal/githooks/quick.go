package githooks

import (
	"context"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"gitpf/gitstate"
	"gitpf/internal/check"
	"gitpf/internal/policy"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/internal/text"
	"gitpf/verify"
)

// runQuickChecks refuses a commit that breaks one of the policy's quick checks.
func runQuickChecks(p *project.Project, c check.Subject) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	result, err := c.QuickChecks(ctx)
	if err != nil {
		return err
	}
	for _, gap := range result.NotChecked {
		p.Observer.Warn("not checked: %s", gap.Reason)
	}
	if len(result.Findings) == 0 {
		return nil
	}
	// Red's tests may name what is not written yet, and a merge brings in what others broke.
	incoming, err := p.Repo.Incoming()
	excused := len(incoming) > 0 || c.Story.ID != "" && c.Story.Current().Checks(story.TestsFail)
	var failed []string
	for _, finding := range story.NewReport(verify.EmptyReport().With(result.Findings), "", "", c.Story.Waivers).Findings {
		if excused || finding.Severity != verify.Block {
			p.Observer.Warn("%s", finding)
		} else {
			failed = append(failed, finding.Message)
		}
	}
	if err != nil || len(failed) == 0 {
		return err
	}
	return refusal.New("CHECK_FAILED", "on what is staged, %s", strings.Join(failed, "; ")).
		WithFix("mend what it reports, stage that, and commit again").WithDetails(result.Output...)
}

// runQuickChecksOfHead is for a commit with no story, which HEAD's policy rules.
func runQuickChecksOfHead(p *project.Project) error {
	// A look for the word spares most projects the parsing of their policy.
	data, _ := p.Repo.Blob(gitstate.FileName("HEAD", policy.ConfigPath), policy.MaxBlob) // Without a policy there are none.
	if !strings.Contains(strings.ToLower(text.Decode(data)), "quick") {
		return nil
	}
	config, err := policy.ConfigOrDefault(p.Repo, "HEAD")
	if refusal.HasCode(err, "BAD_POLICY") {
		// A commit must be able to mend a broken policy.
		p.Observer.Warn("the quick checks did not run: %v", err)
		return nil
	} else if err != nil {
		return err
	}
	return runQuickChecks(p, check.Subject{Repo: p.Repo, Observer: p.Observer, Config: config})
}
