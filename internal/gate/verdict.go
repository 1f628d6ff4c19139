package gate

import (
	"cmp"
	"fmt"
	"slices"

	"gitpf/commits"
	"gitpf/gitstate"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// The codes of a verdict's refusals.
const (
	CodeSelfReview      = "SELF_REVIEW"
	CodeRejectionStands = "REJECTION_STANDS"
	CodeNotMended       = "FINDING_NOT_MENDED"
	CodeNotMet          = "CRITERION_NOT_MET"
)

// Reading is what the change's files say of a verdict.
type Reading struct {
	// Known is false where the files are not at hand.
	Known   bool
	Citable story.Citables
	// Mentioned lists the places that the verdict's text names.
	Mentioned []story.Place
	// Since has an entry for each rejection whose files are at hand.
	Since map[gitstate.OID]Mending
}

// Mending is what was done after a rejection.
type Mending struct {
	Edited bool
	// Untouched lists its P0 and P1 findings on code, if only prose and comments have changed.
	Untouched []story.Finding
}

// RequireSound holds an approval to the rules of a verdict, which ask for no test run.
func RequireSound(state story.State, e Evidence) error {
	return cmp.Or(requireNothingBlocks(e), requireReasoned(state, e), requireShown(e))
}

func requireNothingBlocks(e Evidence) error {
	if at := slices.IndexFunc(e.Findings, story.Finding.Blocks); at >= 0 {
		return refusal.New("BLOCKING_FINDING", "an approval cannot list a %s finding", e.Findings[at].Priority).
			WithFix(`git pf review reject -m "why" --finding 'P1 path:line text'`)
	}
	return nil
}

func requireReasoned(state story.State, e Evidence) error {
	if !state.HoldsToRules(e.Reviewer) {
		return nil
	}
	if err := cmp.Or(requireNoObjection(state, e), RequireMended(state, e.Reviewer, e.Reading.Since)); err != nil || e.OnHost {
		return err
	}
	return cmp.Or(requireCitation(state, e), requireAnswers(state, e))
}

// RequireIndependent refuses an approval by who wrote the change, where the policy does.
func RequireIndependent(state story.State, wanted story.Independence, approval story.Event) error {
	switch {
	case approval.SelfReviewed && wanted.OfAll:
		return refusal.New(CodeSelfReview, "the policy wants an independent review, and this identity and session wrote the change").
			WithFix("have another person, or another agent session, run git pf review approve")
	case approval.SelfReviewed && wanted.OfAgents && state.IsAgentsVerdict(approval):
		return refusal.New(CodeSelfReview, "this agent session wrote the change, and so cannot approve it").
			WithFix("start the pf-reviewer subagent, if you have it; or end your turn: a person, a new agent session or git pf run gives the verdict")
	}
	return nil
}

func requireNoObjection(state story.State, e Evidence) error {
	for _, rejection := range state.Objections(e.Reviewer) {
		seen := *rejection.Content
		mending, known := e.Reading.Since[rejection.ID]
		if seen.Tree == e.Content.Tree || seen.Digest.Files != "" && seen.Digest == e.Content.Digest || known && !mending.Edited {
			who := rejection.By
			if rejection.Session != "" && rejection.Host == nil {
				who += " (or their agent's session " + rejection.Session + ")"
			}
			fix := "reject it again, so that it is mended; or"
			if state.Status == story.Done {
				fix = "mend it in a new story; then"
			}
			return refusal.New(CodeRejectionStands, "%s rejected these same files: %s", rejection.By, commits.Shorten(rejection.Text, 100)).
				WithFix("%s %s withdraws the rejection by approving", fix, who)
		}
	}
	return nil
}

// RequireMended refuses a P0 or P1 on code that only prose has answered. Dropping its task is the waiver.
func RequireMended(state story.State, approval story.Event, since map[gitstate.OID]Mending) error {
	for _, rejection := range state.Objections(approval) {
		for _, finding := range since[rejection.ID].Untouched {
			task, found := state.TaskFor(finding)
			if task.Status == story.Dropped {
				continue
			}
			refused := refusal.New(CodeNotMended, "no code has changed since the finding %s", commits.Shorten(finding.String(), 120)).WithFix("mend the code, and commit")
			if found && task.IsOpen() {
				refused.Fix += "; if the finding is wrong, git pf task drop " + task.ID + ` --reason "why"`
			} else if found {
				refused.Fix += "; if the finding is wrong, git pf task revert " + task.ID + ", then git pf task drop " + task.ID + ` --reason "why"`
			}
			return refused
		}
	}
	return nil
}

func requireCitation(state story.State, e Evidence) error {
	all := e.Reading.Citable
	wanted := all.Weightiest()
	switch {
	case e.Cited != nil && (!e.Reading.Known || wanted.Has(*e.Cited)):
		return nil
	case !e.Reading.Known:
		return refusal.New("NO_CITATION", "the verdict cites no path:line of the change").WithFix(story.ApproveCommand)
	case len(all) == 0:
		return refusal.New("NO_CHANGE", "story %s has changed nothing outside %s", state.ID, state.Folder).WithFix(`git pf review reject -m "why"`)
	}
	cause, named := "the verdict cites no path:line of the change", e.Reading.Mentioned
	if e.Cited != nil {
		named = []story.Place{*e.Cited}
	}
	for _, place := range named {
		if place.Line > 0 || all.Has(place) {
			cause = fmt.Sprintf("the verdict cites %s, but %s", place, whyNot(all, place))
		}
	}
	return refusal.New("NO_CITATION", "%s", cause).WithFix(story.ApproveCommand).WithDetails(changedLines(wanted))
}

func whyNot(all story.Citables, place story.Place) string {
	at := slices.IndexFunc(all, func(file story.Citable) bool { return file.Path == place.Path })
	switch {
	case all.Has(place):
		return "the story changed code, and that is not a line of it"
	case at >= 0 && place.Line > all[at].Length:
		return fmt.Sprintf("that file ends at line %d", all[at].Length)
	}
	return "the story did not change that line"
}

func changedLines(files story.Citables) string {
	var each []string
	for _, file := range files {
		each = append(each, file.String())
	}
	return "changed: " + listed(each)
}

func requireAnswers(state story.State, e Evidence) error {
	criteria := state.Card.Acceptance
	answered := map[int]bool{}
	for _, met := range e.Met {
		answered[met.Criterion] = answered[met.Criterion] || met.At != nil || met.Test != ""
		if met.At != nil && e.Reading.Known && !e.Reading.Citable.Has(*met.At) {
			return refusal.New(CodeNotMet, "criterion %d is answered with %s, but %s", met.Criterion, met.At, whyNot(e.Reading.Citable, *met.At)).
				WithFix(metOrUnmet, met.Criterion).WithDetails(changedLines(e.Reading.Citable))
		}
	}
	for _, waiver := range e.Waivers {
		if waiver.Kind == story.UnmetCriterion {
			answered[waiver.Criterion] = true
		}
	}
	var open []string
	first := 0
	for i, criterion := range criteria {
		if !answered[i+1] {
			open, first = append(open, fmt.Sprintf("%d. %s", i+1, commits.Shorten(criterion, 200))), cmp.Or(first, i+1)
		}
	}
	if len(open) == 0 {
		return nil
	}
	return refusal.New(CodeNotMet, "the approval leaves %d of %d acceptance criteria unanswered", len(open), len(criteria)).
		WithFix(metOrUnmet, first).WithDetails(open...)
}

const metOrUnmet = "--met '%[1]d TEST' or --met '%[1]d path:line' (git pf review suggests them); if it is not met, reject, or waive it with --unmet '%[1]d REASON'"

// requireShown wants each test that is given as evidence to have passed in the approval's own run.
func requireShown(e Evidence) error {
	for _, met := range e.Met {
		if met.Test == "" || slices.Contains(e.Shown, met.Test) {
			continue
		}
		refused := refusal.New(CodeNotMet, "criterion %d is answered with %.80q, which is neither a test that passed nor a changed line", met.Criterion, met.Test).
			WithFix(metOrUnmet, met.Criterion)
		if e.Tests == nil || !e.Tests.Named {
			refused.Details = append(refused.Details, "this project's test run names no tests, so give a line")
		} else if e.Report != nil && e.Report.Proof != nil && len(e.Report.Proof.Tests) > 0 {
			var names []string
			for _, test := range e.Report.Proof.Tests {
				names = append(names, test.Name)
			}
			refused.Details = append(refused.Details, "the story's tests: "+listed(names))
		}
		if e.Reading.Known {
			refused.Details = append(refused.Details, changedLines(e.Reading.Citable))
		}
		return refused
	}
	return nil
}
