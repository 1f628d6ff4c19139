package release

import (
	"cmp"
	"context"
	"strings"

	"gitpf/commits"
	"gitpf/gitstate"
	"gitpf/internal/audit"
	"gitpf/internal/check"
	"gitpf/internal/journal"
	"gitpf/internal/plan"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/internal/trunk"
)

// groupLanding builds and tests the commit that lands a group's branch. If the
// target has that work already, as after a pull request, it is the target's tip.
func groupLanding(ctx context.Context, p *project.Project, g Result, mode story.Mode, onto trunk.BranchCopy) (gitstate.OID, error) {
	target := onto.Tip
	if held, err := trunk.Holds(p.Repo, target, g.Tip); held || err != nil {
		return target, err
	}
	if err := check.RequireCommitted(p.Repo, ""); err != nil {
		return "", err
	}
	if err := requireReviewed(ctx, p, target, g.Tip); err != nil {
		return "", err
	}
	merged, err := p.Repo.Merge(target, g.Tip)
	if err != nil {
		return "", err
	}
	if !merged.Clean {
		return "", refusal.New("MERGE_CONFLICT", "%s conflicts with %s", g.Branch, onto.Name).
			WithFix("start a story in %s, and git merge %s in it", g.Group, onto.Name).WithDetails(merged.Conflicts...)
	}
	message := commits.Message{Subject: "Merge branch '" + g.Branch + "'", Body: commits.Quote(g.Title) + "\n" + g.Notes, Trailers: commits.Trailers{g.Trailer()}}
	parents := []gitstate.OID{target, g.Tip}
	if mode == story.Squash {
		work, err := p.Repo.Commits(g.Tip, target)
		if err != nil {
			return "", err
		}
		message.Subject, parents = project.SquashSubject(g.ID, cmp.Or(g.Title, g.String()), g.config, work), parents[:1]
		for _, member := range g.stories {
			if member.Status == story.Done && member.Branch == g.Branch {
				message.Trailers = message.Trailers.With(story.StoryKey, member.Story)
			}
		}
	}
	commit, err := p.WriteOwnCommit(merged.Tree, parents, message)
	if err != nil || g.config.Test.Waived() {
		return commit, err
	}
	_, err = check.Subject{Repo: p.Repo, Config: g.config, Observer: p.Observer, Merged: commit}.MergedPass(ctx, onto.Name)
	return commit, err
}

// requireReviewed audits a group's branch. Nobody reviews it as a whole, so content of no finished story refuses it.
func requireReviewed(ctx context.Context, p *project.Project, target, tip gitstate.OID) error {
	job, err := audit.NewJob(p, target, tip)
	if err != nil || !job.HasPolicy {
		return err
	}
	report, err := job.Run(ctx)
	return cmp.Or(err, report.Refusal())
}

// closeGroup lands, tags, records and tidies up, in that order. A nil landing discards.
func closeGroup(p *project.Project, g *Result, landing *story.Landing) error {
	return p.Locked(func() (err error) {
		if landing != nil {
			if err := landGroup(p, g, *landing); err != nil {
				return err
			}
		} else if err := leaveGroupBranch(p, *g); err != nil {
			return err
		}
		if g.Status == story.Open {
			if g.Group, err = g.Close(p.Store, landing); err != nil {
				return err
			}
		}
		if g.Tip == "" || g.Landing != nil && g.Landing.Mode == story.Keep {
			return nil
		}
		return dropGroupBranch(p, *g)
	})
}

// dropGroupBranch deletes a closed group's branch, unless it has gained work that was neither landed nor discarded.
func dropGroupBranch(p *project.Project, g Result) error {
	tip, err := p.Repo.Lookup(gitstate.BranchRef(g.Branch))
	if err != nil || tip == "" {
		return err
	}
	keeper := g.Tip
	if g.Landing != nil {
		keeper = g.Landing.Commit
	}
	if held, err := trunk.Holds(p.Repo, keeper, tip); err != nil {
		return err
	} else if !held {
		p.Observer.Warn("%s stays: it has work that came after %s was finished", g.Branch, g.Group)
		return nil
	}
	if err := leaveGroupBranch(p, g); err != nil {
		p.Observer.Warn("%s stays: %v", g.Branch, err)
		return nil
	}
	return journal.DropBranch(p.Repo, journal.Write{Branch: g.Branch, DropAt: tip})
}

func landGroup(p *project.Project, g *Result, landing story.Landing) error {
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
			return journal.CannotLand(g.Target, err)
		}
	}
	if g.Kind != plan.Milestone {
		return nil
	}
	if g.Tag = g.ID; tagged != "" {
		return nil
	}
	heading := strings.TrimSpace(g.ID + " " + commits.Inline(g.Title, project.MaxTitle))
	return p.Repo.Tag(g.Tag, landing.Commit, commits.Message{Subject: heading, Body: g.Notes}.String())
}

func leaveGroupBranch(p *project.Project, g Result) error {
	if head, err := p.Repo.Head(); err != nil || head.Branch != g.Branch {
		return err
	}
	if err := check.RequireCommitted(p.Repo, ""); err != nil {
		return err
	}
	return p.Repo.Switch(g.Target)
}
