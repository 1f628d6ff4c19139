package tasks_test

import (
	"testing"

	"gitpf/gitstate"
	"gitpf/internal/flow"
	"gitpf/internal/story"
	"gitpf/internal/tasks"
	"gitpf/internal/testkit"
	"gitpf/internal/testkit/projectkit"
)

func TestMain(m *testing.M) { projectkit.Main(m) }

func withTask(t *testing.T, task story.Task) *projectkit.Kit {
	k := projectkit.New(t)
	k.Start("1")
	task.Text = "Write the notes"
	_, err := tasks.Add(k.Project(), "", task)
	testkit.NoError(t, err)
	return k
}

func commitFor(t *testing.T, k *projectkit.Kit, kind, path string) gitstate.OID {
	k.Write(path, "one\n")
	made, err := flow.Commit(k.Project(), flow.CommitRequest{Type: kind, Text: "write", Tasks: []string{"1"}, Paths: []string{path}})
	testkit.NoError(t, err)
	return made.Commit
}

func TestATaskIsClosedByItsCommitAndOpenedByItsRevert(t *testing.T) {
	t.Parallel()
	k := withTask(t, story.Task{})
	_, err := tasks.Complete(t.Context(), k.Project(), tasks.Request{Task: "1"})
	testkit.Refused(t, err, "NO_TASK_COMMIT")
	testkit.Refused(t, tasks.RequireClosed(k.Story("1")), "OPEN_TASKS")
	commit := commitFor(t, k, "feat", "notes.txt")
	k.Commit("other.txt", "x\n")
	done, err := tasks.Complete(t.Context(), k.Project(), tasks.Request{Task: "1"})
	testkit.NoError(t, err)
	testkit.Equal(t, "commits", done.State.Tasks[0].Commits, []gitstate.OID{commit})
	reverted, err := tasks.Revert(k.Project(), "", "1")
	testkit.NoError(t, err)
	testkit.Equal(t, "open tasks", len(reverted.State.OpenTasks()), 1)
	testkit.Equal(t, "files", k.Git("diff", "--name-only", "main"), "other.txt")
}

func TestATestFirstTaskWantsItsTestFirst(t *testing.T) {
	t.Parallel()
	k := withTask(t, story.Task{TDD: true})
	commitFor(t, k, "feat", "code.txt")
	commitFor(t, k, "test", "test.txt")
	_, err := tasks.Complete(t.Context(), k.Project(), tasks.Request{Task: "1"})
	testkit.Refused(t, err, "TEST_FIRST")
}

func TestOnlyBlockingFindingsBecomeTasksAndEachOnce(t *testing.T) {
	t.Parallel()
	var got []string
	for _, task := range tasks.ForFindings(story.State{}, []story.Finding{
		{Priority: "P1", Text: "leak"}, {Priority: "P2", Text: "name"}, {Priority: "P0", Text: "crash"}, {Priority: "P1", Text: "leak"},
	}) {
		got = append(got, task.Finding+" "+task.Text)
	}
	testkit.Equal(t, "tasks", got, []string{"P1 leak", "P0 crash"})
}
