package worktrees_test

import (
	"path/filepath"
	"slices"
	"testing"

	"gitpf/internal/flow"
	"gitpf/internal/testkit"
	"gitpf/internal/testkit/projectkit"
	"gitpf/internal/worktrees"
)

func TestMain(m *testing.M) { projectkit.Main(m) }

func withWorktree(t *testing.T) (k *projectkit.Kit, there testkit.Repo) {
	k = projectkit.New(t)
	k.Commit(".gitignore", "*.local\nnode_modules/\n")
	started, err := flow.Start(t.Context(), k.Project(), flow.StartRequest{ID: "1", Title: "Aside", Worktree: true})
	testkit.NoError(t, err)
	there = k.Repo
	there.Dir = started.Worktree
	return k, there
}

func TestAStoryGetsAWorkTreeBesideTheMainOneWithPortsOfItsOwn(t *testing.T) {
	t.Parallel()
	k, _ := withWorktree(t)
	all, err := worktrees.List(k.Project())
	if err != nil || len(all) != 2 {
		t.Fatalf("got %v, %v", all, err)
	}
	testkit.Equal(t, "path", all[1].Path, filepath.Join(all[0].Path+"-worktrees", "1"))
	testkit.Equal(t, "stories", []string{all[0].Story, all[1].Story}, []string{"", "1"})
	testkit.Equal(t, "same ports", slices.Equal(all[0].Ports.Env(), all[1].Ports.Env()), false)
	_, err = worktrees.Remove(k.Project(), all[0].Path)
	testkit.Refused(t, err, "UNKNOWN_WORKTREE")
}

func TestRemoveLosesNothing(t *testing.T) {
	t.Parallel()
	k, there := withWorktree(t)
	there.Write("work.txt", "x\n")
	_, err := worktrees.Remove(k.Project(), "1")
	testkit.Refused(t, err, "UNCOMMITTED")

	work := there.Commit("work.txt", "x\n")
	there.Write("keys.local", "only here")
	there.Write("node_modules/a.js", "a cache")
	removed, err := worktrees.Remove(k.Project(), "1")
	testkit.NoError(t, err)
	left, _ := filepath.Glob(filepath.Join(there.Dir+"*", "*"))
	testkit.Equal(t, "files left", left, []string{filepath.Join(there.Dir+".kept", "keys.local")})
	testkit.Equal(t, "the open story's branch", k.ID(removed.Branch), work)
}
