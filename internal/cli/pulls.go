package cli

import (
	"context"
	"strings"

	"github.com/urfave/cli/v2"

	"gitpf/commits"
	"gitpf/internal/project"
	"gitpf/internal/pulls"
	"gitpf/internal/report"
	"gitpf/internal/story"
	"gitpf/internal/ui"
)

func requestCommand(s *session) *cli.Command {
	return &cli.Command{
		Name: "request", Usage: "push the branch and ledger, and open or update the pull request",
		Flags: []cli.Flag{&cli.BoolFlag{Name: "draft", Usage: "as a draft, which may be made in any phase"}},
		Action: s.inProject(0, 0, func(s *session, c *cli.Context, p *project.Project) error {
			ctx, stop := interruptible(c)
			defer stop()
			return s.propose(ctx, c, p, pulls.AskForReview)
		}),
	}
}

// proposalJSON is a story that was proposed as a pull request.
type proposalJSON struct {
	story.Summary
	// Remote is where its branch goes, and Body is the description.
	Remote string `json:"remote"`
	Body   string `json:"body"`
}

func (s *session) propose(ctx context.Context, c *cli.Context, p *project.Project, how func(context.Context, *project.Project, pulls.Request) (pulls.Proposal, error)) error {
	proposal, err := how(ctx, p, pulls.Request{Story: storyID(c), Draft: c.Bool("draft"), Describe: func(state story.State) string {
		report.QuoteProof(p.Repo, state)
		return ui.PullRequest(state)
	}})
	if err != nil {
		return err
	}
	state := proposal.State
	return show(s, proposalJSON{state.Summary(), proposal.Remote, proposal.Body}, func() {
		if proposal.Pull == nil {
			s.showProposal(state.Branch, state.Target, proposal.Body, "git pf sync")
			return
		}
		what, did := "pull request", "updated"
		if proposal.Pull.Draft {
			what = "draft pull request"
		}
		if proposal.Opened {
			did = "opened"
		}
		s.Mark(ui.Done, "pushed %s and the ledger", state.Branch)
		s.Mark(ui.Done, "%s %s %d: %s", did, what, proposal.Pull.Number, proposal.Pull.URL)
		s.Next(state.Advise(false))
	})
}

// showProposal puts only the body on stdout, so that it can be piped to the host's tool.
func (s *session) showProposal(branch, target, body, afterwards string) {
	s.Text(body)
	aside := ui.New(s.Stderr, s.Stderr)
	aside.Mark(ui.Done, "pushed %s and the ledger", branch)
	aside.Next(story.Advice{Step: "open a pull request into " + target + " with this body; once it is merged, run", Command: afterwards})
}

func doSync(s *session, c *cli.Context, p *project.Project) error {
	ctx, stop := interruptible(c)
	defer stop()
	synced, err := pulls.Sync(ctx, p, c.Args().First())
	if err == nil {
		return show(s, synced, func() { s.showSynced(synced) })
	}
	if len(synced.NotAsked) > 0 && !s.json {
		s.showSynced(synced)
	}
	return err
}

func (s *session) showSynced(synced pulls.Synced) {
	var rows []ui.Row
	add := func(symbol ui.Symbol, what string, ids []string) {
		if len(ids) > 0 {
			rows = append(rows, ui.Row{Symbol: symbol, Cells: []string{what, commits.Shorten(strings.Join(ids, ", "), excerptLength)}})
		}
	}
	for _, event := range synced.Heard {
		s.showHeard(event)
	}
	add(ui.Done, "fetched", synced.Fetched)
	add(ui.Done, "pushed", synced.Pushed)
	add(ui.Automatic, "merged, so done", synced.Closed)
	add(ui.Warning, "damaged", synced.Damaged)
	add(ui.Warning, "reviews not read", synced.NotAsked)
	if s.Table(rows); len(rows) == 0 {
		s.Mark(ui.Done, "in step with %s", synced.Remote)
	}
	for _, hold := range synced.Held {
		s.Mark(ui.Warning, "%s: %s. Fix: %s", hold.Story, hold.Why, hold.Fix)
	}
}

func (s *session) showHeard(event story.Event) {
	by := ""
	if event.Kind == story.Judged {
		by = ", by " + event.By
	}
	s.Mark(ui.EventSymbol(event), "%s: %s%s", event.Story, event.Headline(), by)
	if event.Text != "" {
		s.Line("    %s", commits.Shorten(event.Text, 2*excerptLength))
	}
	for _, finding := range story.Noted(event.Findings) {
		s.Line("    %s", commits.Shorten(finding.String(), 2*excerptLength))
	}
}
