package pulls

import (
	"cmp"
	"context"
	"slices"

	"gitpf/internal/forge"
	"gitpf/internal/policy"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/share"
	"gitpf/internal/story"
	"gitpf/internal/text"
	"gitpf/internal/trunk"
)

// Synced says what a sync did, and what the host said.
type Synced struct {
	share.Synced
	// Heard are the events that it recorded on the host's word.
	Heard []story.Event `json:"heard,omitempty"`
	// Held are the stories whose pull requests need someone's care.
	Held []Hold `json:"held,omitempty"`
	// NotAsked are the stories with a pull request whose reviews could not be read.
	NotAsked []string `json:"not_asked,omitempty"`
}

// Hold says why a story does not follow its pull request.
type Hold struct {
	Story string `json:"story"`
	Why   string `json:"why"`
	Fix   string `json:"fix"`
}

// Sync is share.Sync, and then brings the open stories in step with their pull requests. If only the
// host fails, it has shared the ledgers all the same.
func Sync(ctx context.Context, p *project.Project, name string) (Synced, error) {
	shared, err := share.Sync(p, name)
	s := syncer{p: p, Synced: Synced{Synced: shared}}
	if err != nil {
		return s.Synced, err
	}
	var changed []string
	for _, summary := range share.OpenHere(p) {
		if !mayHavePull(p, summary) {
			continue
		}
		before, err := story.Load(p.Store, summary.Story)
		if project.Unreadable(err) {
			continue
		} else if err != nil {
			return s.Synced, err
		}
		after := s.follow(ctx, before)
		if after.Tip != before.Tip {
			changed = append(changed, story.Ref(after.ID))
			s.report(after, len(before.Events))
		}
	}
	if s.unasked != nil {
		p.Observer.Warn("the reviews of %s were not read: %v. Fix: %s", storiesNamed(s.NotAsked), s.unasked, refusal.From(s.unasked).Fix)
	}
	if len(changed) == 0 {
		return s.Synced, s.failure
	}
	remote, err := trunk.Remote(p.Repo, name, policy.Local(p.Repo))
	if err == nil {
		err = share.Publish(p, remote, changed, false)
	}
	return s.Synced, cmp.Or(err, s.failure)
}

// syncer is a Sync under way.
type syncer struct {
	Synced
	p *project.Project
	// unasked is why there is no host to ask, and failure the first error of one that was asked.
	unasked, failure error
}

// mayHavePull spares the host, and the search for a token, a story that was never pushed for review.
func mayHavePull(p *project.Project, summary story.Summary) bool {
	if summary.Pull != "" {
		return true
	}
	if summary.Step != story.Review && summary.Step != story.Finish || summary.Shared || summary.Branch == summary.Target {
		return false
	}
	pushed, _ := p.Repo.RemoteBranch(summary.Branch)
	return pushed != ""
}

// follow returns the story as far as it got.
func (s *syncer) follow(ctx context.Context, state story.State) story.State {
	h := hearing{p: s.p, state: state}
	var err error
	if h.config, _, err = s.p.ConfigFor(state); err != nil || !h.config.Review.Forge {
		return state
	}
	// A host that is down would keep every story waiting in turn.
	if err = s.unasked; err == nil && !refusal.HasCode(s.failure, forge.CodeUnreachable) {
		err = h.run(ctx)
	} else {
		err = cmp.Or(err, s.failure)
	}
	refused := refusal.From(err)
	switch {
	case err == nil:
	case h.state.Pull == nil && cannotAsk(err):
	case cannotAsk(err):
		s.unasked, s.NotAsked = err, append(s.NotAsked, state.ID)
	case h.state.Pull == nil && refused != nil:
		// Nobody has asked for a pull request, so nothing is owed.
	case h.answered && refused != nil:
		s.Held = append(s.Held, Hold{Story: state.ID, Why: refused.Message, Fix: refused.Fix})
	default:
		s.failure, s.NotAsked = cmp.Or(s.failure, err), append(s.NotAsked, state.ID)
	}
	return h.state
}

func (s *syncer) report(after story.State, known int) {
	s.Pushed = project.Union(s.Pushed, []string{after.ID})
	if after.Status == story.Done {
		s.Closed = project.Union(s.Closed, []string{after.ID})
	}
	s.Heard = append(s.Heard, slices.DeleteFunc(slices.Clone(after.Events[known:]), func(e story.Event) bool { return e.Kind == story.Finished })...)
}

func storiesNamed(ids []string) string {
	if len(ids) == 1 {
		return "story " + ids[0]
	}
	return "stories " + text.FirstFew(ids, 5)
}
