package journal_test

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"testing"

	"gitpf/gitstate"
	"gitpf/internal/journal"
	"gitpf/internal/story"
	"gitpf/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// start is a write that begins story 1. The journal reads no event, so any commit stands for one.
func start(t *testing.T) (testkit.Repo, journal.Write) {
	r := testkit.NewRepo(t)
	base := r.Commit("a", "1")
	event := r.Git("commit-tree", "-m", "an event", "HEAD^{tree}")
	return r, journal.Write{
		Story: "1", Branch: "work", To: gitstate.OID(event), BranchAt: base, Claims: true,
		Handoff: "chore: start\n\n" + story.IDKey + ": " + event + "\n", Note: &journal.Note{On: base, Text: "noted " + event},
	}
}

// recoverFrom leaves a write as a crash would, and runs the next command's recovery.
func recoverFrom(t *testing.T, r testkit.Repo, w journal.Write) {
	t.Helper()
	repo := r.Open()
	saved, err := json.Marshal(w)
	testkit.NoError(t, err)
	testkit.NoError(t, gitstate.WriteLocal(journal.Path(repo), saved))
	testkit.NoError(t, journal.CompletePending(repo, t.Errorf))
	_, err = os.Stat(journal.Path(repo))
	testkit.Equal(t, "the journal is gone", errors.Is(err, fs.ErrNotExist), true)
}

func wantShownOnce(t *testing.T, r testkit.Repo, w journal.Write) {
	t.Helper()
	testkit.Equal(t, "ledger", r.ID(story.Ref("1")), w.To)
	testkit.Equal(t, "commits", r.Git("log", "--format=%s", "main..work"), "chore: start")
	testkit.Equal(t, "note", r.Git("notes", "--ref", gitstate.NotesRef, "show", "main"), w.Note.Text)
	claimed, _ := os.ReadFile(journal.ClaimPath(r.Open(), "work"))
	testkit.Equal(t, "claim", string(claimed), "1")
}

func TestAReplayRepeatsNothing(t *testing.T) {
	t.Parallel()
	r, w := start(t)
	testkit.NoError(t, journal.Perform(r.Open(), t.Errorf, w))
	recoverFrom(t, r, w)
	wantShownOnce(t, r, w)
}

func TestAWriteIsCompletedOnlyIfTheLedgerMoved(t *testing.T) {
	t.Parallel()
	r, w := start(t)
	recoverFrom(t, r, w)
	testkit.Equal(t, "refs", r.Git("for-each-ref", "--format=%(refname)"), "refs/heads/main")
	r.Git("update-ref", story.Ref("1"), string(w.To))
	recoverFrom(t, r, w)
	wantShownOnce(t, r, w)
}

func TestALandingThatHappenedMovesTheLedger(t *testing.T) {
	t.Parallel()
	r, w := start(t)
	recoverFrom(t, r, journal.Write{Story: "1", To: w.To, Landing: &journal.Landing{Target: "main", Commit: w.BranchAt}})
	testkit.Equal(t, "ledger", r.ID(story.Ref("1")), w.To)
}

func TestDropBranchSparesOneThatMovedOrIsCheckedOut(t *testing.T) {
	t.Parallel()
	r := testkit.NewRepo(t)
	first, second := r.Commit("a", "1"), r.Commit("a", "2")
	r.Git("branch", "moved")
	r.Git("branch", "done")
	for branch, at := range map[string]gitstate.OID{"moved": first, "done": second, "main": second} {
		testkit.NoError(t, journal.DropBranch(r.Open(), journal.Write{Branch: branch, DropAt: at}))
	}
	testkit.Equal(t, "branches", r.Git("branch", "--format=%(refname:short)"), "main\nmoved")
}
