package agents

import (
	"cmp"
	"slices"

	"gitpf/internal/agents/host"
	"gitpf/internal/agents/marker"
	"gitpf/internal/agents/transcript"
	"gitpf/internal/grants"
	"gitpf/internal/project"
	"gitpf/internal/sessions"
)

// Handoff returns the block with which the calling agent passes the work to another.
func Handoff(p *project.Project, agent string) (marker.Command, error) {
	agent, err := marker.CheckAgent(agent)
	if err != nil {
		return marker.Command{}, err
	}
	standing, err := grants.StandingOf(p)
	if err != nil {
		return marker.Command{}, err
	}
	settings, session := standing.Settings, callingSession(p)
	read, known := transcript.ContextUse(session.Transcript)
	read.Window = cmp.Or(read.Window, session.Window)
	program, _ := host.Named(session.Host) // With no session there is no transcript either.
	use := measure(read, session.Model, program.Window(), settings.Context.For(session.Host))
	return marker.Handoff{
		Agent: agent, Prefix: session.RolePrefix, GUI: markerMode(settings.Workflow), Relay: settings.Workflow.RelayMode,
		Percent: use.percent(), PercentKnown: known, ClearAt: settings.Context.Clear,
	}.Command(), nil
}

// callingSession is the caller's, or else the one last seen in this work tree.
func callingSession(p *project.Project) sessions.Session {
	store := sessions.Of(p.Repo)
	if id := store.Caller(p.Command).Session; id != "" {
		return store.Get(id)
	}
	all := store.All()
	if at := slices.IndexFunc(all, func(s sessions.Session) bool { return s.Root == p.Repo.Root && !s.IsDead() }); at >= 0 {
		return all[at]
	}
	return sessions.Session{}
}
