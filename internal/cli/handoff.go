package cli

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/goccy/go-yaml/token"
	"github.com/urfave/cli/v2"

	"gitpf/internal/agents"
	"gitpf/internal/agents/marker"
	"gitpf/internal/flow"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
)

func protocolCommands(s *session) []*cli.Command {
	return []*cli.Command{{
		Name: "handoff", Usage: "Pennyfarthing's exit protocol",
		Subcommands: []*cli.Command{
			{Name: "resolve-gate", Usage: "say whether the gate may be tried", ArgsUsage: "ID WORKFLOW PHASE", Action: s.inProject(3, 3, doResolveGate)},
			{Name: "complete-phase", Usage: "run the real gate, and move on", ArgsUsage: "ID WORKFLOW FROM TO GATE_TYPE", Action: s.inProject(5, 5, doCompletePhase)},
			{
				Name: "marker", Usage: "print the block that ends an agent's turn", ArgsUsage: "AGENT | --error TEXT",
				Flags: []cli.Flag{&cli.StringFlag{Name: "error", Usage: "say why there is no handoff, as `TEXT`"}}, Action: s.marker,
			},
		},
	}}
}

// protocolResult is the answer of either command of the handoff protocol.
type protocolResult struct {
	Status    string         `json:"status"`
	FromPhase string         `json:"from_phase,omitempty"`
	ToPhase   string         `json:"to_phase,omitempty"`
	GateType  string         `json:"gate_type,omitempty"`
	GateFile  string         `json:"gate_file,omitempty"`
	NextPhase string         `json:"next_phase,omitempty"`
	NextAgent string         `json:"next_agent,omitempty"`
	Reason    string         `json:"reason,omitempty"`
	Error     *refusal.Error `json:"error,omitempty"`
}

func doResolveGate(s *session, c *cli.Context, p *project.Project) error {
	state, err := flow.ResolveGate(p, c.Args().Get(0), c.Args().Get(1), c.Args().Get(2))
	if err != nil {
		return s.answer("RESOLVE_RESULT", protocolResult{Status: "blocked", Error: explain(err)})
	}
	phase := state.Current()
	next, _ := state.Workflow.Phase(phase.Next)
	result := protocolResult{Status: "skip", NextPhase: next.Name, NextAgent: next.Agent, Reason: phase.Name + " has no gate"}
	if phase.Gate != nil {
		result.Status, result.GateType, result.GateFile = "ready", phase.Gate.Type, phase.Gate.File
		result.Reason = "complete-phase will run the gate"
	}
	return s.answer("RESOLVE_RESULT", result)
}

func doCompletePhase(s *session, c *cli.Context, p *project.Project) error {
	args := c.Args().Slice()
	answer := protocolResult{Status: "error", FromPhase: args[2], ToPhase: args[3], GateType: args[4]}
	ctx, stop := interruptible(c)
	defer stop()
	result, err := flow.CompletePhase(ctx, p, args[0], args[1], answer.FromPhase, answer.ToPhase)
	if err != nil {
		answer.Error = explain(err)
		return s.answer("COMPLETE_RESULT", answer)
	}
	answer.Status, answer.NextAgent, answer.GateType = "success", result.State.Current().Agent, "skip"
	// A gate may have chosen another of the phase's routes.
	answer.ToPhase = result.State.Phase
	if from, _ := result.State.Workflow.Phase(answer.FromPhase); from.Gate != nil {
		answer.GateType = from.Gate.Type
	}
	return s.answer("COMPLETE_RESULT", answer)
}

// answer prints a result as the YAML block that agents' prompts look for.
func (s *session) answer(name string, result protocolResult) error {
	fix := ""
	if result.Error != nil {
		result.Reason, fix = result.Error.Message, result.Error.Fix
	}
	err := show(s, result, func() {
		s.Line("%s:", name)
		for _, field := range [][2]string{
			{"status", result.Status}, {"from_phase", result.FromPhase}, {"to_phase", result.ToPhase}, {"gate_type", result.GateType},
			{"gate_file", result.GateFile}, {"next_phase", result.NextPhase}, {"next_agent", result.NextAgent}, {"reason", result.Reason}, {"fix", fix},
		} {
			if field[1] != "" {
				s.Line("  %s: %s", field[0], yamlText(field[1]))
			}
		}
		if result.Error != nil {
			s.Relay(result.Error.Details)
		}
	})
	if err == nil && result.Error != nil {
		return reported(result.Error.Kind)
	}
	return err
}

// yamlText quotes all but plain names. YAML reads every escape that Go writes.
func yamlText(text string) string {
	if token.IsNeedQuoted(text) || strings.ContainsFunc(text, func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }) {
		return strconv.Quote(text)
	}
	return text
}

func (s *session) marker(c *cli.Context) error {
	showBlock := func(command marker.Command) error {
		return show(s, command, func() { s.Text(command.Block() + "\n") })
	}
	if c.IsSet("error") {
		return showBlock(marker.Failure(c.String("error")))
	}
	return s.inRepository(1, 1, func(_ *session, c *cli.Context, p *project.Project) error {
		command, err := agents.Handoff(p, c.Args().First())
		if err != nil {
			return err
		}
		return showBlock(command)
	})(c)
}
