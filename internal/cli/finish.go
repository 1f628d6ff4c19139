package cli

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"gitpf/gitstate"
	"gitpf/internal/flow"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/report"
	"gitpf/internal/story"
	"gitpf/internal/ui"
)

func finishFlags() []cli.Flag {
	return []cli.Flag{
		&cli.BoolFlag{Name: "merge", Usage: "land it with a merge commit (the default)"},
		&cli.BoolFlag{Name: "squash", Usage: "land it as one commit"},
		&cli.BoolFlag{Name: "pr", Usage: "push the branch and ledger, and print a pull request's body"},
		&cli.BoolFlag{Name: "keep", Usage: "close it, and leave the branch"},
		&cli.BoolFlag{Name: "discard", Usage: "give it up, and delete the branch"},
		&cli.BoolFlag{Name: "yes", Aliases: []string{"y"}, Usage: "discard without asking"},
	}
}

func finishMode(c *cli.Context) (story.Mode, error) {
	mode, err := oneOf(c, "merge", "squash", "pr", "keep", "discard")
	return story.Mode(mode), err
}

// confirm asks only on a terminal.
func (s *session) confirm(c *cli.Context) project.Confirm {
	return func(branch string) error {
		if c.Bool("yes") || s.agrees("Delete "+branch+" and the work on it?") {
			return nil
		}
		return refusal.New("NOT_CONFIRMED", "%s was not discarded, since nobody confirmed it", branch).WithFix("%s --discard --yes", c.Command.HelpName)
	}
}

func doFinish(s *session, c *cli.Context, p *project.Project) error {
	mode, err := finishMode(c)
	if err != nil {
		return err
	}
	if mode == story.Discard {
		result, err := flow.Discard(p, storyID(c), s.confirm(c))
		if err != nil {
			return err
		}
		state := result.State
		return s.showResult(result, fmt.Sprintf("story %s discarded; to get the work back: %s, then git pf reopen %s --to %s --reason TEXT",
			state.ID, restoreCommand(state.Branch, result.Event.Content.Commit), state.ID, state.Phase))
	}

	ctx, stop := interruptible(c)
	defer stop()
	if mode == story.PullRequest {
		proposal, err := flow.Propose(ctx, p, storyID(c))
		if err != nil {
			return err
		}
		state := proposal.State
		report.QuoteProof(p.Repo, state)
		body := ui.PullRequest(state)
		return show(s, proposalJSON{state.Summary(), proposal.Remote, body}, func() { s.showProposal(state.Branch, state.Target, body, "git pf sync") })
	}
	result, err := flow.Finish(ctx, p, storyID(c), mode)
	if err != nil {
		return err
	}
	state, where := result.State, "on "+result.State.Branch
	if commit := result.Event.Landing.Commit; commit != "" {
		where = "now " + commit.Short() + " on " + state.Target
	}
	return s.showResult(result, fmt.Sprintf("story %s %s, %s", state.ID, ui.Outcome(result.Event), where))
}

func restoreCommand(branch string, tip gitstate.OID) string {
	return "git branch " + refusal.ShellWord(branch) + " " + string(tip)
}

type proposalJSON struct {
	story.Summary
	Remote string `json:"remote"`
	Body   string `json:"body"`
}

// showProposal puts only the body on stdout, so that it can be piped to the host's tool.
func (s *session) showProposal(branch, target, body, afterwards string) {
	s.Text(body)
	aside := ui.New(s.Stderr, s.Stderr)
	aside.Mark(ui.Done, "pushed %s and the ledger", branch)
	aside.NextUp(story.Advice{Step: "open a pull request into " + target + " with this body; once it is merged, run", Command: afterwards})
}
