// Package model chooses the model for an agent's turn.
package model

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"gitpf/internal/agents/assignment"
	"gitpf/internal/agents/host"
	"gitpf/internal/agents/marker"
	"gitpf/internal/plan"
	"gitpf/internal/policy"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// Request asks for an agent's model. Only Agent is needed.
type Request struct {
	// Story is the active one unless named. Host counts as the host's folder.
	Agent, Story, Host string
	// Tier is the caller's pin, which comes before all else.
	Tier Tier
	// Profile and Provider stand in for the config's.
	Profile, Provider string
	Hints
}

// Hints say what a turn needs.
type Hints struct {
	// ContextEstimate is in tokens, and zero if unknown.
	ContextEstimate          int
	NeedsThinking, CacheWarm bool
}

// Resolution is a model, with how it was chosen.
type Resolution struct {
	Agent    string `json:"agent"`
	Tier     Tier   `json:"tier"`
	Model    string `json:"model"`
	Provider string `json:"provider"`
	Profile  string `json:"profile"`
	Host     string `json:"host,omitempty"`
	// Note says why Model is "inherit" although another was wanted.
	Note  string `json:"note,omitempty"`
	Steps []Step `json:"steps"`
}

// Step is a rule that was applied, with the tier that it left.
type Step struct {
	Rule string `json:"rule"`
	Tier Tier   `json:"tier"`
	Why  string `json:"why"`
}

// Resolve chooses from the policy and the ledger.
func Resolve(p *project.Project, request Request) (Resolution, error) {
	request, err := request.checked()
	if err != nil {
		return Resolution{}, err
	}
	work, err := assignment.Of(p, request.Story)
	if err != nil {
		return Resolution{}, err
	}
	epicTier, err := plan.ParseTier(work.Epic.Tier)
	if err != nil {
		return Resolution{}, err
	}
	f := facts{
		role: request.Agent, models: work.Config.Models, routing: work.Config.Routing, asked: request.Tier, epic: Tier(epicTier),
		size: sizeOf(work.Story), hints: request.Hints, failures: work.Story.Failures, rejections: work.Story.Rejections,
	}
	f.models.Profile = cmp.Or(request.Profile, f.models.Profile)
	f.venue = locate(os.DirFS(p.Repo.Root), request.Host, []venue{
		{provider: request.Provider, from: "--provider"}, {provider: f.routing.Provider, from: "routing.provider"},
		{provider: os.Getenv("PF_PROVIDER"), from: "PF_PROVIDER"}, {provider: os.Getenv("PAN_PROVIDER"), from: "PAN_PROVIDER"},
	})
	if !policy.IsModelID(f.venue.provider) {
		return Resolution{}, refusal.BadUsage("%s cannot be %.60q", f.venue.from, f.venue.provider).WithFix("name a provider, such as anthropic")
	}
	return choose(f), nil
}

func (r Request) checked() (_ Request, err error) {
	if r.Agent, err = marker.CheckAgent(roleOf(r.Agent)); err != nil {
		return r, err
	}
	if r.Profile = strings.ToLower(r.Profile); r.Profile != "" && !slices.Contains(Profiles(), r.Profile) {
		return r, refusal.BadUsage("there is no profile %.40q", r.Profile).WithFix("--profile %s", strings.Join(Profiles(), "|"))
	}
	if r.ContextEstimate < 0 {
		return r, refusal.BadUsage("a context cannot hold %d tokens", r.ContextEstimate).WithFix("--context-estimate N, with 0 or more")
	}
	if r.Host != "" {
		program, err := host.Named(r.Host)
		if err != nil {
			return r, err
		}
		r.Host = program.Name()
	}
	tier, err := plan.ParseTier(string(r.Tier))
	r.Tier = Tier(tier)
	return r, err
}

func sizeOf(state story.State) size {
	s, files := size{requirements: len(state.Card.Acceptance)}, slices.Clone(state.Scope)
	if planned := state.Plan; planned != nil {
		s.waves, s.requirements = planned.Wave, max(s.requirements, len(planned.Requirements))
	}
	for _, task := range state.Tasks {
		if task.Status != story.Dropped {
			files = append(files, task.Files...)
		}
	}
	slices.Sort(files)
	s.files = len(slices.Compact(files))
	s.architectural = slices.ContainsFunc(append([]string{state.Type}, state.Tags...), func(word string) bool {
		return strings.EqualFold(word, "architecture") || strings.EqualFold(word, "architectural")
	})
	return s
}
