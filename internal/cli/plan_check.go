package cli

import (
	"fmt"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"gitpf/internal/plan"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/ui"
)

func planCheckCommand(s *session) *cli.Command {
	return &cli.Command{
		Name: "check", Usage: "find faults in plan files, or in the ledger's plans", ArgsUsage: "[FILE|DIR...]",
		Action: s.inRepository(0, unlimited, doCheckPlans),
	}
}

func doCheckPlans(s *session, c *cli.Context, p *project.Project) error {
	dir, err := filepath.Abs(s.Dir)
	if err != nil {
		return err
	}
	report, err := plan.CheckPlans(p, dir, c.Args().Slice())
	if err != nil {
		return err
	}
	if err := show(s, report, func() { s.showPlanReport(report) }); err != nil || report.OK {
		return err
	}
	return reported(refusal.Refused)
}

func (s *session) showPlanReport(report plan.CheckReport) {
	for _, fault := range report.Faults {
		where := fault.Path
		if fault.Line > 0 {
			where = fmt.Sprintf("%s:%d", where, fault.Line)
		}
		s.Mark(ui.Failed, "%s: %s: %s", where, fault.Rule, fault.Message)
	}
	switch {
	case !report.OK:
		s.Line("%s in %s", ui.Counted(len(report.Faults), "fault"), ui.Counted(report.Plans, "plan"))
	case report.Plans == 0:
		s.Line("No unfinished story has a plan. To check files: git pf plan check FILE|DIR")
	default:
		s.Mark(ui.Done, "no faults in %s", ui.Counted(report.Plans, "plan"))
	}
}
