package trial

import (
	"cmp"
	"context"

	"gitpf/branching"
	"gitpf/gitstate"
	"gitpf/internal/check"
	"gitpf/internal/checkout"
	"gitpf/internal/policy"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/sessions"
	"gitpf/internal/story"
	"gitpf/internal/trunk"
	"gitpf/internal/workspace"
)

// CheckRequest picks a change. With none of Base, Since and Range it is what the work tree adds to the target.
type CheckRequest struct {
	Base, Range string
	// Since is a commit whose files and policy are the base as they are, wherever HEAD has gone.
	Since string
	// Test is a test command to use in place of the project's.
	Test string
}

// Checked is a proof on request.
type Checked struct {
	check.Proved
	Content story.Content
	// Story is the active one, whose claims, lock and waivers counted, or "".
	Story string
}

// Check proves a change. It needs no policy and no story, and records nothing.
func Check(ctx context.Context, p *project.Project, request CheckRequest) (Checked, error) {
	c, err := checkSubject(p, request)
	if err != nil {
		return Checked{}, err
	}
	store := sessions.Of(p.Repo)
	if !isAwaited(store, c, request) {
		return prove(ctx, p, c, request)
	}
	// Left in the work tree, the last outcome would count among the files that the tests may need.
	store.CollectOutcome()
	checked, err := prove(ctx, p, c, request)
	if ctx.Err() == nil {
		if err := store.SaveOutcome(outcomeOf(c, checked, err)); err != nil {
			p.Observer.Warn("the agent's hook will not find this result: %v", err)
		}
	}
	return checked, err
}

func prove(ctx context.Context, p *project.Project, c check.Subject, request CheckRequest) (_ Checked, err error) {
	// A new project has no test command yet, and its documents need none.
	if !c.Story.OnlyDocuments(c.Files) {
		if c.Config, err = withCommands(p, c.Config, c.Content, request); err != nil {
			return Checked{}, err
		}
	}
	c.InFolder = request.Range == ""
	proved, err := c.Prove(ctx)
	if refusal.HasCode(proved.Failure, "NO_TESTS_RAN") {
		unanswered := refusal.From(proved.Failure)
		unanswered.Kind, err = refusal.Unchecked, unanswered
	}
	return Checked{Proved: proved, Content: c.Content, Story: c.Story.ID}, err
}

func checkSubject(p *project.Project, request CheckRequest) (c check.Subject, err error) {
	c = check.Subject{Repo: p.Repo, Observer: p.Observer}
	if request.Range != "" {
		return rangeCase(p, c, request.Range)
	}
	if p.Repo.Root == "" {
		return c, project.NoWorkTree()
	}
	summary, inStory, err := p.Active()
	switch {
	case err != nil:
	case request.Since != "":
		c, err = sinceCase(c, request.Since)
	case inStory && request.Base == "":
		if c.Story, err = story.Load(p.Store, summary.Story); err == nil {
			c, err = storyCase(p, c.Story)
		}
	default:
		c, err = againstBase(p, c, request.Base)
	}
	if err != nil {
		return c, err
	}
	if c.Content.Tree, err = checkout.Snapshot(p.Repo); err != nil {
		return c, err
	}
	c.Files, err = p.Repo.Diff(c.Content.BaseTree, c.Content.Tree)
	c.Content.Digest = branching.DigestOf(c.Files)
	return c, err
}

func storyCase(p *project.Project, state story.State) (check.Subject, error) {
	c, err := p.Examine(state)
	if err != nil || state.Shared {
		return c, err
	}
	tips, err := trunk.Tips(p.Repo, trunk.Of(p.Repo, state))
	if err != nil {
		return c, err
	}
	return pastIncoming(c, tips)
}

// pastIncoming moves the base over what an uncommitted merge brings in from the target. Any other branch's work will land with the change, and stays in it.
func pastIncoming(c check.Subject, target []gitstate.OID) (check.Subject, error) {
	incoming, err := c.Repo.Incoming()
	for _, commit := range incoming {
		// With no common history, nothing comes from the target.
		fork, _ := c.Repo.MergeBase(commit, target...)
		if later, _ := c.Repo.IsAncestor(c.Content.Base, fork); later {
			c.Content.Base = fork
			c.Content.BaseTree, err = c.Repo.TreeOf(fork)
		}
	}
	return c, err
}

// againstBase finds where HEAD left a revision, or else the target. On the target itself, that is what the remote has.
func againstBase(p *project.Project, c check.Subject, base string) (check.Subject, error) {
	head, err := p.Repo.Head()
	if err != nil {
		return c, err
	}
	if head.Commit == "" {
		c.Config, _, _ = policy.ParseConfig(nil)
		c.Content.BaseTree, err = p.Repo.EmptyTree()
		return c, err
	}
	var tips []gitstate.OID
	if base == "" {
		target, err := trunk.Configured(p.Repo, head)
		if err != nil {
			return c, err
		}
		tips, err = trunk.Tips(p.Repo, target)
		if refused := refusal.From(err); refused != nil {
			return c, refused.WithFix("git pf check --base REV, or %s", refused.Fix)
		} else if err != nil {
			return c, err
		}
		if target == head.Branch {
			tips = tips[len(tips)-1:]
		}
		// With no common history, the range below says how to fetch it.
		fork, _ := p.Repo.MergeBase(head.Commit, tips...)
		base = string(cmp.Or(fork, tips[0]))
	}
	if c, err = rangeCase(p, c, base+"..HEAD"); err != nil || tips == nil {
		return c, err
	}
	return pastIncoming(c, tips)
}

// withCommands completes the config that rules a change. Where its base has no policy, the
// one on disk counts, and where there is none either, the project's own commands are looked for.
func withCommands(p *project.Project, config policy.Config, content story.Content, request CheckRequest) (policy.Config, error) {
	unruled, test := false, request.Test
	if ruled, _ := p.Repo.Lookup(gitstate.FileName(cmp.Or(content.Base, content.Commit, "HEAD"), policy.ConfigPath)); ruled == "" && p.Repo.Root != "" {
		switch onDisk, _, err := policy.OnDisk(p.Repo); {
		case request.Since != "" && changesPolicy(p.Repo, content):
			// A change may not bring the policy by which it is judged.
			unruled = true
		case err == nil:
			config = onDisk
		case !refusal.HasCode(err, policy.CodeNotInitialized):
			return config, err
		default:
			unruled = true
		}
	}
	if test != "" {
		config.Test.Command, config.Test.Report, config.Test.Suites = test, "", nil
	}
	if len(config.Test.AllSuites()) == 0 && !config.Test.Waived() {
		detected, err := workspace.Detect(p.Repo, content.Tree, content.BaseTree)
		if err != nil {
			return config, err
		} else if detected.Command == "" || p.Repo.Root == "" {
			return config, refusal.CannotCheck("NO_TEST_COMMAND", "found no test command in this project").WithFix(`git pf check --test "COMMAND"`)
		}
		config.Test.Command, config.Test.Report = detected.Command, detected.Report
	}
	if unruled {
		found, err := workspace.DetectChecks(p.Repo, config.Test, content.Tree, config.Test.Command)
		config.Checks = append(config.Checks, found...)
		return config, err
	}
	return config, nil
}
