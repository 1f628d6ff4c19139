package pulls

import (
	"context"

	"gitpf/internal/check"
	"gitpf/internal/flow"
	"gitpf/internal/forge"
	"gitpf/internal/policy"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/share"
	"gitpf/internal/story"
)

// Request asks for a story's pull request.
type Request struct {
	Story string
	Draft bool
	// Describe writes the body.
	Describe func(story.State) string
}

// Proposal is a branch that was pushed for a pull request.
type Proposal struct {
	State        story.State
	Remote, Body string
	// Pull is nil where no host could be asked, and Unasked says why.
	Pull    *forge.Pull
	Opened  bool
	Unasked error
}

// AskForReview pushes a story's branch and ledger, and opens or updates its pull request.
func AskForReview(ctx context.Context, p *project.Project, request Request) (Proposal, error) {
	c, err := flow.ReadyToRequest(ctx, p, request.Story, request.Draft)
	if err != nil {
		return Proposal{}, err
	}
	proposal, err := propose(ctx, p, c, request)
	if refusal.HasCode(proposal.Unasked, forge.CodeNoToken) {
		return proposal, halfWay(c.Story, proposal.Unasked)
	} else if unknown := refusal.From(proposal.Unasked); unknown != nil {
		p.Observer.Warn("no pull request is opened: %s. Fix: %s", unknown.Message, unknown.Fix)
	}
	return proposal, err
}

// Finish does the same for an approved story, which stays open until Sync finds it merged.
func Finish(ctx context.Context, p *project.Project, request Request) (Proposal, error) {
	c, err := flow.ReadyToPropose(ctx, p, request.Story)
	if err != nil {
		return Proposal{}, err
	}
	return propose(ctx, p, c, request)
}

// propose takes only steps that can be taken again, so the same command goes on after a failure.
func propose(ctx context.Context, p *project.Project, c check.Subject, request Request) (Proposal, error) {
	state := c.Story
	way, err := routeOf(p, state, c.Config)
	if err != nil {
		return Proposal{}, err
	}
	if err := flow.CheckStacked(p, c, way.into); err != nil {
		return Proposal{}, err
	}
	ledgers := []string{story.Ref(state.ID), story.Ref(p.PresentID(state.Parent, state.Onto))}
	if err := share.PublishBranch(p, way.from, state.Branch, !state.Shared, ledgers...); err != nil {
		return Proposal{}, err
	}
	state.Target = way.target
	proposal := Proposal{State: state, Remote: way.from.Name, Body: staleNote(c) + request.Describe(state)}
	if state.Shared {
		return proposal, nil
	}
	host, head, err := connect(ctx, p, c.Config, way, state.Branch)
	if cannotAsk(err) {
		proposal.Unasked = err
		return proposal, nil
	} else if err != nil {
		return proposal, err
	}
	work, err := p.Repo.Commits(c.Content.Commit, c.Content.Base)
	if err != nil {
		return proposal, err
	}
	wanted := forge.Proposal{Head: head, Base: way.target, Title: title(state, c.Config, work), Body: proposal.Body, Draft: request.Draft}
	pull, opened, err := openOrUpdate(ctx, host, wanted)
	if err != nil {
		return proposal, halfWay(state, err)
	}
	proposal.Pull, proposal.Opened = &pull, opened
	if proposal.State, err = remember(p, c.Config, state, pull); err != nil || proposal.State.Tip == state.Tip {
		return proposal, err
	}
	return proposal, share.Publish(p, way.from, ledgers[:1], false)
}

func halfWay(state story.State, err error) error {
	if refused := refusal.From(err); refused != nil {
		refused.Message = state.Branch + " is pushed, but its pull request is not written: " + refused.Message
	}
	return err
}

// openOrUpdate keeps what people wrote in an open pull request.
func openOrUpdate(ctx context.Context, host forge.Host, wanted forge.Proposal) (pull forge.Pull, opened bool, err error) {
	section := wanted.Body
	wanted.Body, opened = withSection("", section), true
	wanted.Revise = func(open forge.Pull) (title, body string) {
		opened = false
		return updatedTitle(open.Title, wanted.Title), withSection(open.Body, section)
	}
	pull, err = host.Propose(ctx, wanted)
	return pull, opened, err
}

// remember records a story's pull request, unless the ledger has it.
func remember(p *project.Project, config policy.Config, state story.State, pull forge.Pull) (story.State, error) {
	link := story.Pull{Number: pull.Number, URL: linkOrNothing(pull.URL), Unheeded: !config.Review.Forge}
	if state.Pull != nil && *state.Pull == link {
		return state, nil
	}
	result, err := p.Decide(state.ID, func(now story.State) (story.Event, error) {
		event := p.NewEvent(now, story.Proposed, link.URL)
		event.Pull = &link
		return event, nil
	})
	return result.State, err
}

func linkOrNothing(url string) string {
	if story.IsLink(url) {
		return url
	}
	return ""
}
