package flow

import (
	"cmp"
	"slices"
	"strings"

	"gitpf/branching"
	"gitpf/gitstate"
	"gitpf/internal/inspect"
	"gitpf/internal/journal"
	"gitpf/internal/plan"
	"gitpf/internal/policy"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
	"gitpf/internal/trunk"
)

// opening is all that is decided about a story before it is recorded.
type opening struct {
	description string
	acceptance  []string
	id          string
	start       story.Start
	config      policy.Config
	// at is where the story's branch begins, unless it exists.
	at gitstate.OID
	// planned is the tip of its ledger, if it comes from the backlog.
	planned gitstate.OID
	// elsewhere leaves this work tree as it is.
	elsewhere bool
}

// place chooses the story's branch, and where it lands.
func place(p *project.Project, o *opening, request StartRequest, workflow policy.Definition, head gitstate.Head) (err error) {
	groups, err := groupsOf(p, o)
	if err != nil {
		return err
	}
	start, strategy := &o.start, branching.Strategy(o.config.Branching.Strategy)
	names := branching.Names{Story: o.id, Title: start.Title, Phase: start.Epic, Milestone: start.Milestone}
	interrupted, inStory, err := p.Active()
	switch {
	case err != nil:
		return err
	case workflow.Interrupts && inStory && (request.Onto != "" || request.Here):
		return refusal.BadUsage("%s lands on the branch of story %s, and nowhere else", workflow.Name, interrupted.Story).WithFix("leave --onto and --here out")
	case workflow.Interrupts && inStory:
		start.Trunk, start.Target, start.Interrupts = start.Target, interrupted.Branch, interrupted.Story
		start.Branch, err = project.BranchName(branching.PatchTemplate, names)
	case workflow.Interrupts && workflow.Source == policy.BuiltIn:
		return refusal.New(journal.CodeNoStory, "%s interrupts a story, and none is active", workflow.Name).WithFix(story.StartCommand + ` --type fix`)
	case request.Here && head.Branch == start.Target && strategy != branching.None:
		return refusal.New("ON_TARGET", "--here adopts a work branch, and this is the target").WithFix("git switch -c BRANCH, or leave --here out")
	case request.Here && head.Branch != start.Target:
		start.Branch = head.Branch
	// A new project has no epic or milestone yet whose branch it could share.
	case request.Onto != "" || strategy == branching.Story || workflow.BeginsProject() && strategy != branching.None:
		template := o.config.Branching.Template(branching.Story)
		// A plan's id is made from its title.
		if workflow.Has(story.PlanWritten, story.RoadmapWritten) && o.id == branching.Slug(start.Title) {
			template = strings.Replace(template, "{story}-{slug}", "{story}", 1)
		}
		start.Branch, err = project.BranchName(template, names)
	case strategy == branching.None:
		start.Branch, start.Shared = head.Branch, true
	default:
		start.Shared = true
		start.Branch, err = sharedBranch(p, strategy, groups, o.config)
	}
	if err == nil && request.Onto != "" {
		err = stack(p, o, request.Onto)
	}
	switch {
	case err != nil:
		return err
	case slices.Contains([]string{start.Target, start.Trunk, start.Onto}, start.Branch) && (!start.Shared || strategy != branching.None):
		return refusal.New("BAD_BRANCH", "the story would work on %s, which it is to build on", start.Branch).
			WithFix("choose another title or branch, or mend the template in %s", policy.ConfigPath)
	case request.Worktree && (start.Shared || start.Branch == head.Branch || start.Interrupts != ""):
		return refusal.New("NO_OWN_BRANCH", "--worktree needs a new branch of the story's own, and it would work on %s", start.Branch).WithFix("leave --worktree out")
	}
	return requireRoomFor(p, start.Branch)
}

// requireRoomFor refuses a name that git cannot keep beside another, as feature/x beside feature.
func requireRoomFor(p *project.Project, branch string) error {
	top, _, _ := strings.Cut(branch, "/")
	refs, err := p.Repo.Refs(gitstate.BranchRef(top))
	for _, ref := range refs {
		other := strings.TrimPrefix(ref.Name, gitstate.BranchRef(""))
		if strings.HasPrefix(branch, other+"/") || strings.HasPrefix(other, branch+"/") {
			return refusal.New("BAD_BRANCH", "git cannot make the branch %s while there is one named %s", branch, other).
				WithFix("git branch -m %s NAME, or set another template in %s", refusal.ShellWord(other), policy.ConfigPath)
		}
	}
	return err
}

// groupsOf finds the story's epic, also by an id such as 5-2, and its milestone.
func groupsOf(p *project.Project, o *opening) (map[plan.Kind]plan.Group, error) {
	groups := map[plan.Kind]plan.Group{}
	epic, found, err := plan.Find(p.Store, plan.Epic, plan.EpicOf(o.id, o.start.Epic))
	if err != nil {
		return nil, err
	} else if found && epic.Takes(o.id, o.start.Epic) {
		groups[plan.Epic], o.start.Epic = epic, epic.ID
	}
	milestones, err := plan.All(p.Store, plan.Milestone)
	if err != nil {
		return nil, err
	}
	wanted := groups[plan.Epic].Milestone
	if at := slices.IndexFunc(milestones, func(m plan.Group) bool {
		return plan.Milestone.Same(m.ID, wanted) || wanted == "" && m.Status == story.Open
	}); at >= 0 {
		groups[plan.Milestone], o.start.Milestone = milestones[at], milestones[at].ID
	}
	for _, kind := range []plan.Kind{plan.Epic, plan.Milestone} {
		if group, found := groups[kind]; found && group.Status != story.Open {
			return nil, refusal.New("GROUP_CLOSED", "%s is %s", group, group.Status).WithFix(`git pf epic add ID "TITLE"`)
		}
	}
	return groups, plan.RequireUnderWay(p, groups[plan.Epic])
}

func sharedBranch(p *project.Project, strategy branching.Strategy, groups map[plan.Kind]plan.Group, config policy.Config) (string, error) {
	if strategy == branching.Phase {
		if epic, found := groups[plan.Epic]; found {
			return plan.GroupBranch(p, epic, config)
		}
		return "", refusal.New("NO_EPIC", "with the strategy phase, a story needs an epic that was added").
			WithFix(`git pf epic add ID "TITLE", then start with --epic ID`)
	}
	if milestone, found := groups[plan.Milestone]; found {
		return plan.GroupBranch(p, milestone, config)
	}
	return "", refusal.New("NO_MILESTONE", "with the strategy milestone, a story needs an open milestone").WithFix(`git pf milestone start v1.0.0 "TITLE"`)
}

// stack builds a story on another one, named by its branch or id, and gives it that one's
// target. Any other branch becomes the story's target.
func stack(p *project.Project, o *opening, onto string) error {
	all, err := p.StoriesWith(append(project.OnBranch(onto), project.Named(onto))...)
	if err != nil {
		return err
	}
	target := onto
	for _, other := range all {
		if other.Story == onto && other.Status == story.Planned {
			return project.RequireOpen(other)
		}
		if !other.Shared && other.Branch != "" && (other.Branch == onto || other.Story == onto) && (o.start.Parent == "" || other.Status == story.Open) {
			o.start.Parent, o.start.Onto, target = other.Story, other.Branch, other.Target
		}
	}
	tips, err := trunk.Tips(p.Repo, cmp.Or(o.start.Onto, onto))
	if refusal.HasCode(err, "NO_TARGET") {
		return refusal.New("NO_BRANCH", "there is no branch %.80q to build on", cmp.Or(o.start.Onto, onto)).WithFix("%s, or git pf board", inspect.FetchCommand(p.Repo))
	} else if err != nil {
		return err
	}
	if o.at = tips[0]; target != o.start.Target {
		o.start.Trunk, o.start.Target = o.start.Target, target
	}
	return nil
}
