package wiring

import (
	"fmt"
	"slices"

	"gitpf/verify/internal/review"
)

// Tally counts the must-haves, after Conclude.
type Tally struct {
	// Met of the Checked ones hold.
	Met, Checked int
	// ForPeople are the truths, and a line saying so if no must-have could be checked.
	ForPeople []string
	// Requirements are the plan's, if some must-haves were checked and all of those hold.
	Requirements []string
}

// verdict is that on one must-have. It holds if it has no finding and no doubt.
type verdict struct {
	unmet []review.Finding
	// doubts say what could not be checked.
	doubts []review.Gap
}

func (v *verdict) block(path, format string, args ...any) {
	v.unmet = append(v.unmet, review.Finding{Path: path, Message: excerpt(fmt.Sprintf(format, args...))})
}

func (v *verdict) doubt(path, format string, args ...any) {
	v.doubts = append(v.doubts, review.Gap{Path: path, Reason: excerpt(fmt.Sprintf(format, args...))})
}

func (m *MustHaves) check(repo *review.Repository) ([]review.Finding, Tally) {
	var verdicts []verdict
	var findings []review.Finding
	for _, r := range rules {
		if r.plan == nil {
			continue
		}
		for _, v := range r.plan(repo, m) {
			verdicts = append(verdicts, v)
			for _, unmet := range v.unmet {
				findings = append(findings, r.At(review.Block, unmet.Path, 0, unmet.Message))
			}
		}
	}
	for _, part := range m.Unread {
		repo.NotChecked("", excerpt(part))
	}

	tally := Tally{ForPeople: slices.Clone(m.Truths)}
	for _, v := range verdicts {
		for _, doubt := range v.doubts {
			repo.NotChecked(doubt.Path, doubt.Reason)
		}
		if len(v.unmet) > 0 {
			tally.Checked++
		} else if len(v.doubts) == 0 {
			tally.Checked++
			tally.Met++
		}
	}
	if tally.Checked == 0 {
		tally.ForPeople = append(tally.ForPeople, "No must-have could be checked by a program: a person must judge the story")
	} else if tally.Met == tally.Checked {
		tally.Requirements = m.Requirements
	}
	return findings, tally
}
