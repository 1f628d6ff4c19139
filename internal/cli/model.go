package cli

import (
	"strings"

	"github.com/urfave/cli/v2"

	"gitpf/internal/agents/host"
	"gitpf/internal/agents/model"
	"gitpf/internal/project"
)

func modelCommand(s *session) *cli.Command {
	return &cli.Command{
		Name: "model", Usage: "choose the agents' models",
		Subcommands: []*cli.Command{
			{
				Name: "resolve", Usage: "print an agent's model", ArgsUsage: "AGENT", Action: s.inProject(1, 1, doResolveModel),
				Flags: []cli.Flag{
					&cli.BoolFlag{Name: "explain", Usage: "show each rule that was applied"},
					storyFlag(),
					&cli.StringFlag{Name: "host", Usage: "the `HOST`: " + strings.Join(host.Names(), ", ")},
					&cli.StringFlag{Name: "profile", Usage: "use this `PROFILE`: " + strings.Join(model.Profiles(), ", ")},
					&cli.StringFlag{Name: "provider", Usage: "use this `PROVIDER`, such as anthropic, openai or google"},
					&cli.IntFlag{Name: "context-estimate", Usage: "the work takes about `N` tokens of context", Base: 10},
					&cli.BoolFlag{Name: "needs-thinking", Usage: "the work needs more than the fast tier"},
					&cli.BoolFlag{Name: "cache-warm", Usage: "the prompt is in the provider's cache"},
				},
			},
			{Name: "cost", Usage: "compare the profiles' relative cost", Action: s.inRepository(0, 0, doModelCost)},
		},
	}
}

func doResolveModel(s *session, c *cli.Context, p *project.Project) error {
	resolved, err := model.Resolve(p, model.Request{
		Agent: c.Args().First(), Story: c.String("story"), Host: c.String("host"), Profile: c.String("profile"), Provider: c.String("provider"),
		Hints: model.Hints{ContextEstimate: c.Int("context-estimate"), NeedsThinking: c.Bool("needs-thinking"), CacheWarm: c.Bool("cache-warm")},
	})
	if err != nil {
		return err
	}
	return show(s, resolved, func() {
		s.Line("%s", resolved.Model)
		if c.Bool("explain") {
			for _, step := range resolved.Steps {
				s.Line("  %-10s  %-9s  %s", step.Rule, step.Tier, step.Why)
			}
		} else if resolved.Note != "" {
			s.Warn("%s", resolved.Note)
		}
	})
}

func doModelCost(s *session, _ *cli.Context, _ *project.Project) error {
	costs := model.Costs()
	return show(s, struct {
		Profiles []model.Cost `json:"profiles"`
	}{costs}, func() {
		s.Line("%-8s  %5s  %7s", "profile", "total", "average")
		for _, cost := range costs {
			s.Line("%-8s  %5d  %7.2f", cost.Profile, cost.Total, cost.Average)
		}
		s.Line("One turn of each of %d roles, where reasoning costs 15, mid 3 and fast 1.", costs[0].Roles)
	})
}
