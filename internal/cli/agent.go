package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"gitpf/internal/agents"
	"gitpf/internal/agents/host"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/setup"
	"gitpf/internal/story"
	"gitpf/internal/ui"
)

const maxHookInput = 32 << 20

func agentCommands(s *session) []*cli.Command {
	hostFlag := func(usual string) cli.Flag {
		return &cli.StringFlag{Name: "host", Value: usual, Usage: "the `HOST`: " + strings.Join(host.Names(), ", ")}
	}
	return []*cli.Command{
		{
			Name: "agent", Usage: "put git pf inside an agent's loop",
			Subcommands: []*cli.Command{
				{
					Name: "install", Usage: "add the hook and the roles to a host", ArgsUsage: "--host HOST",
					Flags:  []cli.Flag{hostFlag(""), &cli.IntFlag{Name: "context-window", Usage: "the model's context holds `N` tokens", Base: 10}},
					Action: s.inProject(0, 0, doInstallAgent),
				},
				{Name: "uninstall", Usage: "take the hook and the roles out of a host", ArgsUsage: "--host HOST", Flags: []cli.Flag{hostFlag("")}, Action: s.inProject(0, 0, doUninstallAgent)},
				{Name: "hook", Usage: "what a host runs, with the event on stdin", ArgsUsage: "--host HOST", Flags: []cli.Flag{hostFlag("claude")}, Action: s.agentHook},
			},
		},
		primeCommand(s), modelCommand(s),
		{Name: "bell", Usage: "queue a message for the working agent", ArgsUsage: "TEXT", Action: s.inRepository(1, unlimited, doBell)},
	}
}

func doInstallAgent(s *session, c *cli.Context, p *project.Project) error {
	program, err := host.Named(c.String("host"))
	if err != nil {
		return err
	}
	installed, err := agents.Install(p, program, c.Int("context-window"))
	if err != nil {
		return err
	}
	return show(s, installed, func() {
		s.showHostChange(installed, "installed in", "is installed already")
		if installed.Window > 0 {
			s.Mark(ui.Done, "context.window is %d, unless the host states its own; for another size, give --context-window N", installed.Window)
		}
		if installed.Committed {
			s.Mark(ui.Done, "committed that to .pf/config.yaml")
		}
		changed := slices.Concat(installed.Files, installed.Guides)
		if len(installed.Commands) > 0 {
			changed = append(changed, program.CommandsDir())
			s.Mark(ui.Done, "updated %s in %s; call a role as in %s", ui.Counted(len(installed.Commands), "role command"), program.CommandsDir(), program.Call())
		}
		if len(installed.Guides) > 0 {
			s.Mark(ui.Done, "updated %s", strings.Join(installed.Guides, " and "))
		}
		if len(changed) > 0 {
			s.Next(story.Advice{Step: "commit these, so that other work trees and clones have them too", Command: "git add " + project.AsArguments(p.Repo, changed)})
		}
	})
}

func doUninstallAgent(s *session, c *cli.Context, p *project.Project) error {
	program, err := host.Named(c.String("host"))
	if err != nil {
		return err
	}
	removed, err := agents.Uninstall(p, program)
	if err != nil {
		return err
	}
	return show(s, removed, func() {
		s.showHostChange(removed, "removed from", "is not installed")
		if len(removed.Guides) > 0 {
			s.Mark(ui.Done, "removed git pf's text from %s", strings.Join(removed.Guides, " and "))
		}
		if len(removed.Commands) > 0 {
			s.Mark(ui.Done, "removed %s from %s", ui.Counted(len(removed.Commands), "role command"), program.CommandsDir())
		}
	})
}

func (s *session) showHostChange(change agents.Installed, did, unchanged string) {
	if len(change.Files) == 0 {
		s.Mark(ui.Done, "the hook for %s %s", change.Host, unchanged)
	} else {
		s.Mark(ui.Done, "the hook for %s is %s %s", change.Host, did, strings.Join(change.Files, ", "))
	}
	for _, note := range change.Notes {
		s.Mark(ui.Pending, "%s", note)
	}
}

// agentHook never fails with a status above 1: hosts take that for a denial, and at a stop would go on for ever.
func (s *session) agentHook(c *cli.Context) (err error) {
	defer func() {
		if failure := recover(); failure != nil {
			err = fmt.Errorf("internal error: %v", failure)
		}
		if _, done := err.(reported); err != nil && !done { //nolint:errorlint // It is never wrapped.
			s.Refusal(explain(err))
			err = reported(refusal.Refused)
		}
	}()
	program, err := host.Named(c.String("host"))
	if err != nil {
		return err
	}
	input, err := s.hookInput(c)
	if err != nil {
		return err
	}
	event, err := program.Decode(input)
	if err != nil {
		return err
	}
	reply, trouble := agents.Answer(c.Context, program, event, func(dir string) (*project.Project, error) {
		p, err := project.OpenQuickly(dir, ui.New(io.Discard, io.Discard), s.Version)
		if err == nil {
			_ = setup.CheckOutPolicy(p) // The guards must run all the same, on the committed policy.
		}
		return p, err
	})
	if trouble != nil {
		reply.Notice = strings.TrimSpace(reply.Notice + "\ngit pf: " + explain(trouble).Message)
	}
	s.Text(string(program.Encode(event, reply)))
	if status := program.Status(event, reply); status != 0 {
		s.Relay([]string{reply.Reason})
		return reported(status)
	}
	return nil
}

// hookInput also takes the event as an argument, since pi's own exec has no stdin.
func (s *session) hookInput(c *cli.Context) ([]byte, error) {
	if c.NArg() > 0 {
		return []byte(c.Args().First()), nil
	}
	input, err := io.ReadAll(io.LimitReader(s.Stdin, maxHookInput+1))
	if len(input) > maxHookInput {
		return nil, refusal.New("TOO_LARGE", "the event is over the limit of %d MB, and was not checked", maxHookInput>>20).WithFix("write smaller files")
	}
	return input, err
}

type bellJSON struct {
	// Waiting counts the messages that no agent has taken yet.
	Waiting int `json:"waiting"`
}

func doBell(s *session, c *cli.Context, p *project.Project) error {
	waiting, err := agents.Ring(p.Repo, strings.Join(c.Args().Slice(), " "))
	if err != nil {
		return err
	}
	return show(s, bellJSON{waiting}, func() {
		s.Mark(ui.Done, "queued: the agent gets %s after its next tool call", ui.Counted(waiting, "message"))
	})
}
