package cli

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"gitpf/gitstate"
	"gitpf/internal/flow"
	"gitpf/internal/project"
	"gitpf/internal/pulls"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/internal/ui"
)

func finishFlags() []cli.Flag {
	return []cli.Flag{
		&cli.BoolFlag{Name: "merge", Usage: "land it with a merge commit (the default)"},
		&cli.BoolFlag{Name: "squash", Usage: "land it as one commit"},
		&cli.BoolFlag{Name: "pr", Usage: "push the branch and ledger for a pull request"},
		&cli.BoolFlag{Name: "keep", Usage: "close it, and leave the branch"},
		&cli.BoolFlag{Name: "discard", Usage: "give it up, and delete the branch"},
		&cli.BoolFlag{Name: "yes", Aliases: []string{"y"}, Usage: "discard without asking"},
	}
}

func emergencyFlag() cli.Flag {
	return &cli.StringFlag{Name: "emergency", Usage: "for a person: land it now, past its gates, for this `REASON`; it then owes a review"}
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
	if c.IsSet("emergency") {
		if mode == story.Discard || mode == story.PullRequest {
			return refusal.BadUsage("--emergency lands the story, and --%s does not", mode).WithFix("git pf finish --emergency REASON, with --merge, --squash or --keep")
		}
		return s.showLanding(flow.Emergency(p, storyID(c), mode, c.String("emergency")))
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
		return s.propose(ctx, c, p, pulls.Finish)
	}
	return s.showLanding(flow.Finish(ctx, p, storyID(c), mode))
}

func (s *session) showLanding(result project.Result, err error) error {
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
