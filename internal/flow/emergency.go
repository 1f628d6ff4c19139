package flow

import (
	"context"
	"errors"

	"gitpf/branching"
	"gitpf/gitstate"
	"gitpf/internal/audit"
	"gitpf/internal/check"
	"gitpf/internal/gate"
	"gitpf/internal/journal"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// Emergency lands a story now, from any phase and past every gate. It then owes a review.
func Emergency(p *project.Project, id string, mode story.Mode, reason string) (project.Result, error) {
	if p.RunByAgent() {
		return project.Result{}, refusal.New("FOR_A_PERSON", "an emergency landing is for a person").
			WithFix("end your turn, and say why it cannot wait; a person runs it in their own terminal")
	}
	if err := project.CheckText(reason, "reason", `git pf finish --emergency "why it cannot wait"`); err != nil {
		return project.Result{}, err
	}
	for range landingTries {
		c, err := readyForEmergency(p, id)
		if err != nil {
			return project.Result{}, err
		}
		pass := func(check.Subject, gitstate.OID) (story.Event, error) {
			event := p.NewEvent(c.Story, story.Finished, reason)
			event.Content, event.Landing = &c.Content, &story.Landing{Emergency: true}
			return event, requireSigner(p, c.Story, event)
		}
		if c.Story.Shared || mode == story.Keep {
			return closeInPlace(p, c, mode, pass)
		}
		if result, err := land(p, c, mode, pass); !errors.Is(err, errTargetMoved) {
			return result, err
		}
	}
	return project.Result{}, refusal.CannotCheck("TARGET_BUSY", "the target kept moving").WithFix("run the command again")
}

func readyForEmergency(p *project.Project, id string) (check.Subject, error) {
	state, err := p.OpenStory(id)
	if err != nil {
		return check.Subject{}, err
	}
	if state.Interrupts != "" {
		return check.Subject{}, refusal.New("IS_PATCH", "story %s lands on story %s, and not on the target", state.ID, state.Interrupts).
			WithFix("start the hotfix as a story of its own")
	}
	c, err := prepare(p, state)
	if err != nil {
		return c, err
	}
	if len(c.Files) == 0 {
		return c, refusal.New(codeNoChange, "story %s has changed nothing yet", state.ID).WithFix(`commit the work: git pf commit -t fix -m "what changed" PATH`)
	}
	signIfAsked(p, c)
	// The landing's message must claim no approval.
	c.Story.Approval = nil
	c.Content.Weight, err = branching.NewScale(p.Repo).Weigh(c.Files)
	return c, err
}

// requireSigner tries the event out before anything lands: where only some keys may approve, only they may go round the review.
func requireSigner(p *project.Project, state story.State, event story.Event) error {
	event.Landing = &story.Landing{Mode: story.Keep, Emergency: true}
	after, err := story.Write(p.Store, state, event)
	if err != nil {
		return err
	}
	if signed, err := audit.IsSigned(p, state, after.Tip); signed || err != nil {
		return err
	}
	return refusal.New("NOT_SIGNED", "an emergency landing must be signed by a key in review.signers").
		WithFix("a signer sets user.signingkey and gpg.format=ssh, and runs the command")
}

// reviewLate records a verdict on what a story landed in an emergency.
func reviewLate(ctx context.Context, p *project.Project, state story.State, request ReviewRequest) (result project.Result, err error) {
	c, err := p.ExamineLanded(state)
	if err != nil {
		return result, err
	}
	h, err := hear(p, c, request)
	if err != nil {
		return result, err
	}
	e := gate.Evidence{Content: c.Content}
	if request.Verdict == story.Approved {
		if e, err = h.evidence(); err != nil {
			return result, err
		}
		if err := h.TryLate(ctx, &e); err != nil {
			return result, err
		}
		signIfAsked(p, c)
	}
	event := h.event(p, request.Verdict, request.Text, e)
	err = p.Locked(func() error {
		now, err := p.Reread(state)
		if err != nil {
			return err
		} else if now.Tip != state.Tip {
			return refusal.New("STORY_MOVED", "another command changed story %s meanwhile", state.ID).WithFix("git pf review %s", state.ID)
		}
		result, err = p.Append(now, event, func(_ *journal.Write, written project.Result) error {
			// It cannot be reopened, so an approval that would not count is not recorded.
			if signed, err := audit.IsSigned(p, state, written.Event.ID); signed || err != nil || request.Verdict == story.Rejected {
				return err
			}
			return refusal.New("NOT_SIGNED", "the approval is not signed by a key in review.signers").
				WithFix("a signer sets user.signingkey and gpg.format=ssh, and approves")
		})
		return err
	})
	return result, err
}
