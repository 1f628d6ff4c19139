package grants

import (
	"slices"
	"strings"

	"gitpf/internal/project"
)

// CloneGrants is what another clone's ledger says. None of it counts here.
type CloneGrants struct {
	Clone  string  `json:"clone"`
	Grants []Grant `json:"grants"`
}

// Others reads the ledgers that were fetched from other clones.
func Others(p *project.Project) ([]CloneGrants, error) {
	clone, err := ReadClone(ClonePath(p))
	if err != nil {
		return nil, err
	}
	refs, err := p.Repo.Refs(RefPrefix)
	others := []CloneGrants{}
	for _, ref := range refs {
		if ref.Name == clone.Ref() || !IsRef(ref.Name) {
			continue
		}
		id := strings.TrimPrefix(ref.Name, RefPrefix)
		if claimed, err := claimedBy(p.Store, id, ref.ID); err != nil {
			p.Observer.Warn("%s cannot be read: %v", project.LedgerName(ref.Name), err)
		} else {
			others = append(others, CloneGrants{id, claimed})
		}
	}
	return others, err
}

// Decisions lists this clone's, for their notes. A ledger that cannot be read has none to give.
func Decisions(p *project.Project) []Event {
	ledger, err := Read(p)
	if err != nil {
		return nil
	}
	events, _ := ledger.Events()
	return slices.DeleteFunc(events, func(event Event) bool { return !event.IsDecision() })
}
