package check

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"gitpf/internal/lazy"
	"gitpf/internal/policy"
	"gitpf/internal/proof"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/verify"
)

// NotApplied is the rule of the local checks.
var NotApplied = verify.Rule{
	ID: "not-applied", Check: verify.Wiring, Summary: "A local check fails: a migration is not applied, or a client not generated",
	Fix: "apply the migrations or generate the client, in your own folder",
}

// unreachable is how drivers say that they got no database. Their tools exit then as they do for a pending migration.
var unreachable = lazy.Regexp(`(?i)\bP10(?:00|01|02|03|08|10|11|17)\b|ECONNREFUSED|ENOTFOUND|connection (?:refused|timed out)|` +
	`(?:could not|can't|cannot|unable to|failed to) (?:connect|reach|translate host name|open database)|connection to server .* failed|` +
	`ConnectionNotEstablished|DatabaseConnectionError|NoDatabaseError|OperationalError|authentication failed|access denied for user`)

// WithLocalChecks adds to a report what the local ones among the checks say. They ask about the user's folder
// and database, so they have no base to compare with, and no result is kept. output is from those that failed.
func (c Subject) WithLocalChecks(ctx context.Context, report story.Report, checks []policy.Check) (_ story.Report, output []string, err error) {
	var findings []verify.Finding
	var unanswered error
	for _, check := range checks {
		if !check.Local {
			continue
		}
		what := fmt.Sprintf("the check %s (%s)", check.Name, check.Command)
		if !c.InFolder {
			report.NotChecked = append(report.NotChecked, verify.Gap{Reason: what + " runs only in the folder where the change is made"})
			continue
		}
		switch said, failed, err := c.askLocally(ctx, what, check.Command); {
		case ctx.Err() != nil:
			return report, nil, cmp.Or(err, ctx.Err())
		case err != nil:
			unanswered, report.NotChecked = err, append(report.NotChecked, verify.Gap{Reason: what + " gave no answer"})
		case failed:
			findings, output = append(findings, NotApplied.At(verify.Block, "", 0, what+" fails in your folder")), append(output, said...)
		}
	}
	if len(findings) > 0 {
		local := story.NewReport(verify.EmptyReport().With(findings), "", "", c.Story.Waivers)
		report.Report, report.Waived = report.With(slices.Concat(report.Findings, local.Findings)), slices.Concat(report.Waived, local.Waived)
	}
	// What blocks is an answer already.
	if len(report.Gaps) > 0 {
		return report, output, nil
	}
	return report, output, unanswered
}

func (c Subject) askLocally(ctx context.Context, what, command string) (said []string, failed bool, err error) {
	here := Here{Repo: c.Repo, Config: policy.Test{Timeout: c.Config.Test.Timeout}, Observer: c.Observer}
	result, err := here.execute(ctx, policy.Suite{Command: command})
	said = proof.Excerpt(result.Output)
	switch refused := refusal.From(err); {
	case refused != nil:
		return nil, false, refusal.CannotCheck(codeUnanswered, "%s gave no answer: %s", what, refused.Message).
			WithFix("see that it runs in your folder, and try again").WithDetails(refused.Details...)
	case err == nil && result.ExitCode != 0 && unreachable.MatchString(result.Output):
		return nil, false, refusal.CannotCheck(codeUnanswered, "%s cannot use its database", what).
			WithFix("start or create the database, and try again").WithDetails(said[max(0, len(said)-3):]...)
	}
	return said, result.ExitCode != 0, err
}

const codeUnanswered = "CHECK_UNANSWERED"
