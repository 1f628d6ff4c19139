package branching_test

import (
	"strings"
	"testing"

	"gitpf/branching"
	"gitpf/gitstate"
	"gitpf/internal/testkit"
)

// lines makes a file with one word on each line.
func lines(words string) string { return strings.ReplaceAll(words, " ", "\n") + "\n" }

func tree(repo testkit.Repo, words string) gitstate.OID {
	repo.Write("f.txt", lines(words))
	repo.Git("add", "f.txt")
	return gitstate.OID(repo.Git("write-tree"))
}

// headChange is the change that the newest commit makes.
func headChange(repo testkit.Repo) branching.Change {
	return branching.Change{From: repo.ID("HEAD~^{tree}"), To: repo.ID("HEAD^{tree}")}
}

func wantSame(t *testing.T, repo testkit.Repo, approved, present branching.Change, want bool) {
	t.Helper()
	if got, err := branching.Same(repo.Open(), approved, present); err != nil || got != want {
		t.Errorf("Same is %t, %v; want %t", got, err, want)
	}
}

func TestSame(t *testing.T) {
	const (
		base     = "top one() a b c d e f end two() a b c d e f end"
		approved = "top one() a b c CHECK d e f end two() a b c d e f end"
		moved    = "TOP one() a b c d e f end two() a b c d e f end"
	)
	for _, c := range []struct {
		name, from, to string
		want           bool
	}{
		{"untouched", base, approved, true},
		{"carried onto a new base", moved, "TOP one() a b c CHECK d e f end two() a b c d e f end", true},
		{"a line is moved", base, "top one() a b c d CHECK e f end two() a b c d e f end", false},
		{"a line is moved in a rebase", moved, "TOP one() a b c d CHECK e f end two() a b c d e f end", false},
		{"the hunk is in another function with the same context", moved, "TOP one() a b c d e f end two() a b c CHECK d e f end", false},
		{"the target's edit is undone", moved, approved, false},
		{"only white space differs", moved, "TOP one() a b c \tCHECK d e f end two() a b c d e f end", false},
		{"the change is dropped", moved, moved, false},
		{"a conflict was resolved", "top one() a b c OTHER d e f end two() a b c d e f end", "top one() a b c OTHER CHECK d e f end two() a b c d e f end", false},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			repo := testkit.NewRepo(t)
			wantSame(t, repo, branching.Change{From: tree(repo, base), To: tree(repo, approved)},
				branching.Change{From: tree(repo, c.from), To: tree(repo, c.to)}, c.want)
		})
	}
}

// rebased has a story's branch checked out, rebased over an edit two lines from its own.
func rebased(t *testing.T, flags ...string) (testkit.Repo, branching.Change) {
	repo := testkit.NewRepo(t, flags...)
	repo.Commit("f.txt", lines("a b c d e f g"))
	repo.Git("branch", "story")
	repo.Commit("f.txt", lines("a B c d e f g"))
	repo.Git("switch", "--quiet", "story")
	repo.Commit("f.txt", lines("a b c D e f g"))
	approved := headChange(repo)
	repo.Git("rebase", "--quiet", "main")
	return repo, approved
}

func TestACleanRebaseIsTheSameAndAModeChangeIsNot(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		t.Run(format, func(t *testing.T) {
			repo, approved := rebased(t, "--object-format="+format)
			wantSame(t, repo, approved, headChange(repo), true)
			repo.Git("update-index", "--chmod=+x", "f.txt")
			repo.Git("commit", "--quiet", "--amend", "--no-edit")
			wantSame(t, repo, approved, headChange(repo), false)
		})
	}
}

func TestTheApprovedTreeNeedNotExist(t *testing.T) {
	repo, approved := rebased(t)
	repo.Git("update-ref", "-d", "ORIG_HEAD")
	repo.Git("reflog", "expire", "--expire=now", "--all")
	repo.Git("gc", "--quiet", "--prune=now")
	if id, err := repo.Open().Lookup(string(approved.To)); id != "" || err != nil {
		t.Fatalf("the approved tree was not pruned: %v", err)
	}
	wantSame(t, repo, approved, headChange(repo), true)
}

func TestAttributesCannotAlterTheAnswer(t *testing.T) {
	for _, attribute := range []string{"-merge", "merge=union", "merge=keep"} {
		t.Run(attribute, func(t *testing.T) {
			t.Parallel()
			repo, approved := rebased(t)
			repo.Git("config", "merge.keep.driver", "true")
			repo.Write(".gitattributes", "* "+attribute+"\n")
			repo.Write(".git/info/attributes", "* "+attribute+"\n")
			present := headChange(repo)
			wantSame(t, repo, approved, present, true)
			present.To = tree(repo, "a B c D e f EXTRA")
			wantSame(t, repo, approved, present, false)
		})
	}
}

func TestRenameSettingsCannotAlterTheAnswer(t *testing.T) {
	repo, approved := rebased(t)
	repo.Git("switch", "--quiet", "main")
	repo.Git("mv", "f.txt", "g.txt")
	repo.Git("commit", "--quiet", "-m", "rename")
	repo.Git("rebase", "--quiet", "main", "story")
	repo.Git("config", "merge.renames", "false")
	t.Setenv("GIT_CONFIG_PARAMETERS", "'merge.renames=false'")
	wantSame(t, repo, approved, headChange(repo), true)
}
