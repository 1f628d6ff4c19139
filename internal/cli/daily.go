package cli

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"gitpf/internal/flow"
	"gitpf/internal/policy"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/internal/ui"
)

func dailyCommands(s *session) []*cli.Command {
	return []*cli.Command{
		{
			Name: "start", Usage: "begin a story on a branch of its own", ArgsUsage: `[ID] "TITLE" | PLANNED-ID`,
			Flags: []cli.Flag{
				&cli.IntFlag{Name: "points", Usage: "its size, `N`; 1 and 2 take the trivial workflow", Base: 10},
				&cli.StringFlag{Name: "workflow", Usage: "follow workflow `NAME`"},
				&cli.StringFlag{Name: "type", Usage: "its `TYPE`, such as feature, fix, docs or refactor"},
				&cli.StringSliceFlag{Name: "tag", Usage: "a `TAG`; may be repeated"},
				&cli.StringFlag{Name: "epic", Usage: "the `ID` of its epic"},
				acceptanceFlag(), scopeFlag(), mustHavesFlag(),
				&cli.StringFlag{Name: "onto", Usage: "stack it on the story with this `BRANCH` or id"},
				&cli.BoolFlag{Name: "here", Usage: "adopt the branch that is checked out, with its work"},
				&cli.BoolFlag{Name: "worktree", Usage: "give it a work tree of its own"},
			},
			Action: s.inProject(1, 2, doStart),
		},
		{
			Name: "commit", Usage: "commit work as type(story): text", ArgsUsage: "-t TYPE -m TEXT [PATH...]",
			Flags: append(textFlags("the message"),
				&cli.StringFlag{Name: "type", Aliases: []string{"t"}, Usage: "the `TYPE`, such as test, feat, fix or feat!"},
				&cli.StringSliceFlag{Name: "task", Usage: "the `ID` of the task that it is for"}),
			Action: s.inProject(0, unlimited, doCommit),
		},
		{
			Name: "next", Usage: "assess the phase, run its gate, and move on", ArgsUsage: "[-m TEXT]",
			Flags: append(textFlags("the assessment"), routeFlag(),
				&cli.StringFlag{Name: "bypass", Usage: "leave red without a failing test, for docs, config or refactoring, for this `REASON`"}),
			Action: s.inProject(0, 0, doNext),
		},
		reviewCommand(s),
		{
			Name: "finish", Usage: "land the approved story on its target", ArgsUsage: "[ID]",
			Flags:  append(finishFlags(), emergencyFlag(), storyFlag()),
			Action: s.inProject(0, 1, doFinish),
		},
		{
			Name: "status", Usage: "show where a story stands", ArgsUsage: "[ID]",
			Flags:  []cli.Flag{&cli.BoolFlag{Name: "markdown", Usage: "print the whole story as a page"}, storyFlag()},
			Action: s.inProject(0, 1, doStatus),
		},
	}
}

func acceptanceFlag() cli.Flag {
	return &cli.StringSliceFlag{Name: "acceptance", Usage: "an acceptance `CRITERION`; may be repeated"}
}

func routeFlag() cli.Flag {
	return &cli.StringFlag{Name: "on", Usage: "take the phase's route for `EVENT`"}
}

func doStart(s *session, c *cli.Context, p *project.Project) error {
	mustHaves, err := s.mustHaves(c)
	if err != nil {
		return err
	}
	request := flow.StartRequest{
		MustHaves: mustHaves, Onto: c.String("onto"), Here: c.Bool("here"), Worktree: c.Bool("worktree"),
		Title: c.Args().Get(c.NArg() - 1), Epic: c.String("epic"), Scope: c.StringSlice("scope"), Acceptance: texts(c, "acceptance"),
		Request: policy.Request{Workflow: c.String("workflow"), Type: c.String("type"), Tags: c.StringSlice("tag"), Points: c.Int("points")},
	}
	if c.NArg() == 2 {
		if request.ID = c.Args().First(); request.ID == "" {
			return story.CheckID(request.ID)
		}
	}
	ctx, stop := interruptible(c)
	defer stop()
	started, err := flow.Start(ctx, p, request)
	if err != nil {
		return err
	}
	state := started.State
	headline := fmt.Sprintf("story %s started on %s, workflow %s (%s)", state.ID, state.Branch, state.Workflow.Name, started.Because)
	return s.showResultIn(started.Worktree, started.Result, headline)
}

func doCommit(s *session, c *cli.Context, p *project.Project) error {
	text, err := s.text(c)
	if err != nil {
		return err
	}
	if c.String("type") == "" {
		return refusal.BadUsage("the commit's type is missing").WithFix(`git pf commit -t feat -m "what changed" PATH`)
	}
	made, err := flow.Commit(p, flow.CommitRequest{Story: c.String("story"), Type: c.String("type"), Text: text, Tasks: commaList(c, "task"), Paths: c.Args().Slice()})
	if err != nil {
		return err
	}
	return show(s, made, func() {
		s.Mark(ui.Done, "%s %s", made.Commit.Short(), made.Subject)
		advice := story.Advise(made.Summary, true)
		if tasks := commaList(c, "task"); len(tasks) > 0 && made.Step != story.WriteTests {
			advice = story.Advice{Step: "close the task, if that completes it", Command: "git pf task done " + tasks[0], Also: []string{"git pf task list"}}
		}
		s.Next(advice)
	})
}

func doNext(s *session, c *cli.Context, p *project.Project) error {
	assessment, err := s.optionalText(c)
	if err != nil {
		return err
	}
	request := flow.NextRequest{Story: c.String("story"), Assessment: assessment, On: c.String("on")}
	if c.IsSet("bypass") {
		request.Bypass = new(c.String("bypass"))
	}
	ctx, stop := interruptible(c)
	defer stop()
	result, err := flow.Next(ctx, p, request)
	if err != nil {
		return err
	}
	return s.showResult(result, ui.Outcome(result.Event))
}
