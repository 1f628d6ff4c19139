package share

import (
	"bytes"
	"slices"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/grants"
	"gitpf/internal/project"
)

// shareGrants takes the grant ledgers out of those that differ. Each has one writer, so none is joined:
// others' follow the remote, and ours is only ever published. The caller holds the lock.
func shareGrants(p *project.Project, remote gitstate.Remote, ledgers []sides, r *Round) (rest []sides, err error) {
	clone, unknownOwner := grants.ReadClone(grants.ClonePath(p))
	var updates []gitstate.RefUpdate
	for _, ledger := range ledgers {
		switch {
		case !grants.IsRef(ledger.name):
			rest = append(rest, ledger)
		case unknownOwner != nil:
			p.Observer.Warn("%s is not shared: %v", project.LedgerName(ledger.name), unknownOwner)
		case ledger.name == clone.Ref():
			if err := publishGrants(p, remote, ledger, ledgers, r); err != nil {
				return nil, err
			}
		case ledger.theirs == "":
		case !project.IsCommit(p.Repo, ledger.theirs):
			r.damaged = append(r.damaged, project.LedgerName(ledger.name))
		case !reaches(p, ledger.ours, ledger.theirs):
			updates = append(updates, gitstate.RefUpdate{Name: ledger.name, From: ledger.ours, To: ledger.theirs})
			r.fetched = append(r.fetched, project.LedgerName(ledger.name))
		}
	}
	return rest, p.Repo.UpdateRefs(updates, "sync")
}

// publishGrants answers entries that someone else put on the remote with one that has
// our state and both tips as parents. That is pushed unforced, and no ref here moves to it.
func publishGrants(p *project.Project, remote gitstate.Remote, own sides, all []sides, r *Round) error {
	if own.ours == "" {
		return nil
	}
	inTheWay := slices.ContainsFunc(all, func(other sides) bool {
		return strings.HasPrefix(other.name, own.name+"/") || strings.HasPrefix(own.name, other.name+"/")
	})
	entry, err := p.Store.Read(own.ours)
	readable := err == nil
	if inTheWay || !readable || own.theirs != "" && !project.IsCommit(p.Repo, own.theirs) {
		r.damaged = append(r.damaged, project.LedgerName(own.name))
		return nil
	}
	tip := own.ours
	if own.theirs != "" && !reaches(p, own.ours, own.theirs) {
		published, err := p.Store.Read(own.theirs)
		if err == nil && bytes.Equal(published.Payload, entry.Payload) {
			return nil
		}
		if err != nil || len(published.Parents) != 2 || !reaches(p, own.ours, published.Parents[0]) {
			p.Observer.Warn("%s on %s has entries that are not in this clone's ledger; they count for nothing", project.LedgerName(own.name), remote)
		}
		entry.Parents, entry.Message = []gitstate.OID{own.ours, own.theirs}, "restate this clone's grants\n\nPf-Event: grant-restate\n"
		if tip, err = p.Store.Write(entry); err != nil {
			return err
		}
	}
	r.ahead = append(r.ahead, gitstate.Ref{Name: own.name, ID: tip})
	return nil
}

func reaches(p *project.Project, tip, earlier gitstate.OID) bool {
	if tip == "" {
		return false
	}
	reached, _ := p.Repo.IsAncestor(earlier, tip)
	return reached
}
