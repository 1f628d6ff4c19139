package cli

import (
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"gitpf/internal/agents"
	"gitpf/internal/agents/host"
	"gitpf/internal/demo"
	"gitpf/internal/githooks"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/setup"
	"gitpf/internal/story"
	"gitpf/internal/ui"
)

func setupCommands(s *session) []*cli.Command {
	return []*cli.Command{
		{
			Name: "init", Usage: "write the policy and install the hooks",
			Flags: []cli.Flag{
				&cli.StringFlag{Name: "test", Usage: "the test `COMMAND`, or none; detected if left out"},
				&cli.StringFlag{Name: "strategy", Usage: "the branching `STRATEGY`: story, none, phase or milestone"},
				&cli.BoolFlag{Name: "no-hooks", Usage: "install no git hooks"},
			},
			Action: s.inProject(0, 0, doInitProject),
		},
		{Name: "uninstall", Usage: "take the hooks out, and keep the ledger", Action: s.inProject(0, 0, doUninstall)},
		{
			Name: "doctor", Usage: "check the set-up, and show what the proof can answer",
			Flags:  []cli.Flag{&cli.BoolFlag{Name: "fix", Usage: "mend what is git pf's to mend"}},
			Action: s.inRepository(0, 0, doDoctor),
		},
		{
			Name: "hook", Usage: "what a git hook runs", ArgsUsage: "NAME [ARGS]", SkipFlagParsing: true,
			Action: s.inRepository(1, unlimited, func(s *session, c *cli.Context, p *project.Project) error {
				return githooks.Run(p, githooks.Call{Name: c.Args().First(), Args: c.Args().Tail(), Stdin: s.Stdin, Stdout: s.Stdout, Stderr: s.Stderr})
			}),
		},
		{Name: "demo", Usage: "watch an agent's cheats be refused, in a temporary repository", Action: s.demo},
	}
}

type setupJSON struct {
	TestCommands []string `json:"test_commands"`
	AddedChecks  []string `json:"added_checks,omitempty"`
	Target       string   `json:"target"`
	Hooks        string   `json:"hooks"`
	Committed    []string `json:"committed"`
}

func describeSetup(setup setup.Setup) setupJSON {
	described := setupJSON{TestCommands: []string{}, Target: setup.Config.Branching.Target, Committed: listOf(setup.Committed)}
	for _, suite := range setup.Config.Test.AllSuites() {
		described.TestCommands = append(described.TestCommands, suite.Command)
	}
	if setup.AddedChecks {
		for _, check := range setup.Config.Checks {
			described.AddedChecks = append(described.AddedChecks, check.Command)
		}
	}
	if setup.Hooks != nil {
		described.Hooks = setup.Hooks.Manager
	}
	return described
}

func doInitProject(s *session, c *cli.Context, p *project.Project) error {
	if strategy := c.String("strategy"); !slices.Contains([]string{"", "story", "none", "phase", "milestone"}, strategy) {
		return refusal.BadUsage("%.40q is no strategy", strategy).WithFix("git pf init --strategy story|none|phase|milestone")
	}
	setup, err := setup.Init(p, setup.InitRequest{TestCommand: c.String("test"), Strategy: c.String("strategy"), NoHooks: c.Bool("no-hooks")})
	if err != nil {
		return err
	}
	described := describeSetup(setup)
	return show(s, described, func() {
		if p.Repo.Root == "" {
			s.Table(setupRows(setup, "each push to the target is audited, through "))
			return
		}
		advice := story.AdviseStart()
		tests := ui.Row{Symbol: ui.Done, Cells: []string{"tests", strings.Join(described.TestCommands, "; ")}}
		switch {
		case setup.TestsBecause != "":
			tests.Cells[1] += "  (" + setup.TestsBecause + ")"
		case setup.Config.Test.Waived():
			tests = ui.Row{Symbol: ui.Warning, Cells: []string{"tests", "none: every story records that as a waiver"}}
		case len(described.TestCommands) == 0:
			tests = ui.Row{Symbol: ui.Warning, Cells: []string{"tests", "no test command found, so the gates cannot check"}}
			advice = story.Advice{Step: "name the test command", Command: `git pf init --test "make test"`, Also: []string{"git pf init --test none"}, Choice: true}
		}
		rows := []ui.Row{tests}
		for _, check := range setup.Config.Checks {
			if setup.AddedChecks {
				check.Command += "  (found, and added to the policy's checks)"
			}
			rows = append(rows, ui.Row{Symbol: ui.Done, Cells: []string{check.Name, check.Command}})
		}
		for _, check := range setup.Suggested {
			rows = append(rows, ui.Row{Symbol: ui.Pending, Cells: []string{check.Name, check.Command + "  (not added: to have it asked, put it under checks with local: true)"}})
		}
		if described.Target != "" {
			rows = append(rows, ui.Row{Symbol: ui.Done, Cells: []string{"target", described.Target}})
		}
		if setup.AddedServer {
			rows = append(rows, ui.Row{Symbol: ui.Done, Cells: []string{"server", setup.Config.Server.Command + "  (found; a checkpoint starts it for its URL)"}})
		}
		if setup.Config.Review.Forge {
			rows = append(rows, ui.Row{Symbol: ui.Done, Cells: []string{"review", "a review of a pull request counts too: " + story.RequestCommand}})
		}
		if setup.Config.Commits.Scope == "free" {
			rows = append(rows, ui.Row{Symbol: ui.Done, Cells: []string{"commits", "scopes are free, for commitlint to judge"}})
		}
		s.Table(append(rows, setupRows(setup, "set up through ")...))
		if state := setup.During; state != nil {
			s.Mark(ui.Warning, "this is now a part of story %s, and counts once that has landed. For its own gates: %s",
				state.ID, state.ChangePolicy("run this command again"))
			advice = state.Advise(false)
		}
		s.Next(advice)
	})
}

func setupRows(setup setup.Setup, hooksDone string) []ui.Row {
	var rows []ui.Row
	if hooks := setup.Hooks; hooks != nil {
		if len(hooks.Warnings) == 0 {
			rows = append(rows, ui.Row{Symbol: ui.Done, Cells: []string{"hooks", hooksDone + hooks.Manager}})
		}
		for _, note := range hooks.Notes {
			rows = append(rows, ui.Row{Cells: []string{"", note}})
		}
	}
	if len(setup.Committed) > 0 {
		rows = append(rows, ui.Row{Symbol: ui.Done, Cells: []string{"committed", strings.Join(setup.Committed, ", ")}})
	}
	return rows
}

func doUninstall(s *session, _ *cli.Context, p *project.Project) error {
	setup, err := setup.Uninstall(p)
	if err != nil {
		return err
	}
	return show(s, describeSetup(setup), func() {
		s.Table(append(setupRows(setup, "removed from "), ui.Row{Symbol: ui.Done, Cells: []string{"kept", "the ledger in refs/pf, and the policy in .pf/"}}))
		if root := p.Repo.Root; root != "" {
			for _, name := range host.InstalledIn(root) {
				s.Mark(ui.Warning, "%s still calls git pf. Fix: git pf agent uninstall --host %s", name, name)
			}
		}
	})
}

// standingBeforeInit says which of the steps that need no init is taken, and returns the next.
func (s *session) standingBeforeInit(p *project.Project) story.Advice {
	hosts := host.InstalledIn(p.Repo.Root)
	if len(hosts) == 0 {
		s.Mark(ui.Pending, "stories are not set up here; check and the agent hook work without them")
		return story.Advice{Step: "see whether the tests prove your change", Command: "git pf check", Also: []string{"git pf agent install --host HOST", "git pf init", "git pf -h"}}
	}
	s.Mark(ui.Done, "the agent hook is installed for %s, and works without stories", strings.Join(hosts, ", "))
	return story.Advice{Step: "if you want stories and the audit too", Command: "git pf init", Also: []string{"git pf check", "git pf doctor"}}
}

type doctorJSON struct {
	OK     bool          `json:"ok"`
	Checks []setup.Check `json:"checks"`
}

func doDoctor(s *session, c *cli.Context, p *project.Project) error {
	checks, err := setup.Doctor(p, c.Bool("fix"))
	if err != nil {
		return err
	}
	checks = append(checks, agents.ExamineHosts(p)...)
	healthy := !slices.ContainsFunc(checks, func(check setup.Check) bool { return !check.OK })
	err = show(s, doctorJSON{healthy, checks}, func() {
		var rows []ui.Row
		told := map[string]bool{}
		for _, check := range checks {
			row, label := ui.Row{Symbol: ui.Done, Cells: []string{check.Name, check.Detail}}, ""
			advice := check.Fix
			if !check.OK {
				// Each kind of fault keeps its remedy, and five missing hooks are one kind.
				row.Symbol, label, advice = ui.Failed, ". Fix: ", strings.ReplaceAll(check.Detail, check.Name, "")+check.Fix
			} else if check.Waits || check.Ability != nil && check.Fix != "" {
				row.Symbol, label = ui.Pending, ". Next: "
			}
			if label != "" && !told[advice] {
				row.Cells[1], told[advice] = check.Detail+label+check.Fix, true
			}
			rows = append(rows, row)
		}
		s.Table(rows)
	})
	if err == nil && !healthy {
		return reported(refusal.Refused)
	}
	return err
}

func (s *session) demo(*cli.Context) error {
	return demo.Play(s.Printer, func(dir string, args []string) int {
		return Run(Env{Dir: dir, Stdin: strings.NewReader(""), Stdout: s.Stdout, Stderr: s.Stdout, Version: s.Version}, args)
	})
}
