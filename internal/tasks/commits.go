package tasks

import (
	"slices"
	"strings"

	"gitpf/commits"
	"gitpf/gitstate"
	"gitpf/internal/check"
	"gitpf/internal/lazy"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

var revertedCommit = lazy.Regexp(`(?m)^This reverts commit ([0-9a-f]+)`)

// work is a story's own commits that change something, oldest first.
type work []gitstate.Commit

func workOn(p *project.Project, c check.Subject) (work, error) {
	all, err := p.Repo.Commits(c.Content.Commit, c.Content.Base)
	var own work
	for _, commit := range all {
		if len(commit.Parents) != 1 || len(story.NamedIn(commit)) > 0 && !c.Story.IsNamedBy(commit) {
			continue
		}
		if before, err := p.Repo.TreeBefore(commit); err != nil {
			return nil, err
		} else if before != commit.Tree {
			own = append(own, commit)
		}
	}
	return own, err
}

func tasksNamedIn(commit gitstate.Commit, key string) []string {
	var ids []string
	for _, trailer := range commits.ParseTrailers(commit.Message) {
		if strings.EqualFold(trailer.Key, key) && !slices.Contains(ids, trailer.Value) {
			ids = append(ids, trailer.Value)
		}
	}
	return ids
}

// sinceRevert leaves out all up to the task's last revert.
func (w work) sinceRevert(task story.Task) work {
	for i, commit := range slices.Backward(w) {
		if slices.ContainsFunc(tasksNamedIn(commit, story.RevertKey), task.Is) {
			return w[i+1:]
		}
	}
	return w
}

// standing leaves out what git revert took back, unless that was taken back in turn.
func (w work) standing() work {
	undone := map[gitstate.OID]bool{}
	for _, commit := range slices.Backward(w) {
		if found := revertedCommit.FindStringSubmatch(commit.Message); found != nil && !undone[commit.ID] {
			undone[gitstate.OID(found[1])] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(w), func(commit gitstate.Commit) bool { return undone[commit.ID] })
}

// of lists a task's commits: by their trailer, which outlasts a rebase, or as the ledger has them.
func (w work) of(task story.Task) work {
	return slices.DeleteFunc(slices.Clone(w.sinceRevert(task)), func(commit gitstate.Commit) bool {
		return !slices.ContainsFunc(tasksNamedIn(commit, story.TaskKey), task.Is) && !slices.Contains(task.Commits, commit.ID)
	})
}

// commitsFor refuses a task that lacks the commits it needs. named is one that has no trailer.
func commitsFor(p *project.Project, c check.Subject, task story.Task, named string) ([]gitstate.OID, error) {
	all, err := workOn(p, c)
	if err != nil {
		return nil, err
	}
	all = all.standing()
	if named != "" {
		id, err := p.Repo.Lookup(named + "^{commit}")
		at := slices.IndexFunc(all.sinceRevert(task), func(commit gitstate.Commit) bool { return commit.ID == id })
		if err != nil || at < 0 {
			return nil, refusal.New("NO_TASK_COMMIT", "%.40q is no commit of story %s that changes something", named, c.Story.ID).WithFix("git log")
		}
		if other := slices.IndexFunc(c.Story.Tasks, func(t story.Task) bool {
			return t.Key != task.Key && slices.ContainsFunc(all.of(t), func(commit gitstate.Commit) bool { return commit.ID == id })
		}); other >= 0 {
			return nil, refusal.New("NO_TASK_COMMIT", "commit %s is task %s's", id.Short(), c.Story.Tasks[other].ID).
				WithFix(`git pf task drop %s --reason "done along with task %s"`, task.ID, c.Story.Tasks[other].ID)
		}
		task.Commits = []gitstate.OID{id}
	}
	made := all.of(task)
	if len(made) == 0 {
		return nil, refusal.New("NO_TASK_COMMIT", "task %s has no commit with the trailer %s: %[1]s", task.ID, story.TaskKey).
			WithFix(`git pf commit -t TYPE -m TEXT --task %[1]s PATH, or name one that you made: git pf task done %[1]s --commit HEAD`, task.ID)
	}
	var ids []gitstate.OID
	for _, commit := range made {
		ids = append(ids, commit.ID)
	}
	if task.TDD {
		return ids, requireTestFirst(task, all.sinceRevert(task), ids)
	}
	return ids, nil
}

// requireTestFirst also takes a test commit that names no task, as the one made in red does.
func requireTestFirst(task story.Task, all work, own []gitstate.OID) error {
	tested := false
	for _, commit := range all {
		subject, _ := commits.ParseSubject(commit.Subject())
		isOwn := slices.Contains(own, commit.ID)
		switch {
		case subject.Type == "test":
			tested = tested || isOwn || len(tasksNamedIn(commit, story.TaskKey)) == 0
		case !isOwn || !slices.Contains([]string{"feat", "fix"}, subject.Type):
		case tested:
			return nil
		default:
			return refusal.New("TEST_FIRST", "task %s is test-first, and its commit %s came before any test commit", task.ID, commit.ID.Short()).
				WithFix("git pf task revert %[1]s, then commit the test with -t test --task %[1]s, and the code with -t feat --task %[1]s", task.ID)
		}
	}
	return refusal.New("TEST_FIRST", "task %s is test-first, and has no feat or fix commit after a test commit", task.ID).
		WithFix("git pf commit -t feat -m TEXT --task %s PATH", task.ID)
}
