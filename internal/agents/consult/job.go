package consult

import (
	"fmt"
	"strings"

	"gitpf/commits"
	"gitpf/internal/agents/assignment"
	"gitpf/internal/agents/launch"
	"gitpf/internal/agents/model"
	"gitpf/internal/agents/role"
	"gitpf/internal/project"
	"gitpf/internal/sessions"
	"gitpf/internal/story"
)

// Adviser is an agent that is started beside a phase's owner.
type Adviser struct {
	// Kind is sessions.Partner or sessions.Consultant.
	Kind, Agent string
	Tier        model.Tier
	// Task ends the brief.
	Task string
}

// Job briefs the adviser with its role and the story, and without the owner's steps.
func (a Adviser) Job(p *project.Project, state story.State, program launch.Program) (launch.Job, error) {
	assignment, err := assignment.Of(p, state.ID)
	if err != nil {
		return launch.Job{}, err
	}
	part, err := role.Load(assignment.Files, a.Agent)
	if err != nil {
		return launch.Job{}, err
	}
	resolved, err := model.Resolve(p, model.Request{Agent: part.Name, Story: state.ID, Host: program.Host, Tier: a.Tier})
	return launch.Job{
		Shift: sessions.Shift{Story: state.ID, Phase: state.Phase, Agent: part.Name, Session: launch.NewSession()},
		Model: resolved.Model, Env: []string{"PF_TIER=" + string(a.Tier), sessions.AdviserVariable + "=" + a.Kind},
		Brief: fmt.Sprintf("%s\n\n## The story\n\n%s\n## Your task\n\nThis time you only advise, whatever your role says above. "+
			"Read what you need, but edit nothing, commit nothing and record nothing in the story.\n\n%s\n", role.ForCompany(part.Text, true), describe(state), a.Task),
	}, err
}

func describe(state story.State) string {
	const mostCriteria = 30
	var text strings.Builder
	fmt.Fprintf(&text, "%s: %s\n", state.ID, commits.Shorten(state.Summary().Title, 200))
	if state.Card.Description != "" {
		fmt.Fprintf(&text, "%s\n", commits.Shorten(state.Card.Description, 2000))
	}
	for _, criterion := range state.Card.Acceptance[:min(len(state.Card.Acceptance), mostCriteria)] {
		fmt.Fprintf(&text, "- %s\n", commits.Shorten(criterion, 300))
	}
	if state.Status == story.Open {
		fmt.Fprintf(&text, "It is in %s, which %s owns. %s\n", state.Phase, state.Current().Agent, role.ForCompany(state.Current().Instructions, true))
	}
	fmt.Fprintf(&text, "`git pf log %s` shows what has happened so far.\n", state.ID)
	return text.String()
}
