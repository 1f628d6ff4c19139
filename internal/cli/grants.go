package cli

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"gitpf/internal/grants"
	"gitpf/internal/grants/scope"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/internal/tool"
	"gitpf/internal/ui"
)

func grantCommands(s *session) []*cli.Command {
	text := func(name, usage string) cli.Flag { return &cli.StringFlag{Name: name, Usage: usage} }
	toolFlag := text("tool", "the `TOOL`: Bash, Write, Read or WebFetch; or the host's name for another")
	only := text("session", "the `ID` of the only session in which it holds")
	request := []cli.Flag{
		toolFlag, text("scope", "a command `PATTERN`, a path glob or a host name"),
		text("type", "the `TYPE`: once, session or always"), text("reason", "`TEXT` that says why it is needed"), only,
		&cli.BoolFlag{Name: "lift-sandbox", Usage: "also allow the call outside the host's sandbox"},
	}
	call := func(more ...cli.Flag) []cli.Flag {
		return append([]cli.Flag{toolFlag, text("input", "the command, path or URL, as `TEXT`"), text("session", "the `ID` of the session that calls")}, more...)
	}
	return []*cli.Command{{
		Name: "grant", Usage: "say what an agent may do without asking",
		Subcommands: []*cli.Command{
			{Name: "request", Usage: "ask for a permission; with -, as JSON or YAML on stdin", ArgsUsage: "[-]", Flags: request, Action: s.requestGrant(false)},
			{Name: "add", Usage: "grant a permission that nobody asked for", ArgsUsage: "[-]", Flags: request, Action: s.requestGrant(true)},
			{Name: "approve", Usage: "grant a request", ArgsUsage: "ID", Flags: []cli.Flag{only}, Action: s.inProject(1, 1, func(s *session, c *cli.Context, p *project.Project) error {
				return s.showGrant(grants.Approve(p, c.Args().First(), c.String("session")))
			})},
			{Name: "deny", Usage: "turn a request down", ArgsUsage: "ID", Action: s.inProject(1, 1, func(s *session, c *cli.Context, p *project.Project) error {
				return s.showGrant(grants.Deny(p, c.Args().First()))
			})},
			{Name: "revoke", Usage: "end a grant", ArgsUsage: "ID", Action: s.inProject(1, 1, func(s *session, c *cli.Context, p *project.Project) error {
				return s.showGrant(grants.EndGrant(p, c.Args().First()))
			})},
			{
				Name: "list", Usage: "list the grants in force and the pending requests", Action: s.inProject(0, 0, doListGrants),
				Flags: []cli.Flag{&cli.BoolFlag{Name: "all", Usage: "also other clones', which do not count here"}},
			},
			{Name: "check", Usage: "say whether a call would be allowed", Flags: call(), Action: s.checkGrant(false)},
			{Name: "use", Usage: "say whether a call is allowed, and spend a once grant on it", Flags: call(text("call", "the call's `ID`, so that repeating it spends nothing more")), Action: s.checkGrant(true)},
			{
				Name: "import", Usage: "take in permissions.grants from " + grants.SettingsPath, Action: s.inProject(0, 0, doImportGrants),
				Flags: []cli.Flag{text("session", "the session's `ID`, for session grants that name none")},
			},
			{
				Name: "export", Usage: "write the always grants as the host's own rules", Action: s.inProject(0, 0, doExportGrants),
				Flags: []cli.Flag{&cli.StringFlag{Name: "host", Value: "claude", Usage: "the `HOST`"}},
			},
		},
	}}
}

func (s *session) requestGrant(granted bool) cli.ActionFunc {
	return s.inProject(0, 1, func(s *session, c *cli.Context, p *project.Project) error {
		request, err := s.readRequest(c)
		if err != nil {
			return err
		}
		return s.showGrant(grants.Ask(p, request, granted))
	})
}

func (s *session) readRequest(c *cli.Context) (grants.Request, error) {
	request := grants.Request{Tool: tool.Name(c.String("tool")), Scope: c.String("scope"), Reason: c.String("reason"), Type: grants.Type(c.String("type"))}
	request.LiftsSandbox = c.Bool("lift-sandbox")
	if c.NArg() > 0 {
		if c.Args().First() != "-" || request != (grants.Request{}) {
			return request, refusal.BadUsage("a request comes either by flags or on stdin").WithFix("%s - < FILE", c.Command.HelpName)
		}
		text, err := s.readText("-")
		if err == nil {
			request, err = grants.ParseRequest(text)
		}
		if err != nil {
			return request, err
		}
	}
	request.Session = cmp.Or(c.String("session"), request.Session)
	return request, nil
}

func grantCells(g grants.Grant) []string {
	lasts := string(g.Type)
	if g.Session != "" {
		lasts += " in " + g.Session
	}
	if g.LiftsSandbox {
		lasts += ", outside the sandbox"
	}
	return []string{g.ID, string(g.Status), g.Rule().String(), lasts, g.Reason}
}

func grantSymbol(g grants.Grant) ui.Symbol {
	if g.Status == grants.Pending {
		return ui.Pending
	}
	return ui.Done
}

func (s *session) grantTable(all ...grants.Grant) {
	var rows []ui.Row
	for _, g := range all {
		rows = append(rows, ui.Row{Symbol: grantSymbol(g), Cells: grantCells(g)})
	}
	s.Table(rows)
}

func (s *session) showGrant(g grants.Grant, err error) error {
	if err != nil {
		return err
	}
	return show(s, g, func() {
		s.grantTable(g)
		if g.Status == grants.Pending {
			s.Next(story.Advice{Step: "a person decides", Command: "git pf grant approve " + g.ID, Also: []string{"git pf grant deny " + g.ID}, Choice: true})
		}
	})
}

type grantsJSON struct {
	Grants []grants.Grant       `json:"grants"`
	Others []grants.CloneGrants `json:"others,omitzero"`
}

func doListGrants(s *session, c *cli.Context, p *project.Project) (err error) {
	var list grantsJSON
	if list.Grants, err = grants.Live(p); err == nil && c.Bool("all") {
		list.Others, err = grants.Others(p)
	}
	if err != nil {
		return err
	}
	return show(s, list, func() {
		if s.grantTable(list.Grants...); len(list.Grants) == 0 {
			s.Line("this clone has no grants or requests")
		}
		for _, other := range list.Others {
			s.Heading("clone " + other.Clone + ", which does not count here")
			s.grantTable(other.Grants...)
		}
	})
}

type decisionJSON struct {
	Decision scope.Decision `json:"decision"`
	DeniedBy tool.Rule      `json:"denied_by,omitzero"`
}

func (s *session) checkGrant(spend bool) cli.ActionFunc {
	return s.inProject(0, 0, func(s *session, c *cli.Context, p *project.Project) error {
		if strings.TrimSpace(c.String("tool")) == "" || !c.IsSet("input") {
			return refusal.BadUsage("--tool and --input are needed").WithFix("%s --tool Bash --input 'go test ./...'", c.Command.HelpName)
		}
		call := scope.CallOf(tool.Named(c.String("tool")), c.String("input"), filepath.Join(p.Repo.Root, p.Repo.Prefix))
		call.ID = c.String("call")
		outcome, err := grants.Check(p, call, c.String("session"), spend)
		if err != nil {
			return err
		}
		err = show(s, decisionJSON{outcome.Decision, outcome.Denied}, func() {
			if outcome.Decision == scope.Deny {
				s.Line("deny: policy denies %s", outcome.Denied)
			} else {
				s.Line("%s", outcome.Decision)
			}
		})
		if err == nil && outcome.Decision != scope.Allow {
			return reported(refusal.Refused)
		}
		return err
	})
}

func doImportGrants(s *session, c *cli.Context, p *project.Project) error {
	done, err := grants.ImportFromHost(p, c.String("session"))
	if err != nil {
		return err
	}
	return show(s, done, func() {
		s.grantTable(done.Imported...)
		s.showSkippedGrants(done.Skipped)
		s.Line("imported from %s: %d", grants.SettingsPath, len(done.Imported))
	})
}

func doExportGrants(s *session, c *cli.Context, p *project.Project) error {
	done, err := grants.ExportToHost(p, c.String("host"))
	if err != nil {
		return err
	}
	return show(s, done, func() {
		for _, rule := range done.Exported {
			s.Mark(ui.Done, "%s", rule)
		}
		s.showSkippedGrants(done.Skipped)
		s.Line("added to %s: %d; there already: %d", done.Path, len(done.Exported), len(done.Present))
	})
}

func (s *session) showSkippedGrants(all []grants.Skipped) {
	for _, skipped := range all {
		s.Mark(ui.Warning, "skipped %s: %s", skipped.What, skipped.Why)
	}
}
