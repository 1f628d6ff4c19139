package trunk_test

import (
	"testing"

	"gitpf/gitstate"
	"gitpf/internal/policy"
	"gitpf/internal/refusal"
	"gitpf/internal/testkit"
	"gitpf/internal/trunk"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func TestNewestCopy(t *testing.T) {
	t.Parallel()
	r := testkit.NewRepo(t)
	r.Git("remote", "add", "origin", t.TempDir())
	first, second := r.Commit("a", "1"), r.Commit("a", "2")
	r.Git("switch", "-qd", string(first))
	rival := r.Commit("b", "1")
	for _, c := range []struct {
		here, there gitstate.OID
		want        trunk.BranchCopy
	}{{second, first, trunk.BranchCopy{Name: "main", Tip: second}}, {first, second, trunk.BranchCopy{Name: "origin/main", Tip: second}}} {
		r.Git("update-ref", "refs/heads/main", string(c.here))
		r.Git("update-ref", "refs/remotes/origin/main", string(c.there))
		got, err := trunk.NewestCopy(r.Open(), "main")
		testkit.NoError(t, err)
		testkit.Equal(t, "newest", got, c.want)
	}
	testkit.Equal(t, "fix", testkit.Refused(t, trunk.RequireUpToDate(r.Open(), "main"), "TARGET_BEHIND").Fix, "git merge origin/main")
	r.Git("update-ref", "refs/heads/main", string(rival))
	_, err := trunk.NewestCopy(r.Open(), "main")
	testkit.Refused(t, err, "TARGET_DIVERGED")
}

func TestHoldsTakesACopyForTheWork(t *testing.T) {
	t.Parallel()
	r := testkit.NewRepo(t)
	before, work := r.Commit("a", "1"), r.Commit("b", "1")
	r.Git("switch", "-qd", string(before))
	without, copied := r.Commit("c", "1"), r.Commit("b", "1")
	repo := r.Open()
	for tip, want := range map[gitstate.OID]bool{without: false, copied: true} {
		held, err := trunk.Holds(repo, tip, work)
		testkit.NoError(t, err)
		testkit.Equal(t, "held", held, want)
	}
}

func TestPresentFollowsARename(t *testing.T) {
	t.Parallel()
	r := testkit.NewRepo(t)
	r.Commit("a", "1")
	r.Git("branch", "-m", "main", "stable")
	testkit.Equal(t, "renamed", trunk.Present(r.Open(), "main"), "stable")
	testkit.Equal(t, "unknown", trunk.Present(r.Open(), "other"), "other")
}

func TestRemoteIsOriginOrTheOnlyOne(t *testing.T) {
	t.Parallel()
	r := testkit.NewRepo(t)
	for _, c := range []struct{ added, want string }{{"fork", "fork"}, {"mirror", ""}, {"origin", "origin"}} {
		r.Git("remote", "add", c.added, t.TempDir())
		remote, err := trunk.Remote(r.Open(), "", policy.Config{})
		testkit.Equal(t, "with "+c.added, remote.Name, c.want)
		testkit.Equal(t, "refused", refusal.HasCode(err, "USAGE"), c.want == "")
	}
}
