package share

import (
	"errors"

	"gitpf/gitstate"
	"gitpf/internal/ledger"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
)

// ReadLedger says why a ledger of any kind cannot be read at a tip, if it cannot.
func ReadLedger(p *project.Project, ref string, tip gitstate.OID) error {
	if tip == "" {
		return ledger.Damaged(project.LedgerName(ref), errors.New("its ref holds no id"))
	}
	if k, id := kindOf(ref); k.read != nil {
		return k.read(p, id, tip)
	}
	return nil
}

// AfterRepair does what a ledger's kind needs once it was set back, and returns what to add to the account of it.
func AfterRepair(p *project.Project, ref string) (string, error) {
	if k, id := kindOf(ref); k.afterRepair != nil {
		return k.afterRepair(p, id)
	}
	return "", nil
}

func isDamaged(p *project.Project, ref string, tip gitstate.OID) bool {
	return refusal.HasCode(ReadLedger(p, ref, tip), ledger.CodeDamaged)
}

// requireNoLostTip explains a failure of git's: it fetches nothing while any ref leads to a lost object.
func requireNoLostTip(p *project.Project) error {
	ledgers, _ := p.Repo.LedgerRefs()
	for _, ref := range ledgers {
		if here, _ := p.Repo.Lookup(ref.Name); here == "" {
			return ledger.Damaged(project.LedgerName(ref.Name), errors.New("its newest entry is lost"))
		}
	}
	return nil
}
