package cli

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/internal/trial"
	"gitpf/internal/ui"
	"gitpf/verify"
)

func checkCommand(s *session) *cli.Command {
	return &cli.Command{
		Name: "check", Usage: "prove a change by running its tests with and without it", ArgsUsage: "[--base REV | --since COMMIT | --range A..B] [--test CMD]",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "base", Usage: "judge what the work tree adds to `REV`"},
			&cli.StringFlag{Name: "since", Usage: "judge how the work tree differs from the files of `COMMIT`, as the agent hook asks"},
			&cli.StringFlag{Name: "range", Usage: "judge what B adds to A, as `A..B`"},
			testFlag(), formatFlag(),
		},
		Action: s.inRepository(0, 0, doCheck),
	}
}

func testFlag() cli.Flag {
	return &cli.StringFlag{Name: "test", Usage: "run the tests with `CMD`, in place of the project's command"}
}

// checkJSON is verify's report and the proof, side by side.
type checkJSON struct {
	story.Report
	story.Tested
	// Run is the run of the tests on the change.
	Run     *story.Tests  `json:"run"`
	Content story.Content `json:"content"`
	// Story is the active story.
	Story string `json:"story,omitempty"`
	// Waivers are those of the commits' trailers.
	Waivers []story.Waiver `json:"waivers"`
}

func doCheck(s *session, c *cli.Context, p *project.Project) error {
	if err := s.takeFormat(c); err != nil {
		return err
	}
	if c.IsSet("base") && c.IsSet("range") {
		return refusal.BadUsage("--base and --range cannot be used together").WithFix("git pf check --base REV")
	}
	if c.IsSet("since") && (c.IsSet("base") || c.IsSet("range")) {
		return refusal.BadUsage("--since cannot be used with --base or --range").WithFix("git pf check --since COMMIT")
	}
	// A script's variable that is not set must not get another change judged, and passed.
	for _, flag := range []string{"base", "since", "range", "test"} {
		if c.IsSet(flag) && c.String(flag) == "" {
			return refusal.BadUsage("--%s is empty", flag).WithFix("give it a value, or leave it out")
		}
	}
	ctx, stop := interruptible(c)
	defer stop()
	checked, err := trial.Check(ctx, p, trial.CheckRequest{Base: c.String("base"), Since: c.String("since"), Range: c.String("range"), Test: c.String("test")})
	if err != nil {
		return err
	}
	value := checkJSON{
		Report: checked.Report, Tested: *cmp.Or(checked.Report.Proof, story.NothingTested()), Run: checked.Tests,
		Content: checked.Content, Story: checked.Story, Waivers: append([]story.Waiver{}, checked.Waivers...),
	}
	value.Proof = nil
	err = showIn(s, c.String("format"), value, checked.Tests, checked.Report, func() {
		if checked.Content.Tree == checked.Content.BaseTree {
			s.Mark(ui.Pending, "nothing has changed; for the last commit: git pf check --base HEAD~1")
		}
		s.Proof(checked.Tests, checked.Report.Proof)
		s.Report(checked.Report)
		if failure := refusal.From(checked.Failure); failure != nil {
			checked.Output = append(failure.Details, checked.Output...)
		}
		for _, line := range checked.Output {
			s.Line("  %s", line)
		}
		for _, waiver := range checked.Waivers {
			s.Mark(ui.Warning, "%s", waiver)
		}
	})
	if !s.json && c.String("format") == "markdown" {
		for _, waiver := range checked.Waivers {
			s.Text("\n> " + ui.Inline(waiver.String()) + "\n")
		}
	}
	return err
}

func doReplayProof(s *session, c *cli.Context, p *project.Project) error {
	count := 30
	if c.IsSet("commits") {
		count = c.Int("commits")
	}
	ctx, stop := interruptible(c)
	defer stop()
	replayed, err := trial.Replay(ctx, p, c.String("from"), count, c.String("test"))
	if err != nil {
		return err
	}
	return show(s, replayed, func() {
		for _, result := range replayed.Results {
			blocks := slices.DeleteFunc(result.Findings, func(f verify.Finding) bool { return f.Severity != verify.Block })
			if len(blocks) > 0 {
				s.Heading(result.Commit.Short() + " " + result.Subject)
			}
			for _, finding := range blocks {
				s.Mark(ui.Failed, "%s", finding)
			}
		}
		for _, result := range replayed.Unanswered {
			s.Mark(ui.Warning, "not checked: %s: %s", result.Commit.Short(), result.NotChecked[0])
		}
		var rows []ui.Row
		for _, rule := range replayed.Rules {
			rows = append(rows, ui.Row{Cells: []string{rule.Rule, fmt.Sprintf("blocks %d", rule.Block), fmt.Sprintf("warns of %d", rule.Warn)}})
		}
		s.Table(rows)
		s.Line("the proof blocks %d of %s, and %d of the %d that come with tests", replayed.Blocked, ui.Counted(replayed.Commits, "commit"), replayed.BlockedWithTests, replayed.WithTests)
	})
}
