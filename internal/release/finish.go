// Package release finishes an epic or a milestone: it lands its branch, and tags it.
package release

import (
	"context"
	"slices"
	"strings"

	"gitpf/branching"
	"gitpf/commits"
	"gitpf/gitstate"
	"gitpf/internal/plan"
	"gitpf/internal/policy"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/share"
	"gitpf/internal/story"
	"gitpf/internal/trunk"
)

// Request asks to finish an epic or a milestone.
type Request struct {
	Kind    plan.Kind
	ID      string
	Mode    story.Mode
	Confirm project.Confirm
}

// Result says how a group was finished.
type Result struct {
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

// Finish closes a group that has no open story, lands its branch if it has
// one, and tags a milestone. Each step can be repeated after an interruption.
func Finish(ctx context.Context, p *project.Project, request Request) (Result, error) {
	g, err := readyGroup(p, request)
	if err != nil {
		return g, err
	}
	if g.Tip == "" && (request.Mode == story.PullRequest || request.Mode == story.Discard) {
		return g, refusal.New("NO_BRANCH", "%s has no branch here", g.Group).WithFix("git pf %s finish %s", g.Kind, g.ID)
	}
	switch request.Mode {
	case story.PullRequest:
		remote, err := trunk.Remote(p.Repo, "", g.config)
		if err != nil {
			return g, err
		}
		return g, share.PublishBranch(p, remote, g.Branch, false)
	case story.Discard:
		if err := request.Confirm(g.Branch); err != nil {
			return g, err
		}
		return g, closeGroup(p, &g, nil)
	}

	landing := story.Landing{Mode: request.Mode, Commit: g.Tip}
	if g.Tip == "" || request.Mode != story.Keep {
		if err := trunk.RequireNotSuperseded(p.Repo, g.Target); err != nil {
			return g, err
		}
		target, err := trunk.NewestCopy(p.Repo, g.Target)
		if landing.Commit = target.Tip; err == nil && g.Tip != "" && g.Status == story.Open {
			landing.Commit, err = groupLanding(ctx, p, g, request.Mode, target)
		}
		if err != nil {
			return g, err
		}
	}
	return g, closeGroup(p, &g, &landing)
}

func readyGroup(p *project.Project, request Request) (g Result, err error) {
	head, err := p.Branch()
	if err != nil {
		return g, err
	}
	if g.Group, err = plan.Named(p, request.Kind, request.ID); err != nil {
		return g, err
	}
	if g.Imported && g.Status == story.Done {
		// Another tool's word lands nothing: work that was done here may still be on the branch.
		g.Status = story.Open
	}
	if g.Status != story.Open && (g.Status != story.Done || request.Mode == story.Discard) {
		return g, refusal.New("GROUP_CLOSED", "%s is %s", g.Group, g.Status).WithFix("git pf board")
	}
	if g.Target, err = trunk.Configured(p.Repo, head); err != nil {
		return g, err
	}
	g.Target = trunk.Present(p.Repo, g.Target)
	if g.config, _, err = p.Config(g.Target); err != nil {
		return g, err
	}
	if g.stories, err = plan.Members(p, g.Group); err != nil {
		return g, err
	}
	if err := requireClosed(g); err != nil {
		return g, err
	}
	if err := requireEpicsLanded(p, g); err != nil {
		return g, err
	}
	if g.Branch, err = plan.GroupBranch(p, g.Group, g.config); err != nil {
		return g, err
	}
	if g.Branch != "" {
		if g.Tip, err = trunk.Newest(p.Repo, g.Branch); err != nil && !refusal.HasCode(err, "NO_TARGET") {
			return g, err
		}
	}
	if request.Mode != story.Discard {
		g.stories, err = delivered(p, g)
	}
	g.Notes = plan.Notes(g.stories)
	return g, err
}

func requireClosed(g Result) error {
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
func requireEpicsLanded(p *project.Project, g Result) error {
	if g.Kind != plan.Milestone || g.config.Branching.Strategy != string(branching.Phase) {
		return nil
	}
	epics, err := plan.All(p.Store, plan.Epic)
	for _, epic := range plan.NewRoadmap(epics, g.stories).Sections {
		if (epic.Status == story.Open || epic.Imported && epic.Status == story.Done) &&
			slices.ContainsFunc(epic.Members, func(s *story.Summary) bool { return s.Epic != "" && s.Status == story.Done && s.Imported == "" }) {
			return refusal.New("OPEN_EPIC", "the branch of %s has not landed", epic).WithFix("git pf epic finish %s", epic.ID)
		}
	}
	return err
}
