// Package tasks keeps a story's tasks and checkpoints, and the commands that they may run.
package tasks

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"gitpf/commits"
	"gitpf/gitstate"
	"gitpf/internal/check"
	"gitpf/internal/project"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// Add adds a task to a planned or open story.
func Add(p *project.Project, id string, task story.Task) (project.Result, error) {
	if err := project.CheckText(task.Text, "task", `git pf task add "what is to be done"`); err != nil {
		return project.Result{}, err
	}
	if err := project.CheckOptionalText(task.Check+task.Action, "task"); err != nil {
		return project.Result{}, err
	}
	task.Item, task.Check = newItem(task.Text), strings.TrimSpace(task.Check)
	return p.Decide(id, func(state story.State) (story.Event, error) {
		event := p.NewEvent(state, story.Tasked, task.Text)
		event.Tasks = []story.Task{task}
		return event, TrustCommands(p, task.Check)
	})
}

// Request asks to close a task.
type Request struct {
	Story, Task string
	// Commit names the task's commit, where that was made without the trailer.
	Commit  string
	Consent project.Consent
}

// Complete closes a task that has its commit, and whose check passes on what is committed.
func Complete(ctx context.Context, p *project.Project, request Request) (project.Result, error) {
	state, err := p.OpenStory(request.Story)
	if err != nil {
		return project.Result{}, err
	}
	task, err := openTask(state, request.Task)
	if err != nil {
		return project.Result{}, err
	}
	c, err := p.Prepare(state)
	if err != nil {
		return project.Result{}, err
	}
	made, err := commitsFor(p, c, task, request.Commit)
	if err != nil {
		return project.Result{}, err
	}
	if task.Finding != "" {
		if err := c.RequireMended(task); err != nil {
			return project.Result{}, err
		}
	}
	checked := false
	if task.Check != "" {
		if err := requireTrusted(p, []string{task.Check}, request.Consent); err != nil {
			return project.Result{}, err
		}
		if checked, err = c.TaskCheck(ctx, task); err != nil {
			return project.Result{}, err
		}
	}
	return p.Decide(state.ID, func(now story.State) (story.Event, error) {
		event := p.NewEvent(now, story.Tasked, task.Text)
		event.Content, event.Outcomes = &c.Content, []story.Outcome{{Key: task.Key, Status: story.Done, Commits: made, Checked: checked}}
		if _, err := openTask(now, task.ID); err != nil {
			return event, err
		}
		return event, p.RequireStillAt(now, c.Content)
	})
}

func openTask(state story.State, id string) (story.Task, error) {
	task, err := Pick(state.Tasks, id, "task")
	if err == nil && !task.IsOpen() {
		err = refusal.New("TASK_CLOSED", "task %s is %s already", task.ID, task.Status).WithFix("git pf task list")
	}
	return task, err
}

// Drop closes a task without doing it. Once the story is past its draft, that is a waiver.
func Drop(p *project.Project, id, taskID, reason string) (project.Result, error) {
	return p.Decide(id, func(state story.State) (event story.Event, err error) {
		task, err := openTask(state, taskID)
		if err != nil {
			return event, err
		}
		event = p.NewEvent(state, story.Tasked, strings.TrimSpace(task.Text+"\n\n"+reason))
		event.Outcomes = []story.Outcome{{Key: task.Key, Status: story.Dropped}}
		if state.IsDraft() {
			return event, project.CheckOptionalText(reason, "reason")
		}
		event.Waivers = []story.Waiver{{Kind: story.DroppedTask, Reason: reason + " (task " + task.ID + ": " + commits.Shorten(task.Text, 100) + ")"}}
		return event, cmp.Or(project.CheckText(reason, "reason", "git pf task drop "+task.ID+` --reason "why"`), project.RequireReviewAhead(state))
	})
}

// Revert takes a task's commits back in one commit, and opens it again.
func Revert(p *project.Project, id, taskID string) (project.Result, error) {
	return p.Decide(id, func(state story.State) (event story.Event, err error) {
		task, err := Pick(state.Tasks, taskID, "task")
		if err != nil {
			return event, err
		}
		if err := project.RequireOpen(state.Summary()); err != nil {
			return event, err
		}
		c, err := p.Prepare(state)
		if err != nil {
			return event, err
		}
		work, err := workOn(p, c)
		if err != nil {
			return event, err
		}
		revert, err := revert(p, c, task, work.of(task))
		if err != nil {
			return event, err
		}
		event = p.NewEvent(state, story.Tasked, task.Text)
		event.Outcomes = []story.Outcome{{Key: task.Key, Status: story.Open}}
		return event, p.Repo.FastForward(state.Branch, revert)
	})
}

func revert(p *project.Project, c check.Subject, task story.Task, made []gitstate.Commit) (gitstate.OID, error) {
	if len(made) == 0 {
		return "", refusal.New("NO_TASK_COMMIT", "task %s has no commit to take back", task.ID).WithFix("git pf task list")
	}
	tree := c.Content.Tree
	for _, commit := range slices.Backward(made) {
		if len(tasksNamedIn(commit, story.TaskKey)) > 1 {
			return "", refusal.New("SHARED_COMMIT", "commit %s is also another task's", commit.ID.Short()).
				WithFix(`undo this task's part by hand, and git pf commit -t revert -m TEXT PATH`)
		}
		before, err := p.Repo.TreeBefore(commit)
		if err != nil {
			return "", err
		}
		undone, err := p.Repo.Replay(commit.Tree, before, tree)
		if err != nil {
			return "", err
		} else if tree = undone.Tree; !undone.Clean {
			return "", refusal.New("REVERT_CONFLICT", "later work builds on task %s, in %s", task.ID, strings.Join(undone.Conflicts, ", ")).
				WithFix("revert the later tasks first, or git revert %s and settle the conflict", commit.ID.Short())
		}
	}
	subject := project.OwnSubject(c.Config, c.Story.ID)
	subject.Type, subject.Description = "revert", "take back task "+task.ID
	message := commits.Message{
		Subject: subject.String(), Body: commits.Quote(task.Text), Trailers: project.WorkTrailers(c.Story.Summary()).With(story.RevertKey, task.ID),
	}
	return p.WriteOwnCommit(tree, []gitstate.OID{c.Content.Commit}, message)
}

// ForFindings turns a rejection's P0 and P1 findings into tasks, unless they are open ones already.
func ForFindings(state story.State, findings []story.Finding) []story.Task {
	var tasks []story.Task
	for _, finding := range findings {
		text := finding.TaskText()
		if finding.Blocks() && !slices.ContainsFunc(slices.Concat(state.OpenTasks(), tasks), func(t story.Task) bool { return t.Text == text }) {
			tasks = append(tasks, story.Task{Item: newItem(text), Finding: finding.Priority})
		}
	}
	return tasks
}
