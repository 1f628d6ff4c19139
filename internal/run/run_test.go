package run_test

import (
	"fmt"
	"testing"

	"gitpf/internal/agents/launch"
	"gitpf/internal/run"
	"gitpf/internal/story"
	"gitpf/internal/testkit"
	"gitpf/internal/testkit/projectkit"
)

func TestMain(m *testing.M) { projectkit.Main(m) }

// turns is a reporter that lists each turn as "agent attempt".
type turns struct {
	run.Reporter
	taken []string
}

func (r *turns) Turn(job launch.Job, attempt int) func() {
	r.taken = append(r.taken, fmt.Sprint(job.Agent, " ", attempt))
	return func() {}
}

func (*turns) Recorded([]story.Event) {}

func drive(t *testing.T, k *projectkit.Kit, agent string) (run.Outcome, []string, error) {
	var reporter turns
	outcome, err := run.Story(t.Context(), k.Project(), "1", run.Options{
		Program: launch.Program{Command: agent}, MaxRejections: 3, Mode: story.Squash, Reporter: &reporter,
	})
	return outcome, reporter.taken, err
}

func TestAnAgentThatOnlySaysItIsDoneIsBlocked(t *testing.T) {
	t.Parallel()
	k := projectkit.New(t)
	k.Start("1")
	k.Write("uncommitted.py", "x = 1\n")
	outcome, taken, err := drive(t, k, "echo All done")
	testkit.Refused(t, err, "BLOCKED")
	testkit.Equal(t, "turns", taken, []string{"dev 1", "dev 2", "dev 3"})
	testkit.Equal(t, "phase", outcome.Phase, "implement")
}

func TestARunStopsWhereTheAgentLeftTheBranch(t *testing.T) {
	t.Parallel()
	k := projectkit.New(t)
	k.Start("1")
	_, taken, err := drive(t, k, "git switch -q main")
	testkit.Refused(t, err, "LEFT_BRANCH")
	testkit.Equal(t, "turns", taken, []string{"dev 1"})
}

func TestAnApprovedStoryLandsWithoutAnAgent(t *testing.T) {
	t.Parallel()
	k := projectkit.New(t)
	k.Start("1")
	k.Approve("notes.txt")
	outcome, taken, err := drive(t, k, "false")
	testkit.NoError(t, err)
	testkit.Equal(t, "status", outcome.Status, story.Done)
	testkit.Equal(t, "turns", taken, nil)
}
