package flow

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"gitpf/commits"
	"gitpf/gitstate"
	"gitpf/internal/gate"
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

	tips, err := p.targetTips(g.Target)
	if err != nil {
		return g, err
	}
	landing := story.Landing{Mode: request.Mode, Commit: tips[0]}
	if g.Tip != "" && request.Mode == story.Keep {
		landing.Commit = g.Tip
	} else if g.Tip != "" && g.Status == story.Open {
		if landing.Commit, err = p.groupLanding(ctx, g, request.Mode, tips); err != nil {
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
	if g.Status != story.Open && (g.Status != story.Done || request.Mode == story.Discard) {
		return g, refusal.New("GROUP_CLOSED", "%s is %s", g.Group, g.Status).WithFix("git pf board")
	}
	if g.Target, err = p.configuredTarget(head); err != nil {
		return g, err
	}
	if g.config, _, err = p.config(g.Target); err != nil {
		return g, err
	}
	if g.stories, err = p.members(g.Group); err != nil {
		return g, err
	}
	var open []string
	for _, member := range g.stories {
		if member.Status == story.Open {
			open = append(open, member.Story)
		}
	}
	if len(open) > 0 {
		return g, refusal.New("OPEN_STORIES", "%s has open stories: %s", g.Group, commits.Shorten(strings.Join(open, ", "), 100)).
			WithFix("git pf resume %[1]s and finish it, or git pf abandon %[1]s", open[0])
	}
	if err := p.requireEpicsLanded(g); err != nil {
		return g, err
	}
	g.Notes = plan.Notes(g.stories)
	if g.Branch, err = p.groupBranch(g.Group, g.config); err != nil || g.Branch == "" {
		return g, err
	}
	if tips, _ := p.targetTips(g.Branch); len(tips) > 0 {
		g.Tip = tips[0]
	}
	return g, nil
}

// requireEpicsLanded keeps a tag from promising stories that are still on an epic's branch.
func (p *Project) requireEpicsLanded(g GroupResult) error {
	if g.Kind != plan.Milestone || g.config.Branching.Strategy != "phase" {
		return nil
	}
	epics, err := plan.All(p.store, plan.Epic)
	for _, epic := range epics {
		if epic.Status == story.Open && slices.ContainsFunc(g.stories, func(s story.Summary) bool { return s.Epic == epic.ID && s.Status == story.Done }) {
			return refusal.New("OPEN_EPIC", "the branch of %s has not landed", epic).WithFix("git pf epic finish %s", epic.ID)
		}
	}
	return err
}

// groupLanding builds and tests the commit that lands a group's branch. If the
// target has that work already, as after a pull request, it is the target's tip.
func (p *Project) groupLanding(ctx context.Context, g GroupResult, mode story.Mode, tips []gitstate.OID) (gitstate.OID, error) {
	for _, tip := range tips {
		if merged, err := p.Repo.Merge(tip, g.Tip); err != nil {
			return "", err
		} else if tree, _ := p.Repo.Lookup(string(tip) + "^{tree}"); merged.Clean && merged.Tree == tree {
			return tip, nil
		}
	}
	if err := gate.RequireCommitted(p.Repo, ""); err != nil {
		return "", err
	}
	if err := p.auditLanding(ctx, tips[0], g.Tip); err != nil {
		return "", err
	}
	merged, err := p.Repo.Merge(tips[0], g.Tip)
	if err != nil {
		return "", err
	}
	if !merged.Clean {
		return "", refusal.New("MERGE_CONFLICT", "%s conflicts with %s", g.Branch, g.Target).
			WithFix("start a story in %s, and git merge %s in it", g.Group, g.Target).WithDetails(merged.Conflicts...)
	}
	message := commits.Message{Subject: "Merge branch '" + g.Branch + "'", Body: commits.Quote(g.Title) + "\n" + g.Notes, Trailers: commits.Trailers{g.Trailer()}}
	parents := []gitstate.OID{tips[0], g.Tip}
	if mode == story.Squash {
		work, err := p.Repo.Commits(g.Tip, tips[0])
		if err != nil {
			return "", err
		}
		message.Subject, parents = squashSubject(g.ID, cmp.Or(g.Title, g.Group.String()), g.config, work), parents[:1]
		for _, member := range g.stories {
			if member.Status == story.Done && member.Branch == g.Branch {
				message.Trailers = message.Trailers.With(story.StoryKey, member.Story)
			}
		}
	}
	commit, err := p.Repo.WriteCommit(merged.Tree, parents, message.String())
	if err != nil || g.config.Test.Waived() {
		return commit, err
	}
	here, err := p.Repo.Lookup("HEAD^{tree}")
	if err != nil {
		return "", err
	}
	_, err = gate.Runner{Repo: p.Repo, Config: g.config.Test, Observer: p.Observer, Tree: here}.MergedPass(ctx, commit, g.Target)
	return commit, err
}

// closeGroup lands, tags, records and tidies up, in that order. A nil landing discards.
func (p *Project) closeGroup(g *GroupResult, landing *story.Landing) error {
	return p.locked(func() (err error) {
		if landing != nil {
			if err := p.landGroup(g, *landing); err != nil {
				return err
			}
		} else if err := p.leaveGroupBranch(*g); err != nil {
			return err
		}
		if g.Status == story.Open {
			if g.Group, err = g.Close(p.store, landing); err != nil {
				return err
			}
		}
		if g.Tip == "" || g.Landing != nil && g.Landing.Mode == story.Keep {
			return nil
		}
		if err := p.leaveGroupBranch(*g); err != nil {
			p.Observer.Warn("%s stays: %v", g.Branch, err)
			return nil
		}
		return p.dropBranch(write{Branch: g.Branch, DropAt: g.Tip})
	})
}

func (p *Project) landGroup(g *GroupResult, landing story.Landing) error {
	tagged, err := p.Repo.Lookup(gitstate.TagPrefix + g.ID + "^{commit}")
	if err != nil {
		return err
	}
	if g.Kind == plan.Milestone && tagged != "" && tagged != landing.Commit {
		return refusal.New("TAG_EXISTS", "the tag %s is on %s, not on %s, and a tag is never moved", g.ID, tagged.Short(), landing.Commit.Short()).
			WithFix("git pf milestone start, for the next version")
	}
	if g.Status == story.Open && g.Tip != "" && landing.Mode != story.Keep {
		if err := p.Repo.FastForward(g.Target, landing.Commit); err != nil {
			return cannotLand(g.Target, err)
		}
	}
	if g.Kind != plan.Milestone {
		return nil
	}
	if g.Tag = g.ID; tagged != "" {
		return nil
	}
	heading := strings.TrimSpace(g.ID + " " + commits.Inline(g.Title, maxTitle))
	return p.Repo.Tag(g.Tag, landing.Commit, commits.Message{Subject: heading, Body: g.Notes}.String())
}

func (p *Project) leaveGroupBranch(g GroupResult) error {
	if head, err := p.Repo.Head(); err != nil || head.Branch != g.Branch {
		return err
	}
	if err := gate.RequireCommitted(p.Repo, ""); err != nil {
		return err
	}
	return p.Repo.Switch(g.Target)
}
