package flow

import (
	"cmp"
	"time"

	"gitpf/internal/grants"
	"gitpf/internal/grants/scope"
	"gitpf/internal/tool"
)

func (p *Project) clonePath() string { return p.Repo.LocalPath("clone") }

func (p *Project) readGrants() (*grants.Ledger, error) {
	clone, err := grants.ReadClone(p.clonePath())
	if err != nil {
		return nil, err
	}
	return grants.Open(p.store, clone, grants.Origin{At: time.Now()})
}

// changeGrants runs change under the lock, and notes the decisions that it wrote.
func (p *Project) changeGrants(patience time.Duration, origin grants.Origin, change func(*grants.Ledger) error) error {
	unlock, err := p.Repo.Lock(patience)
	if err != nil {
		return err
	}
	defer unlock()
	clone, err := grants.MakeClone(p.clonePath())
	if err != nil {
		return err
	}
	origin.At = time.Now().UTC().Truncate(time.Millisecond)
	ledger, err := grants.Open(p.store, clone, origin)
	if err != nil {
		return err
	}
	err = change(ledger)
	for _, event := range ledger.Written {
		if event.NamesSecret() {
			p.warnMasked()
		}
		if !event.IsDecision() || event.Head == "" {
			continue
		}
		if err := p.appendNote(note{On: event.Head, Text: event.NoteText()}); err != nil {
			p.Observer.Warn("the decision is recorded, but its note is not: %v", err)
		}
	}
	return err
}

// decideGrants is changeGrants for a command.
func (p *Project) decideGrants(change func(*grants.Ledger) error) error {
	head, err := p.Repo.Head()
	if err != nil {
		return err
	}
	caller := p.caller()
	return p.changeGrants(lockPatience, grants.Origin{Session: caller.Session, Agent: caller.Agent, Head: head.Commit}, change)
}

func (p *Project) decideGrant(change func(*grants.Ledger) (grants.Grant, error)) (g grants.Grant, err error) {
	err = p.decideGrants(func(ledger *grants.Ledger) (err error) {
		g, err = change(ledger)
		return err
	})
	return g, err
}

// Grants lists this clone's pending requests and the grants in force, oldest first.
func (p *Project) Grants() ([]grants.Grant, error) {
	ledger, err := p.readGrants()
	if err != nil {
		return nil, err
	}
	return ledger.Live(), nil
}

// likelySession is the caller's, or else the only live one, or else empty.
func (p *Project) likelySession() string {
	if own := p.caller().Session; own != "" {
		return own
	}
	if live := p.liveSessions(); len(live) == 1 {
		return live[0]
	}
	return ""
}

// RequestGrant records a request, and with granted also grants it.
func (p *Project) RequestGrant(request grants.Request, granted bool) (grants.Grant, error) {
	request, err := request.Checked()
	if err != nil {
		return grants.Grant{}, err
	}
	if request.Type == grants.Session && request.Session == "" {
		request.Session = p.likelySession()
	}
	return p.decideGrant(func(ledger *grants.Ledger) (grants.Grant, error) {
		if granted {
			return ledger.Add(request)
		}
		return ledger.Request(request)
	})
}

// ApproveGrant grants a pending request, for the given session if there is one.
func (p *Project) ApproveGrant(id, session string) (grants.Grant, error) {
	likely := p.likelySession()
	return p.decideGrant(func(ledger *grants.Ledger) (grants.Grant, error) {
		for _, g := range ledger.Live() {
			if g.ID == id && g.Type == grants.Session {
				session = cmp.Or(session, g.Session, likely)
			}
		}
		return ledger.Approve(id, session)
	})
}

// DenyGrant turns a pending request down.
func (p *Project) DenyGrant(id string) (grants.Grant, error) {
	return p.decideGrant(func(ledger *grants.Ledger) (grants.Grant, error) { return ledger.Deny(id) })
}

// RevokeGrant ends a grant.
func (p *Project) RevokeGrant(id string) (grants.Grant, error) {
	return p.decideGrant(func(ledger *grants.Ledger) (grants.Grant, error) { return ledger.Revoke(id) })
}

// CheckGrant is UseGrant for a command line. With no session it takes the caller's.
func (p *Project) CheckGrant(call tool.Call, session string, spend bool) (scope.Outcome, error) {
	standing, err := p.Standing()
	if err != nil {
		return scope.Outcome{}, err
	}
	outcome, err := p.UseGrant(standing, call, cmp.Or(session, p.caller().Session), spend)
	if err != nil && spend {
		if _, unread := p.readGrants(); unread == nil {
			p.Observer.Warn("%v", err)
			return outcome, nil
		}
	}
	return outcome, err
}
