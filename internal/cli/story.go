package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"gitpf/commits"
	"gitpf/internal/flow"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/internal/ui"
)

func storyCommands(s *session) []*cli.Command {
	return []*cli.Command{
		{
			Name: "assess", Usage: "write the phase's assessment", ArgsUsage: "-m TEXT | -F FILE",
			Flags: textFlags("the assessment"),
			Action: s.withText(func(c *cli.Context, p *project.Project, text string) (project.Result, error) {
				return flow.Assess(p, c.String("story"), text)
			}),
		},
		{
			Name: "gate", Usage: "give your word on a gate that cannot be run",
			Subcommands: []*cli.Command{s.assertCommand("pass", "say that the gate holds", true), s.assertCommand("fail", "say that the gate does not hold", false)},
		},
		{Name: "test", Usage: "run the tests", Subcommands: testCommands(s)},
		{Name: "pause", Usage: "commit the work in progress", Flags: textFlags("where you stopped"), Action: s.inProject(0, 0, doPause)},
		{
			Name: "resume", Usage: "switch back to a story, and lift a pause or block", ArgsUsage: "[ID]",
			Flags: []cli.Flag{storyFlag()}, Action: s.inProject(0, 1, doResume),
		},
		{
			Name: "reopen", Usage: "go back to an earlier phase", ArgsUsage: "[ID] --to PHASE --reason TEXT",
			Flags:  []cli.Flag{&cli.StringFlag{Name: "to", Usage: "go back to `PHASE`"}, reasonFlag(), storyFlag()},
			Action: s.inProject(0, 1, doReopen),
		},
		{
			Name: "abandon", Usage: "close a story without landing it; its branch stays", ArgsUsage: "[ID]",
			Flags: []cli.Flag{reasonFlag(), storyFlag()}, Action: s.inProject(0, 1, doAbandon),
		},
	}
}

func reasonFlag() cli.Flag {
	return &cli.StringFlag{Name: "reason", Aliases: []string{"m"}, Usage: "why, as `TEXT`"}
}

// recording is the action of a command that records one event.
func (s *session) recording(least, most int, record func(*cli.Context, *project.Project) (project.Result, error)) cli.ActionFunc {
	return s.inProject(least, most, func(s *session, c *cli.Context, p *project.Project) error {
		result, err := record(c, p)
		if err != nil {
			return err
		}
		headline := result.Event.Headline()
		if !result.State.HasBegun() {
			headline = "story " + result.State.ID + ": " + headline
		}
		return s.showResult(result, headline)
	})
}

// withText is recording for an event whose text comes from -m or -F.
func (s *session) withText(record func(*cli.Context, *project.Project, string) (project.Result, error)) cli.ActionFunc {
	return s.recording(0, 0, func(c *cli.Context, p *project.Project) (project.Result, error) {
		text, err := s.text(c)
		if err != nil {
			return project.Result{}, err
		}
		return record(c, p, text)
	})
}

func (s *session) assertCommand(name, usage string, holds bool) *cli.Command {
	return &cli.Command{
		Name: name, Usage: usage, ArgsUsage: "-m TEXT | --from FILE", Flags: append(textFlags("why"), fromFlag("GATE_RESULT block")),
		Action: s.withText(func(c *cli.Context, p *project.Project, text string) (project.Result, error) {
			text, err := s.withGateResult(c, text, holds)
			if err != nil {
				return project.Result{}, err
			}
			return flow.Assert(p, c.String("story"), text, holds)
		}),
	}
}

func doPause(s *session, c *cli.Context, p *project.Project) error {
	text, err := s.text(c)
	if err != nil {
		return err
	}
	result, paths, err := flow.Pause(p, c.String("story"), text)
	if err != nil {
		return err
	}
	saved := cmp.Or(commits.Shorten(strings.Join(paths, ", "), excerptLength), "nothing new")
	return s.showResult(result, fmt.Sprintf("story %s paused in %s; committed %s", result.State.ID, result.State.Phase, saved))
}

func doResume(s *session, c *cli.Context, p *project.Project) error {
	state, err := flow.Resume(p, storyID(c))
	if err != nil {
		return err
	}
	summary := state.Summary()
	var last story.Event
	for _, event := range state.Events {
		if event.Kind != story.Resumed && (event.Kind != story.Paused || event.Text != "") {
			last = event
		}
	}
	return show(s, resultJSON{Summary: summary, Event: last, Next: story.Advise(summary, false)}, func() {
		s.showSummary(summary)
		s.Line("  last: %s, by %s", ui.Outcome(last), last.Agent)
		for _, event := range slices.Backward(state.Events) {
			if event.Text != "" && event.Kind != story.Started {
				s.Line("  %s said: %s", event.Agent, commits.Shorten(event.Text, 3*excerptLength))
				break
			}
		}
		s.showPhaseBrief(state)
		s.Next(story.Advise(summary, false))
	})
}

func doReopen(s *session, c *cli.Context, p *project.Project) error {
	if c.String("to") == "" {
		return refusal.BadUsage("--to is missing").WithFix("%s", story.ReopenCommand("PHASE"))
	}
	result, err := flow.Reopen(p, storyID(c), c.String("to"), c.String("reason"))
	if err != nil {
		return err
	}
	return s.showResult(result, result.Event.Headline())
}

func doAbandon(s *session, c *cli.Context, p *project.Project) error {
	result, err := flow.Abandon(p, storyID(c), c.String("reason"))
	if err != nil {
		return err
	}
	headline := "story " + result.State.ID + " abandoned"
	if result.State.HasBegun() {
		headline += "; its work stays on " + result.State.Branch
	}
	return s.showResult(result, headline)
}
