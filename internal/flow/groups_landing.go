package flow

import (
	"cmp"
	"context"
	"strings"

	"gitpf/commits"
	"gitpf/gitstate"
	"gitpf/internal/gate"
	"gitpf/internal/plan"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// groupLanding builds and tests the commit that lands a group's branch. If the
// target has that work already, as after a pull request, it is the target's tip.
func (p *Project) groupLanding(ctx context.Context, g GroupResult, mode story.Mode, onto branchCopy) (gitstate.OID, error) {
	target := onto.tip
	if held, err := p.holds(target, g.Tip); held || err != nil {
		return target, err
	}
	if err := gate.RequireCommitted(p.Repo, ""); err != nil {
		return "", err
	}
	if err := p.requireReviewed(ctx, target, g.Tip); err != nil {
		return "", err
	}
	merged, err := p.Repo.Merge(target, g.Tip)
	if err != nil {
		return "", err
	}
	if !merged.Clean {
		return "", refusal.New("MERGE_CONFLICT", "%s conflicts with %s", g.Branch, onto.name).
			WithFix("start a story in %s, and git merge %s in it", g.Group, onto.name).WithDetails(merged.Conflicts...)
	}
	message := commits.Message{Subject: "Merge branch '" + g.Branch + "'", Body: commits.Quote(g.Title) + "\n" + g.Notes, Trailers: commits.Trailers{g.Trailer()}}
	parents := []gitstate.OID{target, g.Tip}
	if mode == story.Squash {
		work, err := p.Repo.Commits(g.Tip, target)
		if err != nil {
			return "", err
		}
		message.Subject, parents = squashSubject(g.ID, cmp.Or(g.Title, g.String()), g.config, work), parents[:1]
		for _, member := range g.stories {
			if member.Status == story.Done && member.Branch == g.Branch {
				message.Trailers = message.Trailers.With(story.StoryKey, member.Story)
			}
		}
	}
	commit, err := p.writeOwnCommit(merged.Tree, parents, message)
	if err != nil || g.config.Test.Waived() {
		return commit, err
	}
	here, err := p.Repo.Lookup("HEAD^{tree}")
	if err != nil {
		return "", err
	}
	_, err = gate.Runner{Repo: p.Repo, Config: g.config.Test, Observer: p.Observer, Tree: here}.MergedPass(ctx, commit, onto.name)
	return commit, err
}

// requireReviewed audits a group's branch. Nobody reviews it as a whole, so content of no finished story refuses it.
func (p *Project) requireReviewed(ctx context.Context, target, tip gitstate.OID) error {
	job, err := p.auditJob(target, tip)
	if err != nil || !job.HasPolicy {
		return err
	}
	report, err := job.Run(ctx)
	return cmp.Or(err, report.Refusal())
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
		return p.dropGroupBranch(*g)
	})
}

// dropGroupBranch deletes a closed group's branch, unless it has gained work that was neither landed nor discarded.
func (p *Project) dropGroupBranch(g GroupResult) error {
	tip, err := p.Repo.Lookup(gitstate.BranchRef(g.Branch))
	if err != nil || tip == "" {
		return err
	}
	keeper := g.Tip
	if g.Landing != nil {
		keeper = g.Landing.Commit
	}
	if held, err := p.holds(keeper, tip); err != nil {
		return err
	} else if !held {
		p.Observer.Warn("%s stays: it has work that came after %s was finished", g.Branch, g.Group)
		return nil
	}
	if err := p.leaveGroupBranch(g); err != nil {
		p.Observer.Warn("%s stays: %v", g.Branch, err)
		return nil
	}
	return p.dropBranch(write{Branch: g.Branch, DropAt: tip})
}

func (p *Project) landGroup(g *GroupResult, landing story.Landing) error {
	tagged, err := p.Repo.Lookup(gitstate.TagPrefix + g.ID + "^{commit}")
	if err != nil {
		return err
	}
	if tagged == "" && g.Landing != nil {
		landing = *g.Landing // The milestone was finished in another clone, and its tag is not here.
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
