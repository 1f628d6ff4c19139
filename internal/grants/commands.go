package grants

import (
	"cmp"
	"time"

	"gitpf/internal/grants/scope"
	"gitpf/internal/journal"
	"gitpf/internal/project"
	"gitpf/internal/sessions"
	"gitpf/internal/tool"
)

// ClonePath names the file with this clone's id and secret.
func ClonePath(p *project.Project) string { return p.Repo.LocalPath("clone") }

// Read opens the grants as this clone sees them now.
func Read(p *project.Project) (*Ledger, error) {
	clone, err := ReadClone(ClonePath(p))
	if err != nil {
		return nil, err
	}
	return Open(p.Store, clone, Origin{At: time.Now()})
}

// changeGrants runs change under the lock, and notes the decisions that it wrote.
func changeGrants(p *project.Project, patience time.Duration, origin Origin, change func(*Ledger) error) error {
	unlock, err := p.Repo.Lock(patience)
	if err != nil {
		return err
	}
	defer unlock()
	clone, err := MakeClone(ClonePath(p))
	if err != nil {
		return err
	}
	origin.At = time.Now().UTC().Truncate(time.Millisecond)
	ledger, err := Open(p.Store, clone, origin)
	if err != nil {
		return err
	}
	err = change(ledger)
	for _, event := range ledger.Written {
		if event.NamesSecret() {
			p.WarnMasked()
		}
		if !event.IsDecision() || event.Head == "" {
			continue
		}
		if err := journal.AppendNote(p.Repo, journal.Note{On: event.Head, Text: event.NoteText()}); err != nil {
			p.Observer.Warn("the decision is recorded, but its note is not: %v", err)
		}
	}
	return err
}

// decideGrants is changeGrants for a command.
func decideGrants(p *project.Project, change func(*Ledger) error) error {
	head, err := p.Repo.Head()
	if err != nil {
		return err
	}
	caller := p.Caller()
	return changeGrants(p, project.LockPatience, Origin{Session: caller.Session, Agent: caller.Agent, Head: head.Commit}, change)
}

func decideGrant(p *project.Project, change func(*Ledger) (Grant, error)) (g Grant, err error) {
	err = decideGrants(p, func(ledger *Ledger) (err error) {
		g, err = change(ledger)
		return err
	})
	return g, err
}

// Live lists this clone's pending requests and the grants in force, oldest first.
func Live(p *project.Project) ([]Grant, error) {
	ledger, err := Read(p)
	if err != nil {
		return nil, err
	}
	return ledger.Live(), nil
}

// likelySession is the caller's, or else the only live one, or else empty.
func likelySession(p *project.Project) string {
	if own := p.Caller().Session; own != "" {
		return own
	}
	if live := liveSessions(p); len(live) == 1 {
		return live[0]
	}
	return ""
}

// Ask records a request, and with granted also grants it.
func Ask(p *project.Project, request Request, granted bool) (Grant, error) {
	request, err := request.Checked()
	if err != nil {
		return Grant{}, err
	}
	if request.Type == Session && request.Session == "" {
		request.Session = likelySession(p)
	}
	return decideGrant(p, func(ledger *Ledger) (Grant, error) {
		if granted {
			return ledger.Add(request)
		}
		return ledger.Request(request)
	})
}

// Approve grants a pending request, for the given session if there is one.
func Approve(p *project.Project, id, session string) (Grant, error) {
	likely := likelySession(p)
	return decideGrant(p, func(ledger *Ledger) (Grant, error) {
		for _, g := range ledger.Live() {
			if g.ID == id && g.Type == Session {
				session = cmp.Or(session, g.Session, likely)
			}
		}
		return ledger.Approve(id, session)
	})
}

// Deny turns a pending request down.
func Deny(p *project.Project, id string) (Grant, error) {
	return decideGrant(p, func(ledger *Ledger) (Grant, error) { return ledger.Deny(id) })
}

// Revoke ends a grant.
func Revoke(p *project.Project, id string) (Grant, error) {
	return decideGrant(p, func(ledger *Ledger) (Grant, error) { return ledger.Revoke(id) })
}

// Check is UseGrant for a command line. With no session it takes the caller's.
func Check(p *project.Project, call tool.Call, session string, spend bool) (scope.Outcome, error) {
	standing, err := StandingOf(p)
	if err != nil {
		return scope.Outcome{}, err
	}
	outcome, err := Decide(p, standing, call, cmp.Or(session, p.Caller().Session), spend)
	if err != nil && spend {
		if _, unread := Read(p); unread == nil {
			p.Observer.Warn("%v", err)
			return outcome, nil
		}
	}
	return outcome, err
}

// liveSessions lists the agent sessions that have not ended, the last seen first.
func liveSessions(p *project.Project) []string {
	var ids []string
	for _, session := range sessions.Of(p.Repo).All() {
		if !session.IsDead() && session.ID != "" {
			ids = append(ids, session.ID)
		}
	}
	return ids
}
