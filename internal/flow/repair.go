package flow

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/grants"
	"gitpf/internal/imports"
	"gitpf/internal/plan"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// readLedger says why a ledger of any kind cannot be read at a tip, if it cannot.
func (p *Project) readLedger(ref string, tip gitstate.OID) error {
	id, isStory := strings.CutPrefix(ref, story.RefPrefix)
	kind, groupID, isGroup := plan.KindOf(ref)
	switch {
	case tip == "":
		return story.DamagedLedger(ledgerName(ref), errors.New("its ref holds no id"))
	case isStory:
		_, err := story.LoadAt(p.store, id, tip)
		return err
	case isGroup:
		group, err := plan.LoadAt(p.store, kind, groupID, tip)
		return cmp.Or(err, group.Readable())
	case ref == imports.OriginalsRef:
		return imports.Readable(p.store, tip)
	case grants.IsRef(ref):
		return grants.Readable(p.store, ledgerName(ref), tip, p.isOwnGrants(ref))
	}
	return nil
}

func (p *Project) isOwnGrants(ref string) bool {
	clone, _ := grants.ReadClone(p.clonePath())
	return ref == clone.Ref()
}

func (p *Project) isDamaged(ref string, tip gitstate.OID) bool {
	return refusal.HasCode(p.readLedger(ref, tip), story.CodeDamaged)
}

// examineDamage reads every ledger. One that a newer release wrote to is never cut.
func (p *Project) examineDamage(fix bool) ([]Check, error) {
	ledgers, err := p.Repo.LedgerRefs()
	if err != nil {
		return nil, err
	}
	var checks []Check
	for _, ledger := range ledgers {
		cause := p.readLedger(ledger.Name, ledger.ID)
		switch {
		case cause == nil:
		case !unreadable(cause):
			return nil, cause
		// What a shallow fetch left out is for examineDepth to fetch.
		case !fix || !refusal.HasCode(cause, story.CodeDamaged) || p.isShallow(ledger):
			checks = append(checks, failedCheck("ledger", cause))
		default:
			check := Check{Name: "ledger", OK: true}
			if err := p.locked(func() (err error) { check.Detail, err = p.repair(ledger); return err }); err != nil {
				check = failedCheck("ledger", fmt.Errorf("%s is not mended: %w", ledgerName(ledger.Name), err))
			}
			checks = append(checks, check)
		}
	}
	return checks, nil
}

// repair sets a damaged ledger back, and says what it did. The caller holds the lock.
func (p *Project) repair(ledger gitstate.Ref) (string, error) {
	good, keptAs, err := p.Repo.SetBack(ledger, func(tip gitstate.OID) (bool, error) {
		err := p.readLedger(ledger.Name, tip)
		if unreadable(err) {
			return false, nil
		}
		return err == nil, err
	})
	if err != nil {
		return "", err
	}
	done := ledgerName(ledger.Name) + " had no good entry, and is removed"
	if good != "" {
		done = ledgerName(ledger.Name) + " is set back to its last good entry, " + good.Short()
	}
	if keptAs != "" {
		done += "; what was cut is kept as " + keptAs
	}
	id, isStory := strings.CutPrefix(ledger.Name, story.RefPrefix)
	switch {
	case good == "":
	case isStory:
		var summary story.Summary
		if summary, err = p.identify(id); err == nil {
			err = p.updateFetchedClaim(summary)
		}
	case p.isOwnGrants(ledger.Name):
		var own *grants.Ledger
		if own, err = p.readGrants(); err == nil {
			done, err = done+"; its grants wait for approval again", own.Reconsider()
		}
	}
	return done, err
}

// requireNoLostTip explains a failure of git's: it fetches nothing while any ref leads to a lost object.
func (p *Project) requireNoLostTip() error {
	ledgers, _ := p.Repo.LedgerRefs()
	for _, ledger := range ledgers {
		if here, _ := p.Repo.Lookup(ledger.Name); here == "" {
			return story.DamagedLedger(ledgerName(ledger.Name), errors.New("its newest entry is lost"))
		}
	}
	return nil
}
