package audit

import (
	"gitpf/internal/story"
)

// Emergency fails a strict audit, for a story that landed in one and still owes its review.
const Emergency Rule = "emergency"

// recordOf lets an emergency landing stand where an approval would, since it says what content may land.
func recordOf(state story.State, damage error) *record {
	r := &record{State: state, approved: state.Approved(), damage: damage}
	if state.Emergency != nil {
		r.late, r.Approval = state.Approval, state.Emergency
	}
	return r
}

// checkEmergency wants a person's landing, and holds the review that came after it to the rules of any other.
func (a *auditor) checkEmergency(r *record, s span) error {
	landing := *r.Emergency
	if landing.Session != "" {
		a.problem(Forged, r.ID, s.last, "story %s was landed in an emergency by an agent", r.ID)
	}
	if a.Signers != nil {
		if signed, err := a.Repo.SignedBy(landing.Stored(), a.Signers); err != nil {
			return err
		} else if !signed {
			a.problem(Unapproved, r.ID, s.last, "the emergency landing of story %s is not signed by a key in review.signers", r.ID)
		}
	}
	a.report.NotChecked = append(a.report.NotChecked, "the tests and findings of story "+r.ID+", which landed past its gates")
	if r.late == nil {
		a.report.Stories = append(a.report.Stories, Covered{Story: r.ID, Commit: s.last, Waivers: len(r.Waivers)})
		if a.Strict {
			a.problem(Emergency, r.ID, s.last, "story %s landed in an emergency, and still owes a review", r.ID)
		}
	} else {
		reviewed := *r
		reviewed.Approval = r.late
		if err := a.checkApproval(&reviewed, s); err != nil {
			return err
		}
	}
	a.report.Stories[len(a.report.Stories)-1].Emergency = &Hotfix{By: landing.By, Reason: landing.Text, OwesReview: r.late == nil}
	return nil
}

// Hotfix is who landed a story in an emergency, and why.
type Hotfix struct {
	By         string `json:"by"`
	Reason     string `json:"reason"`
	OwesReview bool   `json:"owes_review"`
}
