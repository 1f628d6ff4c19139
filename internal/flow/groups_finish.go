package flow

import (
	"context"
	"slices"
	"strings"

	"gitpf/branching"
	"gitpf/commits"
	"gitpf/gitstate"
	"gitpf/internal/plan"
	"gitpf/internal/policy"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// GroupRequest asks to finish an epic or a milestone.
type GroupRequest struct {
	Kind    plan.Kind
	ID      string
	Mode    story.Mode
	Confirm Confirm
}

// GroupResult says how a group was finished.
type GroupResult struct {
	plan.Group
	// Branch is empty where the group has none; Tip is where it was.
	Branch string       `json:"branch,omitempty"`
	Tip    gitstate.OID `json:"tip,omitempty"`
	Target string       `json:"target"`
	Tag    string       `json:"tag,omitempty"`
	Notes  string       `json:"notes"`

	stories []story.Summary
	config  policy.Config
}

// FinishGroup closes a group that has no open story, lands its branch if it has
// one, and tags a milestone. Each step can be repeated after an interruption.
func (p *Project) FinishGroup(ctx context.Context, request GroupRequest) (GroupResult, error) {
	g, err := p.readyGroup(request)
	if err != nil {
		return g, err
	}
	if g.Tip == "" && (request.Mode == story.PullRequest || request.Mode == story.Discard) {
		return g, refusal.New("NO_BRANCH", "%s has no branch here", g.Group).WithFix("git pf %s finish %s", g.Kind, g.ID)
	}
	switch request.Mode {
	case story.PullRequest:
		remote, err := p.remote("", g.config)
		if err != nil {
			return g, err
		}
		return g, p.publishBranch(remote, g.Branch, false)
	case story.Discard:
		if err := request.Confirm(g.Branch); err != nil {
			return g, err
		}
		return g, p.closeGroup(&g, nil)
	}

	landing := story.Landing{Mode: request.Mode, Commit: g.Tip}
	if g.Tip == "" || request.Mode != story.Keep {
		if err := p.requireNotSuperseded(g.Target); err != nil {
			return g, err
		}
		target, err := p.newestCopy(g.Target)
		if landing.Commit = target.tip; err == nil && g.Tip != "" && g.Status == story.Open {
			landing.Commit, err = p.groupLanding(ctx, g, request.Mode, target)
		}
		if err != nil {
			return g, err
		}
	}
	return g, p.closeGroup(&g, &landing)
}

func (p *Project) readyGroup(request GroupRequest) (g GroupResult, err error) {
	head, err := p.branch()
	if err != nil {
		return g, err
	}
	if g.Group, err = p.group(request.Kind, request.ID); err != nil {
		return g, err
	}
	if g.Imported && g.Status == story.Done {
		// Another tool's word lands nothing: work that was done here may still be on the branch.
		g.Status = story.Open
	}
	if g.Status != story.Open && (g.Status != story.Done || request.Mode == story.Discard) {
		return g, refusal.New("GROUP_CLOSED", "%s is %s", g.Group, g.Status).WithFix("git pf board")
	}
	if g.Target, err = p.configuredTarget(head); err != nil {
		return g, err
	}
	g.Target = p.presentTarget(g.Target)
	if g.config, _, err = p.config(g.Target); err != nil {
		return g, err
	}
	if g.stories, err = p.members(g.Group); err != nil {
		return g, err
	}
	if err := requireClosed(g); err != nil {
		return g, err
	}
	if err := p.requireEpicsLanded(g); err != nil {
		return g, err
	}
	if g.Branch, err = p.groupBranch(g.Group, g.config); err != nil {
		return g, err
	}
	if g.Branch != "" {
		if g.Tip, err = p.newestTip(g.Branch); err != nil && !refusal.HasCode(err, "NO_TARGET") {
			return g, err
		}
	}
	if request.Mode != story.Discard {
		g.stories, err = p.delivered(g)
	}
	g.Notes = plan.Notes(g.stories)
	return g, err
}

func requireClosed(g GroupResult) error {
	ids := map[story.Status][]string{}
	for _, member := range g.stories {
		ids[member.Status] = append(ids[member.Status], member.Story)
	}
	if open := ids[story.Open]; len(open) > 0 {
		return refusal.New("OPEN_STORIES", "%s has open stories: %s", g.Group, commits.Shorten(strings.Join(open, ", "), 100)).
			WithFix("git pf resume %[1]s and finish it, or git pf abandon %[1]s", open[0])
	}
	if planned := ids[story.Planned]; len(planned) > 0 {
		return refusal.New("OPEN_STORIES", "%s has planned stories: %s", g.Group, commits.Shorten(strings.Join(planned, ", "), 100)).
			WithFix("git pf start %[1]s and finish it, or git pf abandon %[1]s", planned[0])
	}
	return nil
}

// requireEpicsLanded keeps a tag from promising stories that are still on an epic's branch.
func (p *Project) requireEpicsLanded(g GroupResult) error {
	if g.Kind != plan.Milestone || g.config.Branching.Strategy != string(branching.Phase) {
		return nil
	}
	epics, err := plan.All(p.store, plan.Epic)
	for _, epic := range plan.NewRoadmap(epics, g.stories).Sections {
		if (epic.Status == story.Open || epic.Imported && epic.Status == story.Done) &&
			slices.ContainsFunc(epic.Members, func(s *story.Summary) bool { return s.Epic != "" && s.Status == story.Done && s.Imported == "" }) {
			return refusal.New("OPEN_EPIC", "the branch of %s has not landed", epic).WithFix("git pf epic finish %s", epic.ID)
		}
	}
	return err
}
