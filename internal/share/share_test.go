package share_test

import (
	"slices"
	"testing"

	"gitpf/internal/flow"
	"gitpf/internal/share"
	"gitpf/internal/story"
	"gitpf/internal/testkit"
	"gitpf/internal/testkit/projectkit"
)

func TestMain(m *testing.M) { projectkit.Main(m) }

func clones(t *testing.T) (a, b *projectkit.Kit) {
	remote := testkit.NewRepo(t, "--bare")
	a, b = projectkit.New(t), projectkit.New(t)
	a.Git("remote", "add", "origin", remote.Dir)
	b.Git("remote", "add", "origin", remote.Dir)
	return a, b
}

func exchange(t *testing.T, k *projectkit.Kit) share.Synced {
	t.Helper()
	synced, err := share.Sync(k.Project(), "")
	testkit.NoError(t, err)
	return synced
}

func TestSyncJoinsWhatTwoClonesWrote(t *testing.T) {
	t.Parallel()
	a, b := clones(t)
	a.Plan("1", story.Card{Title: "One"})
	testkit.Equal(t, "pushed", exchange(t, a).Pushed, []string{"1"})
	testkit.Equal(t, "fetched", exchange(t, b).Fetched, []string{"1"})
	for text, k := range map[string]*projectkit.Kit{"from a": a, "from b": b} {
		_, err := flow.RecordDecision(k.Project(), "1", text)
		testkit.NoError(t, err)
	}
	exchange(t, a)
	exchange(t, b)
	var texts []string
	for _, event := range b.Story("1").Events[1:] {
		texts = append(texts, event.Text)
	}
	slices.Sort(texts)
	testkit.Equal(t, "events", texts, []string{"from a", "from b"})
}

func TestIDsThatDifferByCaseClashUntilOneIsRenamed(t *testing.T) {
	t.Parallel()
	a, b := clones(t)
	a.Plan("x", story.Card{Title: "Theirs"})
	b.Plan("X", story.Card{Title: "Ours"})
	exchange(t, a)
	_, err := share.Sync(b.Project(), "")
	testkit.Refused(t, err, "ID_CLASH")
	_, err = share.Rename(a.Project(), "x", "y")
	testkit.Refused(t, err, "PUBLISHED")
	_, err = share.Rename(b.Project(), "X", "y")
	testkit.NoError(t, err)
	testkit.Equal(t, "pushed", exchange(t, b).Pushed, []string{"y"})
	testkit.Equal(t, "titles", []string{b.Story("x").Title, b.Story("y").Title}, []string{"Theirs", "Ours"})
}

func TestAStoryIsClosedOnceItsChangeIsOnTheTarget(t *testing.T) {
	t.Parallel()
	k := projectkit.New(t)
	k.Start("1")
	k.Approve("notes.txt")
	k.Git("switch", "-q", "main")
	closed, err := share.CloseLanded(k.Project(), "")
	testkit.NoError(t, err)
	testkit.Equal(t, "before", closed, []string{})
	squash := k.Commit("notes.txt", "one\n")
	_, err = share.CloseLanded(k.Project(), "")
	testkit.NoError(t, err)
	testkit.Equal(t, "landing", k.Story("1").Landing, &story.Landing{Mode: story.Found, Commit: squash})
}
