package cli

import (
	"fmt"
	"slices"
	"time"

	"github.com/urfave/cli/v2"

	"gitpf/internal/check"
	"gitpf/internal/flow"
	"gitpf/internal/inspect"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/report"
	"gitpf/internal/story"
	"gitpf/internal/trial"
	"gitpf/internal/ui"
	"gitpf/verify"
)

func verifyCommands(s *session) []*cli.Command {
	return []*cli.Command{
		checkCommand(s),
		{
			Name: "verify", Usage: "look for stubs, test tampering, scope creep and missing wiring",
			ArgsUsage: "[stubs|tests|scope|wiring|stale|mutate] [--staged | --range A..B]",
			Flags: []cli.Flag{
				&cli.BoolFlag{Name: "staged", Usage: "judge what is staged"},
				&cli.StringFlag{Name: "range", Usage: "judge what B adds to A, as `A..B`"},
				formatFlag(),
				&cli.DurationFlag{Name: "budget", Usage: "the `TIME` that mutate may take", Value: 2 * time.Minute},
				scopeFlag(), mustHavesFlag(), storyFlag(),
			},
			Action: s.inProject(0, unlimited, doVerify),
		},
		{
			Name: "waive", Usage: "let one finding through", ArgsUsage: "RULE PATH[:LINE] --reason TEXT",
			Flags: []cli.Flag{reasonFlag(), storyFlag()},
			Action: s.recording(2, 2, func(c *cli.Context, p *project.Project) (project.Result, error) {
				ctx, stop := interruptible(c)
				defer stop()
				return flow.Waive(ctx, p, c.String("story"), c.Args().Get(0), c.Args().Get(1), c.String("reason"))
			}),
		},
		{
			Name: "scope", Usage: "change a story's scope",
			Subcommands: []*cli.Command{{
				Name: "add", Usage: "let the story change more paths", ArgsUsage: "GLOB... --reason TEXT",
				Flags: []cli.Flag{reasonFlag(), storyFlag()},
				Action: s.recording(1, unlimited, func(c *cli.Context, p *project.Project) (project.Result, error) {
					return flow.AddScope(p, c.String("story"), c.Args().Slice(), c.String("reason"))
				}),
			}},
		},
		{
			Name: "replay", Usage: "count the past commits of any repository that verify, or the proof, would have blocked", ArgsUsage: "[DIR]",
			Flags: []cli.Flag{
				&cli.IntFlag{Name: "commits", Aliases: []string{"n"}, Usage: "the newest `N` commits", Value: 300, Base: 10},
				&cli.StringFlag{Name: "from", Usage: "go back from `COMMIT`", Value: "HEAD"},
				&cli.BoolFlag{Name: "prove", Usage: "run the proof on each, as check does; 30 commits unless -n says otherwise"},
				testFlag(),
			},
			Action: func(c *cli.Context) error {
				if c.NArg() == 1 {
					s.Dir = c.Args().First()
				}
				return s.inRepository(0, 1, doReplay)(c)
			},
		},
	}
}

func scopeFlag() cli.Flag {
	return &cli.StringSliceFlag{Name: "scope", Usage: "a `GLOB` of paths that may change, from the root; may be repeated"}
}

func mustHavesFlag() cli.Flag {
	return &cli.StringFlag{Name: "must-haves", Usage: "a `FILE` with the truths, artifacts and key links that must hold"}
}

func (s *session) mustHaves(c *cli.Context) (*verify.MustHaves, error) {
	if !c.IsSet("must-haves") {
		return nil, nil
	}
	text, err := s.readText(c.String("must-haves"))
	if err != nil {
		return nil, err
	}
	parsed, err := verify.ParseMustHaves([]byte(text))
	if err != nil {
		return nil, refusal.New("BAD_MUST_HAVES", "%s: %v", c.String("must-haves"), err).WithFix("give truths, artifacts or key_links, as YAML")
	}
	return parsed, nil
}

// reportJSON is a report, with what only some checks add.
type reportJSON struct {
	story.Report
	// Changes are the edits that `verify stale` found.
	Changes []story.Edit `json:"changes,omitzero"`
	Mutants *mutantsJSON `json:"mutants,omitempty"`
}

// mutantsJSON counts the mutants of `verify mutate`.
type mutantsJSON struct {
	Killed   int `json:"killed"`
	Survived int `json:"survived"`
	Unbuilt  int `json:"unbuilt"`
	Untried  int `json:"untried"`
}

func doVerify(s *session, c *cli.Context, p *project.Project) error {
	if err := s.takeFormat(c); err != nil {
		return err
	}
	if c.Bool("staged") && c.IsSet("range") {
		return refusal.BadUsage("--staged and --range cannot be used together").WithFix("git pf verify --staged")
	}
	report, err := s.runChecks(c, p)
	if err != nil {
		return err
	}
	return showIn(s, c.String("format"), report, nil, report.Report, func() { s.showReport(report) })
}

func formatFlag() cli.Flag {
	return &cli.StringFlag{Name: "format", Usage: "print as `FORMAT`: terminal, json, markdown, sarif or github", Value: "terminal"}
}

func (s *session) takeFormat(c *cli.Context) error {
	format := c.String("format")
	if !slices.Contains([]string{"terminal", "json", "markdown", "sarif", "github"}, format) {
		return refusal.BadUsage("%.40q is no format", format).WithFix("--format terminal|json|markdown|sarif|github")
	}
	s.json = s.json || format == "json"
	return nil
}

// showIn prints a report, or as JSON the value that holds it, and fails if anything blocks.
func showIn[T any](s *session, format string, value T, run *story.Tests, report story.Report, human func()) (err error) {
	switch {
	case s.json:
		err = ui.JSON(s.Printer, value)
	case format == "sarif":
		err = s.SARIF(report, check.Rules())
	case format == "markdown":
		s.Text(ui.ReportPageWith(run, report))
	case format == "github":
		s.Text(ui.Annotations(report))
		if failed := ui.AddToJobSummary(run, report); failed != nil {
			s.Warn("the job summary is not written: %v", failed)
		}
	default:
		human()
	}
	if err == nil && len(report.Gaps) > 0 {
		return reported(refusal.Refused)
	}
	return err
}

func (s *session) runChecks(c *cli.Context, p *project.Project) (found reportJSON, err error) {
	request := trial.VerifyRequest{
		Story: c.String("story"), Staged: c.Bool("staged"), Range: c.String("range"), Checks: c.Args().Slice(), Scope: c.StringSlice("scope"),
	}
	if request.MustHaves, err = s.mustHaves(c); err != nil {
		return found, err
	}
	switch {
	case slices.Equal(request.Checks, []string{"stale"}):
		if request.Staged || request.Range != "" {
			return found, refusal.BadUsage("stale is about a story, not a range or what is staged").WithFix("git pf verify stale")
		}
		found.Report, found.Changes, err = report.Drift(p, request.Story)
		return found, err
	case slices.Equal(request.Checks, []string{"mutate"}):
		ctx, stop := interruptible(c)
		defer stop()
		defer s.Stopped()
		survivors, outcome, err := trial.Mutate(ctx, p, request, c.Duration("budget"), s.Counter("mutant"))
		return reportJSON{Report: survivors, Mutants: &mutantsJSON{outcome.Killed, outcome.Survived, outcome.Unbuilt, outcome.Untried}}, err
	}
	for _, check := range request.Checks {
		if !slices.Contains([]string{verify.Stubs, verify.Tests, verify.Scope, verify.Wiring}, check) {
			return found, refusal.BadUsage("%.40q is no check that can be run here", check).WithFix("git pf verify %s", c.Command.ArgsUsage)
		}
	}
	ctx, stop := interruptible(c)
	defer stop()
	found.Report, err = trial.Verify(ctx, p, request)
	return found, err
}

func (s *session) showReport(report reportJSON) {
	const linesShown = 40
	for _, edit := range report.Changes {
		s.Heading(edit.Path)
		for _, line := range edit.Words[:min(len(edit.Words), linesShown)] {
			s.Line("  %s", line)
		}
		if more := len(edit.Words) - linesShown; more > 0 {
			s.Line("  … %d more lines, which --json lists", more)
		}
	}
	if m := report.Mutants; m != nil {
		s.Line("mutants: %d killed, %d survived, %d did not build, %d untried", m.Killed, m.Survived, m.Unbuilt, m.Untried)
	}
	s.Report(report.Report)
}

func doReplay(s *session, c *cli.Context, p *project.Project) error {
	if c.Int("commits") < 1 {
		return refusal.BadUsage("--commits must be 1 or more").WithFix("git pf replay --commits 300")
	}
	if c.Bool("prove") {
		return doReplayProof(s, c, p)
	}
	replayed, err := inspect.Replay(p.Repo, c.String("from"), c.Int("commits"), s.Counter("commit"))
	s.Stopped()
	if err != nil {
		return err
	}
	return show(s, replayed, func() {
		for _, blocked := range replayed.Blocked {
			s.Heading(blocked.Commit.Short() + " " + blocked.Subject)
			for _, finding := range blocked.Findings {
				s.Mark(ui.Failed, "%s", finding)
			}
		}
		if replayed.Unreadable > 0 {
			s.Mark(ui.Warning, "not checked: %s whose files are not all in this clone", ui.Counted(replayed.Unreadable, "commit"))
		}
		rate := func(blocked int) string {
			return fmt.Sprintf("blocks %d of %d commits (%.1f%%)", blocked, replayed.Commits, 100*float64(blocked)/float64(max(1, replayed.Commits)))
		}
		s.Table([]ui.Row{{Cells: []string{verify.Stubs, rate(replayed.StubsBlocked)}}, {Cells: []string{verify.Tests, rate(replayed.TestsBlocked)}}})
	})
}
