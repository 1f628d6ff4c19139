package inspect_test

import (
	"io/fs"
	"testing"

	"gitpf/gitstate"
	"gitpf/internal/inspect"
	"gitpf/internal/testkit"
	"gitpf/verify"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func TestParseRange(t *testing.T) {
	t.Parallel()
	r := testkit.NewRepo(t)
	fork := r.Commit("a", "1")
	target := r.Commit("a", "2")
	r.Git("switch", "-qc", "side", string(fork))
	side := r.Commit("b", "1")
	repo := r.Open()
	for written, want := range map[string]inspect.Range{
		"main":         {Start: target, Base: fork, Tip: side},
		"main...side":  {Start: target, Base: fork, Tip: side},
		"..main":       {Start: side, Base: fork, Tip: target},
		"main~1..main": {Start: fork, Base: fork, Tip: target},
	} {
		got, err := inspect.ParseRange(repo, written)
		testkit.NoError(t, err)
		testkit.Equal(t, written, got, want)
	}
	_, err := inspect.ParseRange(repo, "nowhere..")
	testkit.Refused(t, err, "UNKNOWN_REVISION")
}

func TestBetweenReadsTheIndexAndNotTheWorkTree(t *testing.T) {
	t.Parallel()
	r := testkit.NewRepo(t)
	base := r.Commit("a", "committed")
	r.Write("a", "staged")
	r.Git("add", "a")
	r.Write("a", "on disk")
	change, err := inspect.Between(r.Open(), base, gitstate.Index)
	testkit.NoError(t, err)
	testkit.Equal(t, "files", change.Files, []verify.FileChange{{OldPath: "a", NewPath: "a"}})
	for side, want := range map[verify.Side]string{verify.Before: "committed", verify.After: "staged"} {
		data, err := change.Source.Read(side, "a")
		testkit.NoError(t, err)
		testkit.Equal(t, "content", string(data), want)
	}
	_, err = change.Source.Read(verify.Before, "./a")
	testkit.Equal(t, "a path from the working folder", err, fs.ErrNotExist)
}

func TestAFileThatBecameALinkIsGoneAsAFile(t *testing.T) {
	t.Parallel()
	change := inspect.Of(nil, "", "", []gitstate.FileChange{{Old: gitstate.File{Path: "a", Mode: "100644"}, New: gitstate.File{Path: "a", Mode: "120000"}}})
	testkit.Equal(t, "files", change.Files, []verify.FileChange{{NewPath: "a", NotAFile: "a symbolic link"}, {OldPath: "a"}})
}

func TestFetchCommandBringsEveryBranch(t *testing.T) {
	t.Parallel()
	r := testkit.NewRepo(t)
	r.Git("remote", "add", "up", t.TempDir())
	testkit.Equal(t, "a remote that is not origin", inspect.FetchCommand(r.Open()), "git fetch up")
	r.Git("remote", "add", "-t", "main", "origin", t.TempDir())
	testkit.Equal(t, "a clone of one branch", inspect.FetchCommand(r.Open()), "git fetch origin '+refs/heads/*:refs/remotes/origin/*'")
}
