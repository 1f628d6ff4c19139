package audit

import (
	"fmt"

	"gitpf/gitstate"
)

// confirm asks the host about an approval that a ledger says was given there, and returns who gave it, or "".
// The event only says which pull request to ask about.
func (a *auditor) confirm(r *record, s span) string {
	verdict, err := a.ruleOnRecorded(r, s)
	switch {
	case err != nil:
		a.leaveOpen(err)
	case verdict.approval == nil:
		a.problem(verdict.rule, r.ID, s.last, "the ledger says that story %s was approved on the host, but %s", r.ID, verdict.why)
	default:
		return verdict.approval.By.Login
	}
	return ""
}

func (a *auditor) ruleOnRecorded(r *record, s span) (ruling, error) {
	if !a.Config.Review.Forge {
		return ruling{rule: Unapproved, why: "review.forge is off at the start of the range"}, nil
	}
	pull, err := a.host.pull(r.Approval.Host.Pull)
	if err != nil {
		return ruling{}, err
	}
	// A story's own target, such as an epic's branch, is the ledger's word. Signers mean that this is not enough.
	if !a.isTarget(pull.Base) && (pull.Base != r.Target || a.Signers != nil) {
		return ruling{rule: Unapproved, why: elsewhere(pull.Number, pull.Base)}, nil
	}
	if spent, err := a.bringsBack(s, func(tip gitstate.OID) (bool, error) {
		if pull.Landed == "" || tip == "" {
			return false, nil
		}
		return a.reaches(tip, pull.Landed)
	}); spent || err != nil {
		return ruling{rule: Stale, why: fmt.Sprintf("pull request %d was merged before this, so its approval is used up", pull.Number)}, err
	}
	after, landed := s.after, s.Change
	// The changes of stories that were squashed together have been added up from their trees.
	if len(s.stories) > 1 {
		after, landed = r.Approval.Content.Base, r.approved.Change
	}
	return a.ruleOn(pull, func(seen gitstate.OID) (bool, error) {
		shown, err := a.shownAt(seen, after)
		if err != nil {
			return false, err
		}
		return a.isMergeOf(shown, landed)
	})
}

func elsewhere(number int, base string) string {
	return fmt.Sprintf("pull request %d is for the branch %.80s", number, base)
}
