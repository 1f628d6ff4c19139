package assignment

import (
	"cmp"

	"gitpf/internal/policy"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
)

// Persona is the voice that the config on disk sets, with the user's own theme and style put first.
func Persona(p *project.Project) (policy.Persona, error) {
	var config policy.Config
	if p.Repo.Root != "" {
		var err error
		if config, _, err = policy.OnDisk(p.Repo); err != nil && !refusal.HasCode(err, policy.CodeNotInitialized) {
			return policy.Persona{}, err
		}
	}
	return Personal(p, config.Persona)
}

// Personal puts the user's own theme and style in place of the project's.
func Personal(p *project.Project, persona policy.Persona) (policy.Persona, error) {
	theme, err := p.Repo.Setting("pf.theme")
	if err != nil {
		return policy.Persona{}, err
	}
	style, err := p.Repo.Setting("pf.style")
	persona.Theme, persona.Style = cmp.Or(theme.Value, persona.Theme), cmp.Or(style.Value, persona.Style)
	return persona, err
}
