package release_test

import (
	"strings"
	"testing"

	"gitpf/internal/flow"
	"gitpf/internal/plan"
	"gitpf/internal/release"
	"gitpf/internal/story"
	"gitpf/internal/testkit"
	"gitpf/internal/testkit/projectkit"
)

func TestMain(m *testing.M) { projectkit.Main(m) }

func milestone(t *testing.T) (*projectkit.Kit, func() (release.Result, error)) {
	k := projectkit.New(t)
	_, err := plan.StartMilestone(k.Project(), "v1.0.0", "First cut")
	testkit.NoError(t, err)
	return k, func() (release.Result, error) {
		return release.Finish(t.Context(), k.Project(), release.Request{Kind: plan.Milestone, ID: "v1.0.0", Mode: story.Merge})
	}
}

func TestAMilestoneIsTaggedOnceItsStoriesHaveLanded(t *testing.T) {
	t.Parallel()
	k, finish := milestone(t)
	k.Start("1")
	_, err := finish()
	testkit.Refused(t, err, "OPEN_STORIES")
	k.Approve("notes.txt")
	_, err = flow.Finish(t.Context(), k.Project(), "", story.Squash)
	testkit.NoError(t, err)
	result, err := finish()
	testkit.NoError(t, err)
	testkit.Equal(t, "status", result.Status, story.Done)
	testkit.Equal(t, "tagged", k.ID("v1.0.0^{commit}"), k.ID("main"))
	if message := k.Git("tag", "-l", "--format=%(contents)"); !strings.HasPrefix(message, "v1.0.0 First cut\n") || !strings.Contains(message, "Add notes") {
		t.Errorf("the tag says %q", message)
	}
}

func TestATagIsNeverMoved(t *testing.T) {
	t.Parallel()
	k, finish := milestone(t)
	k.Git("tag", "v1.0.0")
	k.Commit("later.txt", "x\n")
	_, err := finish()
	testkit.Refused(t, err, "TAG_EXISTS")
	testkit.Equal(t, "tagged", k.ID("v1.0.0"), k.ID("main~1"))
}
