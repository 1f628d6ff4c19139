package share

import (
	"cmp"
	"errors"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/grants"
	"gitpf/internal/imports"
	"gitpf/internal/plan"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// ReadLedger says why a ledger of any kind cannot be read at a tip, if it cannot.
func ReadLedger(p *project.Project, ref string, tip gitstate.OID) error {
	id, isStory := strings.CutPrefix(ref, story.RefPrefix)
	kind, groupID, isGroup := plan.KindOf(ref)
	switch {
	case tip == "":
		return story.DamagedLedger(project.LedgerName(ref), errors.New("its ref holds no id"))
	case isStory:
		_, err := story.LoadAt(p.Store, id, tip)
		return err
	case isGroup:
		group, err := plan.LoadAt(p.Store, kind, groupID, tip)
		return cmp.Or(err, group.Readable())
	case ref == imports.OriginalsRef:
		return imports.Readable(p.Store, tip)
	case grants.IsRef(ref):
		return grants.Readable(p.Store, project.LedgerName(ref), tip, IsOwnGrants(p, ref))
	}
	return nil
}

// IsOwnGrants reports whether a ref is this clone's grant ledger.
func IsOwnGrants(p *project.Project, ref string) bool {
	clone, _ := grants.ReadClone(grants.ClonePath(p))
	return ref == clone.Ref()
}

func isDamaged(p *project.Project, ref string, tip gitstate.OID) bool {
	return refusal.HasCode(ReadLedger(p, ref, tip), story.CodeDamaged)
}

// requireNoLostTip explains a failure of git's: it fetches nothing while any ref leads to a lost object.
func requireNoLostTip(p *project.Project) error {
	ledgers, _ := p.Repo.LedgerRefs()
	for _, ledger := range ledgers {
		if here, _ := p.Repo.Lookup(ledger.Name); here == "" {
			return story.DamagedLedger(project.LedgerName(ledger.Name), errors.New("its newest entry is lost"))
		}
	}
	return nil
}
