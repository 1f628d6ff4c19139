package setup

import (
	"fmt"

	"gitpf/gitstate"
	"gitpf/internal/ledger"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/share"
)

// examineDamage reads every ledger. One that a newer release wrote to is never cut.
func examineDamage(p *project.Project, fix bool) ([]Check, error) {
	ledgers, err := p.Repo.LedgerRefs()
	if err != nil {
		return nil, err
	}
	var checks []Check
	for _, ref := range ledgers {
		cause := share.ReadLedger(p, ref.Name, ref.ID)
		switch {
		case cause == nil:
		case !project.Unreadable(cause):
			return nil, cause
		// What a shallow fetch left out is for examineDepth to fetch.
		case !fix || !refusal.HasCode(cause, ledger.CodeDamaged) || isShallow(p, ref):
			checks = append(checks, failedCheck("ledger", cause))
		default:
			check := Check{Name: "ledger", OK: true}
			if err := p.Locked(func() (err error) { check.Detail, err = repair(p, ref); return err }); err != nil {
				check = failedCheck("ledger", fmt.Errorf("%s is not mended: %w", project.LedgerName(ref.Name), err))
			}
			checks = append(checks, check)
		}
	}
	return checks, nil
}

// repair sets a damaged ledger back, and says what it did. The caller holds the lock.
func repair(p *project.Project, ref gitstate.Ref) (string, error) {
	good, keptAs, err := p.Repo.SetBack(ref, func(tip gitstate.OID) (bool, error) {
		err := share.ReadLedger(p, ref.Name, tip)
		if project.Unreadable(err) {
			return false, nil
		}
		return err == nil, err
	})
	if err != nil {
		return "", err
	}
	done := project.LedgerName(ref.Name) + " had no good entry, and is removed"
	if good != "" {
		done = project.LedgerName(ref.Name) + " is set back to its last good entry, " + good.Short()
	}
	if keptAs != "" {
		done += "; what was cut is kept as " + keptAs
	}
	if good == "" {
		return done, nil
	}
	more, err := share.AfterRepair(p, ref.Name)
	return done + more, err
}
