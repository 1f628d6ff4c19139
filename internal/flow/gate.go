package flow

import (
	"cmp"
	"context"
	"errors"

	"gitpf/internal/check"
	"gitpf/internal/gate"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// try has the gate of e.Guard judge fresh evidence, and then each lasting gate that the change has outlived.
// It returns the route that the gate chose, if any.
func try(ctx context.Context, p *project.Project, c check.Subject, e *gate.Evidence) (to string, err error) {
	if e.Guard, err = p.TrustedGate(c.Story, c.Story.Phase, e.Guard); err != nil {
		return "", err
	}
	verdict := c.Try(ctx, e)
	if verdict.Refusal != nil {
		return "", verdict.Refusal
	}
	for _, phase := range gate.Outlived(c.Story, e.Guard, c.Content) {
		var again gate.Evidence
		if again.Guard, err = p.TrustedGate(c.Story, phase.Name, *phase.Gate); err != nil {
			return "", err
		}
		if err := c.Try(ctx, &again).Refusal; err != nil {
			if refused := refusal.From(err); refused != nil && phase.Name != c.Story.Phase {
				refused.Message = "the gate of " + phase.Name + " no longer holds: " + refused.Message
			}
			e.Report = cmp.Or(again.Report, e.Report)
			return "", err
		}
	}
	return verdict.To, nil
}

// failedAttempt records a gate's refusal, and returns it. What could not be
// checked, or only waits for somebody, is no attempt.
func failedAttempt(p *project.Project, c check.Subject, e gate.Evidence, cause error) error {
	refused := refusal.From(cause)
	if refused == nil || refused.Kind != refusal.Refused || refusal.HasCode(cause, gate.CodeNeedsAssertion, gate.CodeNeedsVerdict, gate.CodeRejectionStands, gate.CodeNotMet) ||
		repeatsAttempt(p, c.Story, c.Content) {
		return cause
	}
	e.Refusal = refused.Code
	event := p.NewEvent(c.Story, story.Attempted, refused.Message)
	event.Content, event.Evidence = &c.Content, &e.Evidence
	result, err := p.Record(c.Story, event, nil)
	if err != nil {
		return errors.Join(cause, err)
	}
	if result.State.Blocked() {
		refused.Fix = "stop and ask a person: this gate has failed several times in a row. They can " +
			"lift the block with git pf resume. To pass: " + refused.Fix
	}
	return cause
}

// repeatsAttempt reports whether the session that this process acts for has just failed on the same files.
func repeatsAttempt(p *project.Project, state story.State, content story.Content) bool {
	last := state.Last()
	return p.ActsFor != "" && last.Kind == story.Attempted && last.Session == p.ActsFor && last.Content.SameChange(content)
}

// requireReady checks what must be in the ledger before a gate is tried.
func requireReady(state story.State) error {
	if entry, pending := state.PendingEntryGate(); pending {
		return gate.NeedsAssertion(entry)
	}
	phase := state.Current()
	if phase.Gate == nil || phase.Checks(story.GoAhead) || assessment(state) != "" {
		return nil
	}
	missing := refusal.New("NO_ASSESSMENT", "%s has no assessment from %s", phase.Name, phase.Agent)
	switch state.Summary().Step {
	case story.Assert:
		return missing.WithFix(story.AssertCommand)
	case story.Review:
		return missing.WithFix(`%s, or git pf review reject -m "why"`, story.ApproveCommand)
	}
	return missing.WithFix(story.NextCommand)
}

// assessment also takes the word given for an asserted gate.
func assessment(state story.State) string {
	if guard := state.Current().Gate; state.Assessment == "" && guard != nil {
		word, _ := state.Assertion(*guard)
		return word.Text
	}
	return state.Assessment
}
