package flow

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"gitpf/commits"
	"gitpf/gitstate"
	"gitpf/internal/gate"
	"gitpf/internal/refusal"
	"gitpf/internal/story"
)

// AddTask adds a task to a planned or open story.
func (p *Project) AddTask(id string, task story.Task) (Result, error) {
	if err := checkText(task.Text, "task", `git pf task add "what is to be done"`); err != nil {
		return Result{}, err
	}
	if err := checkOptionalText(task.Check+task.Action, "task"); err != nil {
		return Result{}, err
	}
	task.Item, task.Check = newItem(task.Text), strings.TrimSpace(task.Check)
	return p.decide(id, func(state story.State) (story.Event, error) {
		event := p.newEvent(state, story.Tasked, task.Text)
		event.Tasks = []story.Task{task}
		return event, p.trust(task.Check)
	})
}

// TaskRequest asks to close a task.
type TaskRequest struct {
	Story, Task string
	// Commit names the task's commit, where that was made without the trailer.
	Commit  string
	Consent Consent
}

// CompleteTask closes a task that has its commit, and whose check passes on what is committed.
func (p *Project) CompleteTask(ctx context.Context, request TaskRequest) (Result, error) {
	state, err := p.openStory(request.Story)
	if err != nil {
		return Result{}, err
	}
	task, err := openTask(state, request.Task)
	if err != nil {
		return Result{}, err
	}
	c, err := p.prepare(state)
	if err != nil {
		return Result{}, err
	}
	made, err := p.commitsFor(c, task, request.Commit)
	if err != nil {
		return Result{}, err
	}
	checked := false
	if task.Check != "" {
		if err := p.requireTrusted([]string{task.Check}, request.Consent); err != nil {
			return Result{}, err
		}
		if checked, err = c.TaskCheck(ctx, task); err != nil {
			return Result{}, err
		}
	}
	return p.decide(state.ID, func(now story.State) (story.Event, error) {
		event := p.newEvent(now, story.Tasked, task.Text)
		event.Content, event.Outcomes = &c.Content, []story.Outcome{{Key: task.Key, Status: story.Done, Commits: made, Checked: checked}}
		if _, err := openTask(now, task.ID); err != nil {
			return event, err
		}
		return event, p.requireStillAt(now, c.Content)
	})
}

func openTask(state story.State, id string) (story.Task, error) {
	task, err := pick(state.Tasks, id, "task")
	if err == nil && !task.IsOpen() {
		err = refusal.New("TASK_CLOSED", "task %s is %s already", task.ID, task.Status).WithFix("git pf task list")
	}
	return task, err
}

// DropTask closes a task without doing it. Once the story is past its draft, that is a waiver.
func (p *Project) DropTask(id, taskID, reason string) (Result, error) {
	return p.decide(id, func(state story.State) (event story.Event, err error) {
		task, err := openTask(state, taskID)
		if err != nil {
			return event, err
		}
		event = p.newEvent(state, story.Tasked, strings.TrimSpace(task.Text+"\n\n"+reason))
		event.Outcomes = []story.Outcome{{Key: task.Key, Status: story.Dropped}}
		if state.IsDraft() {
			return event, checkOptionalText(reason, "reason")
		}
		event.Waivers = []story.Waiver{{Kind: story.DroppedTask, Reason: reason + " (task " + task.ID + ": " + commits.Shorten(task.Text, 100) + ")"}}
		return event, cmp.Or(checkText(reason, "reason", "git pf task drop "+task.ID+` --reason "why"`), requireReviewAhead(state))
	})
}

// RevertTask takes a task's commits back in one commit, and opens it again.
func (p *Project) RevertTask(id, taskID string) (Result, error) {
	return p.decide(id, func(state story.State) (event story.Event, err error) {
		task, err := pick(state.Tasks, taskID, "task")
		if err != nil {
			return event, err
		}
		if err := requireOpen(state.Summary()); err != nil {
			return event, err
		}
		c, err := p.prepare(state)
		if err != nil {
			return event, err
		}
		work, err := p.workOn(c)
		if err != nil {
			return event, err
		}
		revert, err := p.revert(c, task, work.of(task))
		if err != nil {
			return event, err
		}
		event = p.newEvent(state, story.Tasked, task.Text)
		event.Outcomes = []story.Outcome{{Key: task.Key, Status: story.Open}}
		return event, p.Repo.FastForward(state.Branch, revert)
	})
}

func (p *Project) revert(c gate.Case, task story.Task, made []gitstate.Commit) (gitstate.OID, error) {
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
	subject := ownSubject(c.Config, c.Story.ID)
	subject.Type, subject.Description = "revert", "take back task "+task.ID
	message := commits.Message{
		Subject: subject.String(), Body: commits.Quote(task.Text), Trailers: workTrailers(c.Story.Summary()).With(story.RevertKey, task.ID),
	}
	return p.writeOwnCommit(tree, []gitstate.OID{c.Content.Commit}, message)
}

// tasksFor turns a rejection's P0 and P1 findings into tasks, unless they are open ones already.
func tasksFor(state story.State, findings []story.Finding) []story.Task {
	var tasks []story.Task
	for _, finding := range findings {
		text := strings.TrimPrefix(finding.String(), finding.Priority+" ")
		if finding.Blocks() && !slices.ContainsFunc(slices.Concat(state.OpenTasks(), tasks), func(t story.Task) bool { return t.Text == text }) {
			tasks = append(tasks, story.Task{Item: newItem(text), Finding: finding.Priority})
		}
	}
	return tasks
}
