package cli

import (
	"strings"

	"github.com/urfave/cli/v2"

	"gitpf/internal/policy"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/internal/ui"
)

func workflowCommand(s *session) *cli.Command {
	return &cli.Command{
		Name: "workflow", Usage: "look at the workflows",
		Subcommands: []*cli.Command{
			{Name: "list", Usage: "list the workflows", Action: s.inProject(0, 0, doListWorkflows)},
			{Name: "show", Usage: "show a workflow's phases and gates", ArgsUsage: "WORKFLOW", Action: s.inProject(1, 1, doShowWorkflow)},
			{Name: "owner", Usage: "name a phase's owner", ArgsUsage: "WORKFLOW PHASE", Action: s.inProject(2, 2, doShowOwner)},
		},
	}
}

type workflowsJSON struct {
	Workflows []policy.Definition `json:"workflows"`
}

func doListWorkflows(s *session, _ *cli.Context, p *project.Project) error {
	catalog, err := policy.WorkflowsOnDisk(p.Repo)
	if err != nil {
		return err
	}
	p.WarnOf(catalog.All()...)
	return show(s, workflowsJSON{catalog.All()}, func() {
		var rows []ui.Row
		for _, workflow := range catalog.All() {
			rows = append(rows, ui.Row{Cells: []string{workflow.Name, workflow.Source, workflow.Description}})
		}
		s.Table(rows)
	})
}

func namedWorkflow(c *cli.Context, p *project.Project) (policy.Definition, error) {
	catalog, err := policy.WorkflowsOnDisk(p.Repo)
	if err != nil {
		return policy.Definition{}, err
	}
	return catalog.Get(c.Args().First())
}

func doShowWorkflow(s *session, c *cli.Context, p *project.Project) error {
	workflow, err := namedWorkflow(c, p)
	if err != nil {
		return err
	}
	p.WarnOf(workflow)
	return show(s, workflow, func() {
		s.Line("%s (%s): %s", workflow.Name, workflow.Source, workflow.Description)
		var rows []ui.Row
		for _, phase := range workflow.Phases {
			rows = append(rows, ui.Row{Cells: []string{phase.Name, phase.Agent, describeGates(phase), describeExits(phase) + describeTandem(phase.Tandem)}})
		}
		s.Table(rows)
	})
}

func describeGates(phase story.Phase) string {
	var gates []string
	for _, gate := range []*story.Gate{phase.EntryGate, phase.Gate} {
		switch {
		case gate == nil:
		case gate.Type == string(gate.Kind):
			gates = append(gates, gate.Type)
		default:
			gates = append(gates, gate.Type+" ("+string(gate.Kind)+")")
		}
	}
	return strings.Join(gates, ", ")
}

func describeExits(phase story.Phase) string {
	var exits []string
	if phase.Next != "" {
		exits = append(exits, "→ "+phase.Next)
	}
	for _, route := range phase.Routes {
		exits = append(exits, route.On+" → "+route.To)
	}
	if phase.Rework != "" {
		exits = append(exits, "rejected → "+phase.Rework)
	}
	return strings.Join(exits, ", ")
}

func describeTandem(tandem *story.Tandem) string {
	if tandem == nil {
		return ""
	}
	text := "; tandem with " + tandem.Partner + ":"
	for _, scope := range tandem.Scopes {
		text += " " + string(scope)
	}
	return text
}

type ownerJSON struct {
	Owner string `json:"owner"`
}

func doShowOwner(s *session, c *cli.Context, p *project.Project) error {
	workflow, err := namedWorkflow(c, p)
	if err != nil {
		return err
	}
	phase, found := workflow.Phase(c.Args().Get(1))
	if !found {
		return refusal.New("UNKNOWN_PHASE", "%s has no phase %.40q", workflow.Name, c.Args().Get(1)).WithFix("git pf workflow show %s", workflow.Name)
	}
	return show(s, ownerJSON{phase.Agent}, func() { s.Line("%s", phase.Agent) })
}
