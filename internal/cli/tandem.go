package cli

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"gitpf/internal/agents"
	"gitpf/internal/agents/consult"
	"gitpf/internal/agents/launch"
	"gitpf/internal/agents/tandem"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/internal/ui"
)

func adviceCommands(s *session) []*cli.Command {
	return []*cli.Command{
		{
			Name: "tandem", Usage: "watch a phase's owner, and advise it",
			Subcommands: []*cli.Command{
				{
					Name: "watch", Usage: "wait for something new, and print it", Action: s.inRepository(0, 0, doWatch),
					// Hosts end a command that takes much longer.
					Flags: []cli.Flag{&cli.DurationFlag{Name: "wait", Usage: "return after this `TIME` with nothing new", Value: time.Minute}},
				},
				{Name: "note", Usage: "queue advice for the working agent", ArgsUsage: "TEXT", Action: s.inRepository(1, unlimited, doNote)},
			},
		},
		{
			Name: "consult", Usage: "ask another role, and record its answer", ArgsUsage: "AGENT QUESTION",
			Flags: append(programFlags(), storyFlag(),
				&cli.StringFlag{Name: "outcome", Usage: "record the `OUTCOME`: applied, deferred or rejected; with no question, of the last consultation"}),
			Action: s.inProject(0, unlimited, doConsult),
		},
	}
}

type watchJSON struct {
	New []tandem.Sight `json:"new"`
}

func doWatch(s *session, c *cli.Context, p *project.Project) error {
	sights, err := tandem.Watch(c.Context, p, c.Duration("wait"))
	if err != nil {
		return err
	}
	return show(s, watchJSON{sights}, func() {
		for _, sight := range sights {
			s.Text(string(sight.Scope) + ": " + sight.Text + "\n")
		}
		if len(sights) == 0 {
			s.Line("Nothing new yet. Run git pf tandem watch again.")
		}
	})
}

func doNote(s *session, c *cli.Context, p *project.Project) error {
	waiting, err := agents.Note(p, strings.Join(c.Args().Slice(), " "))
	if err != nil {
		return err
	}
	return show(s, bellJSON{waiting}, func() {
		s.Mark(ui.Done, "queued: the agent gets %s after its next tool call", ui.Counted(waiting, "note"))
	})
}

type consultJSON struct {
	Story string `json:"story"`
	story.Consultation
}

func doConsult(s *session, c *cli.Context, p *project.Project) error {
	outcome := strings.ToLower(c.String("outcome"))
	switch {
	case c.IsSet("outcome") && !slices.Contains(story.ConsultationOutcomes(), outcome):
		return refusal.BadUsage("%.40q is no outcome", outcome).WithFix("--outcome %s", strings.Join(story.ConsultationOutcomes(), "|"))
	case c.NArg() == 0 && outcome != "":
		result, settled, err := consult.Settle(p, c.String("story"), outcome)
		if err != nil {
			return err
		}
		return show(s, consultJSON{result.State.ID, settled}, func() { s.Mark(ui.Done, "the advice of %s is %s", settled.With, outcome) })
	case c.NArg() < 2:
		return refusal.BadUsage("an argument is missing").WithFix(`git pf consult AGENT "QUESTION", or git pf consult --outcome OUTCOME`)
	case c.Duration("timeout") < 0:
		return refusal.BadUsage("the time limit is below zero").WithFix("--timeout 5m")
	}
	program, err := consultantProgram(c, p)
	if err != nil {
		return err
	}
	ctx, stop := interruptible(c)
	defer stop()
	result, err := consult.Ask(ctx, p, consult.Request{
		Story: c.String("story"), Agent: c.Args().First(), Question: strings.Join(c.Args().Tail(), " "),
		Outcome: outcome, Program: program, Timeout: c.Duration("timeout"),
	})
	if err != nil {
		return err
	}
	answer := *result.Event.Consultation
	return show(s, consultJSON{result.State.ID, answer}, func() {
		s.Mark(ui.Done, "consulted %s", answer.With)
		for _, part := range [][2]string{{"Recommendation", answer.Recommendation}, {"Rationale", answer.Rationale}, {"Risks", answer.Risks}, {"Confidence", answer.Confidence}} {
			s.Text(part[0] + ": " + cmp.Or(part[1], "not given") + "\n")
		}
		if outcome == "" {
			s.Next(story.Advice{Step: "record what you do with it: applied, deferred or rejected", Command: "git pf consult --story " + result.State.ID + " --outcome OUTCOME"})
		}
	})
}

func consultantProgram(c *cli.Context, p *project.Project) (launch.Program, error) {
	program, inRun := launch.Surrounding()
	if !inRun || c.IsSet("host") || c.IsSet("agent") {
		return chosenProgram(c, p)
	}
	program.Extra = append(program.Extra, c.StringSlice("agent-arg")...)
	return program, nil
}
