package setup

import (
	"fmt"
	"strings"

	"gitpf/gitstate"
	"gitpf/internal/grants"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/share"
	"gitpf/internal/story"
)

// examineDamage reads every ledger. One that a newer release wrote to is never cut.
func examineDamage(p *project.Project, fix bool) ([]Check, error) {
	ledgers, err := p.Repo.LedgerRefs()
	if err != nil {
		return nil, err
	}
	var checks []Check
	for _, ledger := range ledgers {
		cause := share.ReadLedger(p, ledger.Name, ledger.ID)
		switch {
		case cause == nil:
		case !project.Unreadable(cause):
			return nil, cause
		// What a shallow fetch left out is for examineDepth to fetch.
		case !fix || !refusal.HasCode(cause, story.CodeDamaged) || isShallow(p, ledger):
			checks = append(checks, failedCheck("ledger", cause))
		default:
			check := Check{Name: "ledger", OK: true}
			if err := p.Locked(func() (err error) { check.Detail, err = repair(p, ledger); return err }); err != nil {
				check = failedCheck("ledger", fmt.Errorf("%s is not mended: %w", project.LedgerName(ledger.Name), err))
			}
			checks = append(checks, check)
		}
	}
	return checks, nil
}

// repair sets a damaged ledger back, and says what it did. The caller holds the lock.
func repair(p *project.Project, ledger gitstate.Ref) (string, error) {
	good, keptAs, err := p.Repo.SetBack(ledger, func(tip gitstate.OID) (bool, error) {
		err := share.ReadLedger(p, ledger.Name, tip)
		if project.Unreadable(err) {
			return false, nil
		}
		return err == nil, err
	})
	if err != nil {
		return "", err
	}
	done := project.LedgerName(ledger.Name) + " had no good entry, and is removed"
	if good != "" {
		done = project.LedgerName(ledger.Name) + " is set back to its last good entry, " + good.Short()
	}
	if keptAs != "" {
		done += "; what was cut is kept as " + keptAs
	}
	id, isStory := strings.CutPrefix(ledger.Name, story.RefPrefix)
	switch {
	case good == "":
	case isStory:
		var summary story.Summary
		if summary, err = p.Identify(id); err == nil {
			err = share.UpdateFetchedClaim(p, summary)
		}
	case share.IsOwnGrants(p, ledger.Name):
		var own *grants.Ledger
		if own, err = grants.Read(p); err == nil {
			done, err = done+"; its grants wait for approval again", own.Reconsider()
		}
	}
	return done, err
}
