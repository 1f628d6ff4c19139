package flow

import (
	"context"
	"slices"
	"strings"

	"gitpf/branching"
	"gitpf/internal/audit"
	"gitpf/internal/check"
	"gitpf/internal/gate"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/sessions"
	"gitpf/internal/story"
	"gitpf/internal/tasks"
)

// ReviewRequest is a reviewer's verdict.
type ReviewRequest struct {
	Story   string
	Verdict story.Verdict
	Text    string
	// Findings are written as "P1 path:line text".
	Findings []string
	// Met and Unmet answer the acceptance criteria, as "N EVIDENCE" and "N REASON".
	Met, Unmet []string
	// On picks a route, as in NextRequest.
	On string
}

// Review records a verdict, bound to the content that it saw. An approval that
// meets failing tests is recorded as a rejection, and refused.
func Review(ctx context.Context, p *project.Project, request ReviewRequest) (project.Result, error) {
	if _, err := request.findings(); err != nil {
		return project.Result{}, err
	}
	if state, err := p.Story(request.Story); err == nil && state.Emergency != nil {
		return reviewLate(ctx, p, state, request)
	}
	state, err := currentStory(p, request.Story)
	if err != nil {
		return project.Result{}, err
	}
	phase := state.Current()
	if !phase.Checks(story.Approval) {
		return project.Result{}, notInReview(state)
	}
	if entry, pending := state.PendingEntryGate(); pending {
		return project.Result{}, gate.NeedsAssertion(entry)
	}
	if request.Verdict == story.Approved {
		if state, err = tasks.RequireNothingWaiting(ctx, p, state); err != nil {
			return project.Result{}, err
		}
	}
	c, err := prepare(p, state)
	if err != nil {
		return project.Result{}, err
	}
	h, err := hear(p, c, request)
	if err != nil {
		return project.Result{}, err
	}
	if request.Verdict == story.Rejected {
		return recordVerdict(p, h, story.Rejected, phase.Rework, request.Text, gate.Evidence{Evidence: story.Evidence{Gate: phase.Gate.Type}})
	}
	return approve(ctx, p, h, request)
}

func recordVerdict(p *project.Project, h hearing, verdict story.Verdict, to, text string, e gate.Evidence) (project.Result, error) {
	event := h.event(p, verdict, text, e)
	event.To, event.Tasks = to, tasks.ForFindings(h.Story, h.findings)
	return p.Record(h.Story, event, project.WithHandoff(h.Config, text))
}

func approve(ctx context.Context, p *project.Project, h hearing, request ReviewRequest) (project.Result, error) {
	phase := h.Story.Current()
	to, err := destination(h.Story, request.On)
	if err != nil {
		return project.Result{}, err
	}
	if err := requireReviewerOnly(p, h.Subject); err != nil {
		return project.Result{}, err
	}
	e, err := h.evidence()
	if err != nil {
		return project.Result{}, err
	}
	e.Guard = *phase.Gate
	_, err = try(ctx, p, h.Subject, &e)
	if shift, running := sessions.Of(p.Repo).Shift(); refusal.From(err) != nil && running && shift.Sandboxed {
		return project.Result{}, holdApproval(p, shift, request, refusal.From(err))
	}
	if refusal.HasCode(err, gate.CodeTestsFailing) {
		failing := refusal.From(err)
		e.Cited, e.Met = nil, nil
		e.Waivers = slices.DeleteFunc(e.Waivers, func(w story.Waiver) bool { return w.Kind == story.UnmetCriterion })
		if _, err := recordVerdict(p, h, story.Rejected, phase.Rework, "Rejected by the gate: "+failing.Message+"\n\n"+request.Text, e); err != nil {
			return project.Result{}, err
		}
		failing.Message = "rejected, back to " + phase.Rework + ": " + failing.Message
		return project.Result{}, failing
	} else if err != nil {
		return project.Result{}, failedAttempt(p, h.Subject, e, err)
	}
	if h.Content.Weight, err = branching.NewScale(p.Repo).Weigh(h.Files); err != nil {
		return project.Result{}, err
	}
	signIfAsked(p, h.Subject)
	result, err := recordVerdict(p, h, story.Approved, to, request.Text, e)
	if err != nil {
		return result, err
	}
	if unsigned := audit.RequireSigned(p, result.State); unsigned != nil {
		p.Observer.Warn("%v, so the story cannot land on it", unsigned)
	}
	return result, nil
}

func signIfAsked(p *project.Project, c check.Subject) {
	if key, _ := p.Repo.Setting("user.signingkey"); key.Value != "" && (c.Config.Review.Signers != "" || len(c.Config.Review.SignerLines) > 0) {
		p.Repo.AlwaysSign()
	}
}

func (r ReviewRequest) findings() ([]story.Finding, error) {
	const usage = `git pf review approve|reject -m "what you checked, at path:line"`
	for _, text := range []string{r.Text, r.Text + strings.Join(slices.Concat(r.Findings, r.Met, r.Unmet), "")} {
		if err := project.CheckText(text, "verdict", usage); err != nil {
			return nil, err
		}
	}
	var findings []story.Finding
	for _, written := range r.Findings {
		finding, err := story.ParseFinding(written)
		if err != nil {
			return nil, err
		}
		findings = append(findings, finding)
	}
	return findings, nil
}

func notInReview(state story.State) error {
	refused := refusal.New("WRONG_PHASE", "story %s is in %s, which takes no verdict", state.ID, state.Phase)
	if review, passed := state.LastReview(); passed && state.InLastPhase() {
		return refused.WithFix("git pf finish, or %s", story.ReopenCommand(review))
	}
	return refused.WithFix(story.NextCommand)
}
