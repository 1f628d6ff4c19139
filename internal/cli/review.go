package cli

import (
	"strings"

	"github.com/urfave/cli/v2"

	"gitpf/internal/flow"
	"gitpf/internal/peers/verdict"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/internal/ui"
)

func reviewCommand(s *session) *cli.Command {
	return &cli.Command{
		Name: "review", Usage: "see what there is to review, or give the verdict", ArgsUsage: "[ID]",
		UsageText: "git pf review [ID] [--full]\ngit pf review approve|reject -m TEXT\ngit pf review [approve|reject] --from FILE\ngit pf review request [--draft]",
		Flags:     append(verdictFlags(""), &cli.BoolFlag{Name: "full", Usage: "with no verdict: cut nothing to fit the screen, and show the earlier rounds too"}),
		Action: s.inProject(0, 1, func(s *session, c *cli.Context, p *project.Project) error {
			if c.IsSet("from") {
				return orMistypedVerdict(c, s.judge(c, p, ""))
			}
			return orMistypedVerdict(c, doPreflight(s, c, p))
		}),
		Subcommands: []*cli.Command{
			s.verdictCommand("approve", "approve, citing a changed path:line", story.Approved),
			s.verdictCommand("reject", "send the story back", story.Rejected),
			requestCommand(s),
		},
	}
}

func (s *session) verdictCommand(name, usage string, wanted story.Verdict) *cli.Command {
	return &cli.Command{
		Name: name, Usage: usage, ArgsUsage: "-m TEXT | --from FILE", Flags: verdictFlags(wanted),
		Action: s.inProject(0, 0, func(s *session, c *cli.Context, p *project.Project) error { return s.judge(c, p, wanted) }),
	}
}

func verdictFlags(wanted story.Verdict) []cli.Flag {
	flags := append(textFlags("what you checked and found"), routeFlag(), fromFlag("pan-verdict block or Reviewer Assessment"),
		&cli.StringSliceFlag{Name: "finding", Usage: "a `FINDING`, as 'P1 path:line text'; may be repeated"})
	if wanted != story.Rejected {
		flags = append(flags,
			&cli.StringSliceFlag{Name: "met", Usage: "answer acceptance criterion N as `'N EVIDENCE'`: a test that passed, or a changed path:line; may be repeated"},
			&cli.StringSliceFlag{Name: "unmet", Usage: "waive acceptance criterion N as `'N REASON'`; may be repeated"})
	}
	return flags
}

func (s *session) judge(c *cli.Context, p *project.Project, wanted story.Verdict) error {
	request, err := s.reviewRequest(c, wanted)
	if err != nil {
		return err
	}
	ctx, stop := interruptible(c)
	defer stop()
	result, err := flow.Review(ctx, p, request)
	if err != nil {
		return err
	}
	return s.showResult(result, ui.Outcome(result.Event))
}

func fromFlag(what string) cli.Flag {
	return &cli.StringFlag{Name: "from", Usage: "read the last " + what + " of `FILE`, or of stdin if that is -"}
}

func (s *session) reviewRequest(c *cli.Context, wanted story.Verdict) (flow.ReviewRequest, error) {
	text, err := s.text(c)
	request := flow.ReviewRequest{Story: storyID(c), Verdict: wanted, Text: text, Findings: c.StringSlice("finding"), On: c.String("on")}
	request.Met, request.Unmet = c.StringSlice("met"), c.StringSlice("unmet")
	if err != nil || !c.IsSet("from") {
		return request, err
	}
	review, err := readReport(s, c, verdict.ReadReview)
	if err != nil {
		return request, err
	}
	request.Text = strings.TrimSpace(text + "\n\n" + review.Text)
	for _, finding := range review.Findings {
		request.Findings = append(request.Findings, finding.String())
	}
	request.Verdict, err = review.Decide(wanted)
	return request, err
}

// withGateResult adds the block that --from names to the text of gate pass or gate fail.
func (s *session) withGateResult(c *cli.Context, text string, holds bool) (string, error) {
	if !c.IsSet("from") {
		return text, nil
	}
	result, err := readReport(s, c, verdict.ReadGateResult)
	if err != nil {
		return "", err
	}
	return strings.TrimSpace(text + "\n\n" + result.Text), result.Confirm(holds)
}

// readReport refuses a file over the limit, whose last block would be cut off.
func readReport[T verdict.Review | verdict.GateResult](s *session, c *cli.Context, read func(name, text string) (T, error)) (T, error) {
	var none T
	text, err := s.readText(c.String("from"))
	if err != nil {
		return none, err
	}
	if len(text) > project.MaxText {
		return none, refusal.New("TOO_LARGE", "the report is over the limit of 1 MB").WithFix("pass only its last part")
	}
	return read(c.String("from"), text)
}
