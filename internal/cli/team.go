package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"gitpf/branching"
	"gitpf/commits"
	"gitpf/internal/audit"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/share"
	"gitpf/internal/ui"
	"gitpf/internal/worktrees"
)

func teamCommands(s *session) []*cli.Command {
	return []*cli.Command{
		{Name: "sync", Usage: "exchange ledgers with a remote, take in its reviews, and close what it has merged", ArgsUsage: "[REMOTE]", Action: s.inProject(0, 1, doSync)},
		{
			Name: "audit", Usage: "check that approvals cover every change in a range", ArgsUsage: "[RANGE]",
			Flags: []cli.Flag{
				&cli.BoolFlag{Name: "fetch", Usage: "get the ledger first"},
				&cli.BoolFlag{Name: "rerun", Usage: "run each story's tests again, red and green"},
				&cli.BoolFlag{Name: "strict", Usage: "also fail waivers, self-review, and a large change without red"},
				&cli.IntSliceFlag{Name: "pull", Usage: "count the host's approval of the open pull request `N`; may be repeated"},
			},
			Action: s.inProject(0, 1, doAudit),
		},
		{
			Name: "rename", Usage: "give an unpublished story, or epics/ID, another id", ArgsUsage: "OLD NEW", Action: s.rename,
		},
		redactCommand(s),
		{
			Name: "worktree", Usage: "look after the stories' work trees",
			Subcommands: []*cli.Command{
				{Name: "list", Usage: "list the work trees, with their ports", Action: s.inProject(0, 0, doListWorktrees)},
				{Name: "remove", Usage: "remove a work tree that has no uncommitted work", ArgsUsage: "ID|PATH", Action: s.inProject(1, 1, doRemoveWorktree)},
			},
		},
		{Name: "env", Usage: "print this work tree's ports, for eval", Action: s.inProject(0, 0, doEnv)},
	}
}

func (s *session) rename(c *cli.Context) error {
	from, to := c.Args().Get(0), c.Args().Get(1)
	if !strings.Contains(from, "/") {
		return s.recording(2, 2, func(_ *cli.Context, p *project.Project) (project.Result, error) { return share.Rename(p, from, to) })(c)
	}
	return s.inProject(2, 2, func(s *session, _ *cli.Context, p *project.Project) error {
		group, err := share.RenameGroup(p, from, to)
		if err != nil {
			return err
		}
		return show(s, group, func() { s.Mark(ui.Done, "%s is now %s", from, group) })
	})(c)
}

func doAudit(s *session, c *cli.Context, p *project.Project) error {
	ctx, stop := interruptible(c)
	defer stop()
	report, err := audit.Run(ctx, p, audit.Request{Range: c.Args().First(), Fetch: c.Bool("fetch"), Rerun: c.Bool("rerun"), Strict: c.Bool("strict"), Pulls: c.IntSlice("pull")})
	if err != nil {
		return err
	}
	if err := show(s, report, func() { s.showAudit(report) }); err != nil || report.OK {
		return err
	}
	return reported(refusal.Refused)
}

func (s *session) showAudit(report audit.Report) {
	for _, covered := range report.Stories {
		facts := []string{"approved by " + covered.Reviewer}
		if hotfix := covered.Emergency; hotfix != nil {
			if hotfix.OwesReview {
				facts[0] = "owes a review"
			}
			facts = append(facts, "landed in an emergency by "+hotfix.By+": "+commits.Shorten(hotfix.Reason, excerptLength))
		}
		if covered.SelfReviewed {
			facts = append(facts, "self-reviewed")
		} else if covered.Subagent != "" {
			facts = append(facts, "reviewed by "+covered.Subagent)
		}
		if covered.Waivers > 0 {
			facts = append(facts, ui.Counted(covered.Waivers, "waiver"))
		}
		s.Line("  %s story %s: %s", covered.Commit.Short(), covered.Story, strings.Join(facts, ", "))
	}
	for _, pull := range report.Pulls {
		facts := "approved by " + pull.Reviewer
		if pull.Waivers > 0 {
			facts += ", " + ui.Counted(pull.Waivers, "waiver")
		}
		s.Line("  %s pull request %d: %s", pull.Commit.Short(), pull.Number, facts)
	}
	for _, excused := range report.Excused {
		s.Mark(ui.Warning, "excused, since an earlier release approved it: %s", excused)
	}
	for _, gap := range report.NotChecked {
		s.Mark(ui.Warning, "not checked: %s", gap)
	}
	for _, problem := range report.Problems {
		s.Mark(ui.Failed, "%s", problem)
	}
	if report.OK {
		s.Mark(ui.Done, "audit passed")
	} else {
		s.Mark(ui.Failed, "audit failed: %s. Fix: %s", ui.Counted(len(report.Problems), "problem"), report.Problems[0].Rule.Remedy())
	}
}

type worktreesJSON struct {
	Worktrees []worktrees.Worktree `json:"worktrees"`
}

func doListWorktrees(s *session, _ *cli.Context, p *project.Project) error {
	all, err := worktrees.List(p)
	if err != nil {
		return err
	}
	return show(s, worktreesJSON{all}, func() {
		var rows []ui.Row
		for _, worktree := range all {
			rows = append(rows, ui.Row{Cells: []string{worktree.Story, cmp.Or(worktree.Branch, "detached"), describePorts(worktree.Ports), worktree.Path}})
		}
		s.Table(rows)
	})
}

func describePorts(ports *branching.Ports) string {
	if ports == nil {
		return "its folder is gone"
	}
	return fmt.Sprintf("API %d, WebSocket %d, UI %d", ports.API, ports.WebSocket, ports.UI)
}

func doRemoveWorktree(s *session, c *cli.Context, p *project.Project) error {
	removed, err := worktrees.Remove(p, c.Args().First())
	if err != nil {
		return err
	}
	return show(s, removed, func() { s.Mark(ui.Done, "removed %s", removed.Path) })
}

func doEnv(s *session, _ *cli.Context, p *project.Project) error {
	ports, err := branching.PortsOf(p.Repo)
	if err != nil {
		return err
	}
	return show(s, ports, func() {
		for _, variable := range ports.Env() {
			s.Line("export %s", variable)
		}
	})
}
