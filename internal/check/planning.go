package check

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"gitpf/internal/lazy"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

var codeExample = lazy.Regexp("(?s)(?:```|~~~)[^\n]*\n\\s*[^\\s`~].*?(?:```|~~~)")

// requireNoWorkYet keeps code out until a person has said go. What a branch had before the story is not held against it.
func (c Subject) requireNoWorkYet() error {
	began, work := c.Story.Began.Content, c.work()
	if !c.Story.IsDraft() || len(work) == 0 || began.Tree != began.BaseTree {
		return nil
	}
	var paths []string
	for _, change := range work {
		paths = append(paths, change.Path())
	}
	return refusal.New("EARLY_WORK", "only %s may change before the go-ahead, and this did: %s", c.Story.Folder, listed(paths)).
		WithFix("git revert the commit, and make it a task")
}

func (c Subject) scoutContext(outcome *Outcome) error {
	context, err := c.requireArtifact(story.ScoutFile)
	if err != nil {
		return err
	}
	outcome.Evidence.Artifacts.Scout = context.ID
	return cmp.Or(c.requireNoWorkYet(), c.requireWrittenHere(context))
}

func (c Subject) planWritten(outcome *Outcome) error {
	plan, err := c.requireArtifact(story.PlanFile)
	if err := cmp.Or(err, c.requireNoWorkYet(), c.requireExamples()); err != nil {
		return err
	}
	outcome.Evidence.Artifacts.Plan = plan.ID
	scouted, wasScouted := c.Story.LastPass(story.ScoutContext)
	if !wasScouted {
		return nil
	}
	context, err := c.Artifact(story.ScoutFile)
	if err != nil {
		return err
	}
	if outcome.Evidence.Artifacts.Scout = context.ID; context.ID != scouted.Artifacts().Scout {
		return refusal.New("CONTEXT_CHANGED", "%s is not as the scout left it", context.Path).
			WithFix(`git restore --source %s %s and commit, or git pf reopen --to %s --reason "why"`,
				scouted.Content.Commit.Short(), refusal.ShellWord(context.Path), c.firstPhase(story.ScoutContext))
	}
	outcome.Evidence.Unscouted, err = c.unscouted(plan.Text, context.Text)
	if len(outcome.Evidence.Unscouted) > 0 {
		outcome.To = c.Story.Current().Route(story.OnScopeChanged)
	}
	return err
}

func (c Subject) requireExamples() error {
	const how = "with a code example between lines of ```"
	if !slices.ContainsFunc(c.Story.Tasks, func(t story.Task) bool { return t.Status != story.Dropped }) {
		return refusal.New("NO_TASKS", "the plan has no task").WithFix("git pf task add TEXT --action TEXT, or write a <task> in %s, %s", story.PlanFile, how)
	}
	for _, task := range c.Story.OpenTasks() {
		if task.Finding != "" || codeExample.MatchString(task.Action) {
			continue
		}
		refused := refusal.New("NO_EXAMPLE", "task %s has no code example: %.60s", task.ID, task.Text)
		if task.FromPlan {
			return refused.WithFix("rewrite its <action> in %s %s, and commit", story.PlanFile, how)
		}
		return refused.WithFix("git pf task drop %s, then git pf task add TEXT --action TEXT, %s", task.ID, how)
	}
	return nil
}

// unscouted lists the files that the plan or its tasks name and the scout does not. A file that is yet to be made had nothing to scout.
func (c Subject) unscouted(plan, context string) ([]string, error) {
	named, texts := map[string]bool{}, []string{plan}
	for _, task := range c.Story.OpenTasks() {
		texts = append(texts, task.Text, task.Action)
		for _, name := range task.Files {
			named[name] = true
		}
	}
	fromRoot := strings.NewReplacer(filepath.ToSlash(c.Repo.Root)+"/", " ").Replace
	for word := range strings.FieldsFuncSeq(fromRoot(strings.Join(texts, "\n")), func(r rune) bool { return r != '.' && !inPath(r) }) {
		// A plain word, such as build, is prose even where a file has that name.
		if word = strings.TrimPrefix(strings.TrimRight(word, "."), "./"); strings.ContainsAny(word, "./") {
			named[word] = true
		}
	}
	paths, err := c.Repo.Paths(c.Content.BaseTree)
	context = fromRoot(context)
	return slices.DeleteFunc(paths, func(name string) bool { return !named[name] || len(citedLines(context, name)) > 0 }), err
}

// goAhead leads on only with the files that the person was asked about.
func (c Subject) goAhead(outcome *Outcome) error {
	why := "the answer was not go"
	if c.Story.MayGo() {
		if same, err := Current(c.Repo, *cmp.Or(c.Story.Entered.Content, &c.Content), c.Content); same || err != nil {
			return err
		}
		why = "the files changed after the go-ahead was asked for"
		c.Observer.Warn("%s, so it does not count", why)
	}
	if outcome.To = c.Story.Current().Route(story.OnRevise); outcome.To == "" {
		return refusal.New("NO_GO_AHEAD", "%s", why).WithFix("%s", story.ReopenCommand(c.firstPhase(story.PlanWritten)))
	}
	return nil
}

func (c Subject) planChecklist(outcome *Outcome) error {
	checks := c.Story.Checklist()
	outcome.Evidence.Checklist = checks
	at := slices.IndexFunc(checks, story.Check.Failed)
	if at < 0 {
		return nil
	}
	refused := refusal.New("CHECKLIST", "the checklist fails at %q: %s", checks[at].Text, checks[at].Detail).
		WithFix("%s", story.ReopenCommand(c.firstPhase(checks[at].MendedAt)))
	for _, check := range checks {
		refused.Details = append(refused.Details, check.String())
	}
	return refused
}

// firstPhase names the first phase with a gate of the kind, or else the present one.
func (c Subject) firstPhase(kind story.GateKind) string {
	for _, phase := range c.Story.Workflow.Phases {
		if phase.Checks(kind) {
			return phase.Name
		}
	}
	return c.Story.Phase
}
