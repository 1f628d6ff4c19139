package flow_test

import (
	"testing"

	"gitpf/internal/flow"
	"gitpf/internal/story"
	"gitpf/internal/testkit"
	"gitpf/internal/testkit/projectkit"
)

func TestMain(m *testing.M) { projectkit.Main(m) }

func TestASquashLandsOneCommitAndLeavesTheBranch(t *testing.T) {
	t.Parallel()
	k := projectkit.New(t)
	base := k.ID("main")
	k.Start("1")
	k.Approve("notes.txt")
	result, err := flow.Finish(t.Context(), k.Project(), "", story.Squash)
	testkit.NoError(t, err)
	testkit.Equal(t, "status", result.State.Status, story.Done)
	testkit.Equal(t, "landing", result.State.Landing, &story.Landing{Mode: story.Squash, Commit: k.ID("main")})
	testkit.Equal(t, "commit", k.Git("log", "-1", "--format=%P %s"), string(base)+" chore(1): add notes")
	testkit.Equal(t, "content", k.Git("show", "main:notes.txt"), "one")
	testkit.Equal(t, "branches", k.Git("branch"), "* main")
}

func TestAnEditAfterTheApprovalGoesBackToReview(t *testing.T) {
	t.Parallel()
	k := projectkit.New(t)
	base := k.ID("main")
	k.Start("1")
	k.Approve("notes.txt")
	k.Commit("notes.txt", "two\n")
	_, err := flow.Finish(t.Context(), k.Project(), "", story.Merge)
	testkit.Refused(t, err, "STALE_APPROVAL")
	testkit.Equal(t, "phase", k.Story("1").Phase, "review")
	testkit.Equal(t, "target", k.ID("main"), base)
}

func TestNoPhaseIsSkipped(t *testing.T) {
	t.Parallel()
	k := projectkit.New(t)
	k.Start("1")
	p := k.Project()
	_, err := flow.Finish(t.Context(), p, "", story.Merge)
	testkit.Refused(t, err, "WRONG_PHASE")
	_, err = flow.Review(t.Context(), p, flow.ReviewRequest{Verdict: story.Approved, Text: "Fine"})
	testkit.Refused(t, err, "WRONG_PHASE")
	_, err = flow.Reopen(p, "", "review", "ahead")
	testkit.Refused(t, err, "NOT_AN_EARLIER_PHASE")
	_, err = flow.Next(t.Context(), p, flow.NextRequest{Bypass: new("no time")})
	testkit.Refused(t, err, "BYPASS_NOT_ALLOWED")
	_, err = flow.Next(t.Context(), p, flow.NextRequest{})
	testkit.Refused(t, err, "NO_ASSESSMENT")
}

func TestPauseCommitsWorkAndWithholdsSecrets(t *testing.T) {
	t.Parallel()
	k := projectkit.New(t)
	state := k.Start("1")
	k.Write("notes.txt", "one\n")
	k.Write(".env", "A=b\n")
	result, paths, err := flow.Pause(k.Project(), "", "")
	testkit.NoError(t, err)
	testkit.Equal(t, "paused", result.State.Paused, true)
	testkit.Equal(t, "paths", paths, []string{"notes.txt"})
	testkit.Equal(t, "left", k.Git("status", "--porcelain"), "?? .env")
	k.Git("switch", "-q", "main")
	resumed, err := flow.Resume(k.Project(), "")
	testkit.NoError(t, err)
	testkit.Equal(t, "paused after resuming", resumed.Paused, false)
	testkit.Equal(t, "branch", k.Git("branch", "--show-current"), state.Branch)
}

func TestAPlannedStoryWaitsForWhatItDependsOn(t *testing.T) {
	t.Parallel()
	k := projectkit.New(t)
	k.Plan("1", story.Card{Title: "First", Points: 1})
	k.Plan("2", story.Card{Title: "Second", DependsOn: []string{"1"}})
	_, err := flow.Start(t.Context(), k.Project(), flow.StartRequest{Title: "2"})
	testkit.Refused(t, err, "DEPENDENCY_OPEN")
	started, err := flow.Start(t.Context(), k.Project(), flow.StartRequest{Title: "1"})
	testkit.NoError(t, err)
	testkit.Equal(t, "from its card", []string{started.State.Title, started.State.Workflow.Name}, []string{"First", "trivial"})
}
