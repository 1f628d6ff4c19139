package grants

import (
	"fmt"
	"time"

	"gitpf/internal/grants/scope"
	"gitpf/internal/project"
	"gitpf/internal/tool"
)

// An agent waits for its hook, so that gives up on the lock early.
const hookPatience = 5 * time.Second

// Decide decides on a call by policy and this clone's grants. With spend, it pays for an allow
// that needs a once grant; nothing else takes the lock. The outcome holds even with an error, and is then no allow.
func Decide(p *project.Project, standing Standing, call tool.Call, session string, spend bool) (scope.Outcome, error) {
	use := Use{Root: p.Repo.Root, Call: call, Session: session, Presets: standing.Presets, Deny: standing.Deny}
	ledger, err := Read(p)
	if err != nil {
		return scope.Decide(use.Root, call, nil, use.Deny), err
	}
	outcome, cost := ledger.Judge(use)
	if !spend || len(cost) == 0 {
		return outcome, nil
	}
	outcome = scope.Outcome{Decision: scope.Ask}
	err = changeGrants(p, hookPatience, Origin{Session: session}, func(ledger *Ledger) (err error) {
		outcome, err = ledger.Spend(use)
		return err
	})
	if err != nil {
		return scope.Outcome{Decision: scope.Ask}, fmt.Errorf("the once grant cannot be spent: %w", err)
	}
	return outcome, nil
}

// Refund gives back the once grants that a failed call spent, if there are any.
func Refund(p *project.Project, call tool.Call, session string) error {
	if ledger, err := Read(p); err != nil || len(ledger.Refundable(call, session)) == 0 {
		return err
	}
	return changeGrants(p, hookPatience, Origin{Session: session}, func(ledger *Ledger) error { return ledger.Refund(call, session) })
}

// DropEnded ends what is bound to dead sessions, but for always grants.
func DropEnded(p *project.Project, dead func(session string, granted time.Time) bool) error {
	if ledger, err := Read(p); err != nil || !ledger.HasEnded(dead) {
		return err
	}
	return changeGrants(p, hookPatience, Origin{}, func(ledger *Ledger) error { return ledger.Drop(dead) })
}
