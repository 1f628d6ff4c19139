package flow

import (
	"cmp"
	"context"
	"slices"

	"gitpf/branching"
	"gitpf/internal/check"
	"gitpf/internal/gate"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/internal/tasks"
)

// Heard is a review on the host. Subject is its story, with the change that it is about, which need not be checked out.
// The moves that it brings about write no handoff commit, which would part the branch from its pull request.
type Heard struct {
	check.Subject
	Review   story.HostReview
	Text     string
	Findings []story.Finding
	// MayRun lets a gate run the change's code, where the ledger has no evidence for it.
	MayRun bool
}

// RejectFromHost sends a story back. It records nothing for one that has yet to get as far as its rework.
func RejectFromHost(p *project.Project, h Heard) (story.State, error) {
	state, review := h.Story, h.Story.Current()
	if !review.Checks(story.Approval) {
		last, _ := state.LastReview()
		review, _ = state.Workflow.Phase(last)
	}
	if review.Rework == "" || state.Workflow.Index(state.Phase) < state.Workflow.Index(review.Rework) {
		return state, nil
	}
	event := h.verdict(p, story.Rejected, review.Rework, gate.Evidence{Content: h.Content, Evidence: story.Evidence{Gate: review.Gate.Type}})
	event.Phase = review.Name
	return h.record(p, event)
}

// ApproveFromHost passes a story's review, if all that its gate asks beside the verdict holds.
func ApproveFromHost(ctx context.Context, p *project.Project, h Heard) (story.State, error) {
	e := gate.Evidence{Approves: true, OnHost: true, Reviewer: story.Event{Format: story.Format, Verdict: story.Approved, By: h.Review.Login, Host: &h.Review}}
	reading, err := h.Read(e.Reviewer)
	if err != nil {
		return h.Story, err
	}
	e.Reading = reading
	to, err := h.pass(ctx, p, &e)
	if err != nil {
		return h.Story, err
	}
	if e.Content.Weight, err = branching.NewScale(p.Repo).Weigh(h.Files); err != nil {
		return h.Story, err
	}
	return h.record(p, h.verdict(p, story.Approved, to, e))
}

// AdvanceToReview passes the gates between a story and its review, for a change that was mended without git pf next.
func AdvanceToReview(ctx context.Context, p *project.Project, h Heard) (story.State, error) {
	for range h.Story.Workflow.Phases {
		if h.Story.Current().Checks(story.Approval) {
			break
		}
		var e gate.Evidence
		to, err := h.pass(ctx, p, &e)
		if err != nil {
			return h.Story, err
		}
		event := e.Into(p.NewEvent(h.Story, story.Moved, ""))
		event.To, event.Session, event.AgentID = to, "", ""
		if h.Story, err = h.record(p, event); err != nil {
			return h.Story, err
		}
	}
	return h.Story, nil
}

// WithdrawFromHost records that a verdict from the host no longer counts. A story that it approved is in review again.
func WithdrawFromHost(p *project.Project, state story.State, verdict story.Event, why string) (story.State, error) {
	event := p.NewEvent(state, story.Dismissed, why)
	if verdict.Verdict == story.Approved {
		event.Kind, event.To = story.WentStale, verdict.Phase
	}
	return Heard{Subject: check.Subject{Story: state}, Review: *verdict.Host}.record(p, event)
}

func (h Heard) verdict(p *project.Project, verdict story.Verdict, to string, e gate.Evidence) story.Event {
	event := e.Into(p.NewEvent(h.Story, story.Judged, h.Text))
	event.Verdict, event.To, event.Findings = verdict, to, h.Findings
	event.Agent, event.Session, event.AgentID = h.Review.Login, "", ""
	return event
}

// record returns the story as it was, with any error.
func (h Heard) record(p *project.Project, event story.Event) (story.State, error) {
	event.Host = &h.Review
	if _, err := p.Decide(h.Story.ID, func(now story.State) (story.Event, error) {
		if now.Tip != h.Story.Tip {
			return event, refusal.New("STORY_MOVED", "another command moved story %s meanwhile", now.ID).WithFix("git pf sync")
		}
		return event, nil
	}); err != nil {
		return h.Story, err
	}
	// What was stored has its secrets masked, and its reviewer's name.
	return story.Load(p.Store, h.Story.ID)
}

// pass has the phase's gate judge the change, and returns where that leads.
func (h Heard) pass(ctx context.Context, p *project.Project, e *gate.Evidence) (to string, err error) {
	state := h.Story
	if to, err = destination(state, ""); err != nil {
		return "", err
	}
	if entry, pending := state.PendingEntryGate(); pending {
		return "", gate.NeedsAssertion(entry)
	}
	if len(state.DueCheckpoints()) > 0 {
		return "", refusal.New("OPEN_CHECKPOINT", "a checkpoint waits for a person").WithFix("git pf checkpoint list")
	}
	if err := tasks.RequireClosed(state); err != nil {
		return "", err
	}
	guard := state.Current().Gate
	if e.Content = h.Content; guard == nil {
		return to, nil
	}
	e.Guard = *guard
	wantsProof := guard.Kind == story.TestsPass || guard.Kind == story.Approval
	if proof := proofOnRecord(h.Subject); proof != nil && wantsProof && !outlivesMoreThanProof(h.Subject, *guard) {
		e.Evidence = story.Evidence{Gate: guard.Type, Tests: proof.Tests, Report: proof.Report, NotChecked: proof.NotChecked}
		e.Format, e.NoTestCommand = story.Format, h.Config.Test.Waived()
		return to, gate.Of(guard.Kind).Judge(state, *e).Refusal
	}
	if !h.MayRun {
		return "", refusal.New("NOT_PROVED", "the gate of %s has not run on %s", state.Phase, h.Content.Commit.Short()).
			WithFix("git pf sync in a clone that has that commit on %s", refusal.ShellWord(state.Branch))
	}
	route, err := try(ctx, p, h.Subject, e)
	return cmp.Or(route, to), err
}

func outlivesMoreThanProof(c check.Subject, guard story.Gate) bool {
	return slices.ContainsFunc(gate.Outlived(c.Story, guard, c.Content), func(phase story.Phase) bool { return !phase.Checks(story.TestsPass) })
}

// proofOnRecord returns the evidence with which the same change last passed its tests, or nil.
func proofOnRecord(c check.Subject) *story.Evidence {
	for _, event := range slices.Backward(c.Story.Counted()) {
		// Other tests, or another plan, ask for another proof.
		if event.Kind == story.Amended || event.Kind == story.Replanned {
			return nil
		}
		if event.Content == nil || event.Evidence == nil || event.Evidence.Report == nil {
			continue
		}
		if same, _ := check.Current(c.Repo, *event.Content, c.Content); !same {
			continue
		}
		green := gate.Recorded(story.Gate{Kind: story.TestsPass}, event, c.Config.Test.Waived())
		if green.Format = story.Format; event.Kind == story.Attempted || gate.Of(story.TestsPass).Judge(c.Story, green).Refusal != nil {
			return nil
		}
		return event.Evidence
	}
	return nil
}
