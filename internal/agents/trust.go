package agents

import (
	"os"

	"gitpf/gitstate"
	"gitpf/internal/agents/host"
	"gitpf/internal/project"
	"gitpf/internal/sessions"
	"gitpf/internal/setup"
)

func heardPath(p *project.Project, program host.Host) string {
	return p.Repo.LocalPath("hosts", program.Name()+"-"+program.HooksDigest(p.Repo.Root))
}

// noteTrust remembers that the host runs its hooks as they are now. An agent that git pf started shows nothing: a flag may let it.
func (h *hook) noteTrust() {
	if os.Getenv(sessions.AgentVariable) == "" {
		_ = gitstate.WriteLocal(heardPath(h.project, h.program), nil) // The doctor then still says how to trust them.
	}
}

// hasRunHook reports whether the host has run its hooks, as they are now, in this clone. Hosts keep
// trust in private formats, and skip a hook in silence, so only a run shows it.
func hasRunHook(p *project.Project, program host.Host) bool {
	_, err := os.Stat(heardPath(p, program))
	return err == nil
}

// ExamineHosts says of each installed host whether it may be waiting for trust.
func ExamineHosts(p *project.Project) (checks []setup.Check) {
	if p.Repo.Root == "" {
		return nil
	}
	for _, name := range host.InstalledIn(p.Repo.Root) {
		program, _ := host.Named(name)
		check := setup.Check{Name: name, OK: true, Detail: "has run the agent hook"}
		if !hasRunHook(p, program) {
			check.Detail, check.Fix, check.Waits = "has not run the agent hook, as it is now, in this clone", program.Note(), true
		}
		checks = append(checks, check)
	}
	return checks
}
